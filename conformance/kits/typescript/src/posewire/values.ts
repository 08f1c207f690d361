// The values of spec/adapter-protocol.md, from and to JSON.

import type { Bits, FloatPose, Holding, Lane, Pose, Transform, TypeInfo, Values } from "./codec.js";

export interface HexTransform {
  position: string[];
  rotation: string[];
  teleports: number;
}

const scratchBits = new Uint32Array(1);
const scratchFloat = new Float32Array(scratchBits.buffer);

export function toFloat(bits: number): number {
  scratchBits[0] = bits;
  return scratchFloat[0];
}

export function toBits(value: number): number {
  scratchFloat[0] = value;
  return scratchBits[0];
}

/** Unlike toFloat, this keeps the bits of a signalling NaN. */
export function floatsOf(bits: number[]): Float32Array {
  return new Float32Array(Uint32Array.from(bits).buffer);
}

/** A copy, since a codec may go on to change its own array. */
export function poseOf({ count, packed }: Pose): Pose {
  return { count, packed: [...packed] };
}

export function floatPoseOf({ rotations }: FloatPose): object {
  return { count: rotations.length, rotations: rotations.map((rotation) => Array.from(rotation, toBits)) };
}

/** A copy, as from poseOf. */
export function valuesOf({ values }: Values): Values {
  return { values: [...values] };
}

export function holdingOf(held: Holding): object {
  if ("rotations" in held) return floatPoseOf(held);
  return "values" in held ? valuesOf(held) : hexTransformOf(held);
}

/** With memory of its own: a Buffer shares a pool, which misleads `new DataView(bytes.buffer)`. */
export function fromHex(digits: string): Uint8Array {
  const bytes = new Uint8Array(Buffer.from(digits, "hex"));
  if (2 * bytes.length !== digits.length) throw new Error("expected pairs of hex digits");
  return bytes;
}

export function toHex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex");
}

export function written({ bytes, bits }: Bits): object {
  return { bytes: toHex(bytes), bits };
}

export function lanesOf(spelt: string): Lane[] {
  const lanes = spelt === "" ? [] : spelt.split(" ");
  return lanes.map((lane) => ({ bits: parseInt(lane, 10), offset: lane.endsWith("o") }));
}

export function described({ typeName, typeId, priority, lanes }: TypeInfo): object {
  const spelt = lanes.map((lane) => String(lane.bits) + (lane.offset ? "o" : ""));
  return { type_name: typeName, type_id: typeId, priority, lanes: spelt.join(" ") };
}

export function transformOf({ position, rotation, teleports }: HexTransform): Transform {
  const read = (floats: string[]) => floatsOf(floats.map((digits) => parseInt(digits, 16)));
  return { position: read(position), rotation: read(rotation), teleports };
}

export function hexTransformOf({ position, rotation, teleports }: Transform): HexTransform {
  const write = (floats: Float32Array) =>
    [...new Uint32Array(floats.slice().buffer)].map((bits) => bits.toString(16).padStart(8, "0"));
  return { position: write(position), rotation: write(rotation), teleports };
}
