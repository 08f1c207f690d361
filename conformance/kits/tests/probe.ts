// See README.md.

import { type Codec, Refused } from "./posewire/codec.js";

const lanes = [
  { bits: 16, offset: true },
  { bits: 2, offset: false },
];
const describe = (priority: number) => ({ typeName: "T", typeId: 4000000000, priority, lanes });

export const codec: Codec = {
  name: "prôbe 🦴",
  version: "0",
  pack: () => 0,
  unpack: () => [0, 0, 0, 0],
  narrow: (packed) => packed,
  widen: (lane) => lane,
  typeId(name) {
    throw new Error(`no id for ${name}`);
  },
  lanesEncode: (lanes, baseline, current) => ({
    bytes: Uint8Array.of(...baseline, ...current),
    bits: lanes.reduce((sum, lane) => sum + (lane.offset ? lane.bits : 0), 0),
  }),
  lanesDecode: (lanes, baseline, delta) => ({
    bytes: Uint8Array.of(...delta, ...baseline),
    bits: lanes.length,
  }),
  transformType: describe,
  transformEncode: (axes, { position, teleports }) => ({
    bytes: Uint8Array.of(...new Uint8Array(position.buffer, 0, 4), teleports),
    bits: axes,
  }),
  transformDecode(axes, record, held) {
    if (!held) throw new Refused("nothing was held");
    return { ...held, bits: axes + record.length };
  },
  engineType: (name) => describe(name.length),
  mixedReceiver(types) {
    const held = { entity: types[0].name.length, wireIndex: types[1].lanes.length, bytes: Uint8Array.of() };
    return {
      receive(snapshot) {
        if (snapshot.length === 0) throw new Refused("empty");
        held.bytes = Uint8Array.from(snapshot);
        return snapshot[0] === 0 ? "stale" : "applied";
      },
      records: () => [held],
    };
  },
  afterRequest() {
    console.log("freed");
  },
};
