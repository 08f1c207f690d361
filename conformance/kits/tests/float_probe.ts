// See README.md.

import { type Quat, Refused } from "./posewire/codec.js";
import { serve } from "./posewire/serve.js";

let rotations: Quat[] = [];

function receive(given: Uint8Array): "applied" {
  if (given.length === 0) throw new Refused("empty");
  rotations = Array.from(given, (x) => [x, 0, -0.5, 1]);
  return "applied";
}

const position = Float32Array.of(1, 2, -3);
const rotation = Float32Array.of(4, 0, -0.5, 1);

await serve({
  name: "floats",
  version: "0",
  feedsOn: true,
  decode: () => ({ count: 0, packed: [], bits: 0 }), // decodeFloats must win
  decodeFloats(widths, record) {
    receive(record);
    return { rotations, bits: widths.length };
  },
  deltaDecodeValues: (_, baseline, delta) => ({ values: Array<number>(25).fill(delta[0]), bits: baseline.length }),
  lanesDecodeValues: (lanes, _, delta) => ({ values: lanes.map((lane) => lane.bits), bits: delta.length }),
  receiverFloats: () => ({
    receive,
    poses: () => [
      { entity: 9, rotations },
      { entity: 2, rotations: [] },
    ],
  }),
  mixedReceiverHoldings: () => ({
    receive,
    records: () => [
      { entity: 1, wireIndex: 0, rotations },
      { entity: 1, wireIndex: 1, position, rotation, teleports: 200 },
      { entity: 3, wireIndex: 2, values: [4000000000, 5] },
    ],
  }),
});
