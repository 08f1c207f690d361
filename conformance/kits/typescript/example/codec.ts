// A codec at the `exact` level, written from the specification alone.

import { Reader } from "./bits.js";
import { manifest, typeId, typeName } from "./identity.js";
import type { Codec, Quat, TableInfo } from "./posewire/codec.js";
import { narrow, pack, unpack, widen } from "./rotation.js";
import { Receiver, Sender } from "./snapshot.js";
import { SLOTS, Table } from "./table.js";

function describe(widths: number[]): TableInfo {
  const table = new Table(widths);
  const name = typeName(table);
  return { widths: table.widths, lanes: table.lanes, typeName: name, typeId: typeId(name) };
}

function hasJoint(rig: Float32Array, joint: number): boolean {
  return joint >= 0 && 4 * joint < rig.length;
}

export const codec: Codec = {
  name: "posewire's TypeScript example",
  version: "1.2.0",
  feedsOn: true,

  table: describe,
  uniform: (width) => describe(Array<number>(SLOTS).fill(width)),
  pack,
  unpack,
  narrow,
  widen,

  encode(widths, pose) {
    const table = new Table(widths);
    return table.write(table.record(pose));
  },

  decode(widths, record) {
    const table = new Table(widths);
    const input = new Reader(record);
    return { ...table.pose(table.read(input)), bits: input.bits };
  },

  deltaEncode(widths, baseline, current) {
    const table = new Table(widths);
    return table.writeDelta(table.read(new Reader(baseline)), table.read(new Reader(current)));
  },

  deltaDecode(widths, baseline, delta) {
    const table = new Table(widths);
    const input = new Reader(delta);
    const current = table.readDelta(table.read(new Reader(baseline)), input);
    return { bytes: table.write(current).bytes, bits: input.bits };
  },

  typeId,
  manifest: (types) =>
    manifest(types.map((type) => ("widths" in type ? describe(type.widths).typeId : typeId(type.name)))),

  capture(rig, selection) {
    const packed = Array<number>(SLOTS).fill(0);
    for (const [slot, joint] of selection.slice(0, SLOTS).entries()) {
      packed[slot] = pack(
        hasJoint(rig, joint) ? ([...rig.subarray(4 * joint, 4 * joint + 4)] as Quat) : [0, 0, 0, 1],
      );
    }
    return { count: Math.min(selection.length, SLOTS), packed };
  },

  apply(rig, selection, pose) {
    for (const [slot, joint] of selection.slice(0, Math.min(pose.count, SLOTS)).entries()) {
      if (hasJoint(rig, joint)) rig.set(unpack(pose.packed[slot]), 4 * joint);
    }
    return pose.count !== selection.length;
  },

  receiver: (widths, names) => new Receiver(widths, names),
  sender: (widths, names) => new Sender(widths, names),
};
