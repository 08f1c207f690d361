// Your codec. Uncomment a method and write its body, and the adapter offers that operation.
// posewire/codec.ts has the types. To refuse an input, throw its `new Refused("why")`.

import type { Codec } from "./posewire/codec.js";

export const codec: Codec = {
  name: "my TypeScript codec",
  version: "0.1.0",
  feedsOn: true, // More snapshots follow one that a receiver refuses.

  // To do: spec/table.md; the name and id are in spec/identity.md
  // table(widths) {},
  // uniform(width) {},

  // To do: spec/rotation.md. Round each binary32 step with Math.fround.
  // pack(rotation) {},
  // unpack(packed) {},

  // To do: spec/narrowing.md. A word is never negative: end with >>> 0.
  // narrow(packed, width) {},
  // widen(lane, width) {},

  // To do: spec/record.md, after spec/bits.md
  // encode(widths, pose) {},
  // decode(widths, record) {},

  // To do: spec/delta.md
  // deltaEncode(widths, baseline, current) {},
  // deltaDecode(widths, baseline, delta) {},

  // To do: spec/identity.md. Multiply with Math.imul, and sort with (a, b) => a - b.
  // typeId(name) {},
  // manifest(types) {},

  // To do: spec/selection.md
  // capture(rig, selection) {},
  // apply(rig, selection, pose) {},

  // To do: spec/snapshot.md
  // receiver(widths, names) {},
  // sender(widths, names) {},

  // To do: spec/lanes.md
  // lanesEncode(lanes, baseline, current) {},
  // lanesDecode(lanes, baseline, delta) {},

  // To do: spec/transform.md
  // transformType(axes) {},
  // transformEncode(axes, transform) {},
  // transformDecode(axes, record, held) {},

  // To do: spec/mixed.md
  // engineType(name) {},
  // mixedReceiver(types) {},

  afterRequest() {
    // Free what the codec held for the request, if the garbage collector cannot.
  },
};
