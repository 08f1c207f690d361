// What a codec implements. Nothing here needs Node, so a codec for the browser can import it.

/** Throw this to refuse an input. Anything else that is thrown is a fault in the codec. */
export class Refused extends Error {}

/** Each component is a binary32 value. */
export type Quat = [x: number, y: number, z: number, w: number];

export interface Pose {
  count: number;
  /** Always 24 words. */
  packed: number[];
}

export interface EntityPose extends Pose {
  entity: number;
}

/** A pose as a game holds it. */
export interface FloatPose {
  /** One for each bone. */
  rotations: Quat[];
}

/** A record, with no need for a bit writer. */
export interface Values {
  /** One for each lane. */
  values: number[];
}

export interface TableInfo {
  /** All 24. */
  widths: number[];
  /** The sizes in bits of the 25 lanes. */
  lanes: number[];
  typeName: string;
  typeId: number;
}

export interface Bits {
  bytes: Uint8Array;
  bits: number;
}

/** A pose replicator, or another type. */
export type RegisteredType = { widths: number[] } | { name: string };

export interface Manifest {
  hash: number;
  /** In wire order. */
  typeIds: number[];
}

export interface Receiver<Held = EntityPose> {
  /** May throw Refused. */
  receive(snapshot: Uint8Array): "applied" | "stale";
  /** Every entity that it holds, in any order. */
  poses(): Held[];
}

export interface Sender {
  /** Called only with ticks at which a snapshot was sent. */
  acknowledge(tick: number): void;
  /** `world` lists every live entity. Returns the snapshot, or null if there is nothing to send. */
  send(tick: number, world: EntityPose[]): Uint8Array | null;
}

export interface Lane {
  bits: number;
  offset: boolean;
}

export interface TypeInfo {
  typeName: string;
  typeId: number;
  priority: number;
  lanes: Lane[];
}

/** Copy its floats with `set` or `slice`: a NaN that passes through a `number` may lose its bits. */
export interface Transform {
  position: Float32Array;
  rotation: Float32Array;
  teleports: number;
}

export interface MixedReceiver<Held = { entity: number; wireIndex: number; bytes: Uint8Array }> {
  /** May throw Refused. */
  receive(snapshot: Uint8Array): "applied" | "stale";
  /** The current record of each entity and type, in any order. Bytes are padded with zeros. */
  records(): Held[];
}

/** A record in a game's own terms. Values suit any type. */
export type Holding = { entity: number; wireIndex: number } & (FloatPose | Transform | Values);

/**
 * Each method mirrors an operation of spec/adapter-protocol.md, and those that are there are
 * offered. Each `widths` is the argument of `For`, so it may be shorter than 24. A word is never
 * negative: end with `>>> 0`.
 */
export interface Codec {
  name: string;
  version: string;
  /** Whether a receiver may be given more snapshots after one that it refused. */
  feedsOn?: boolean;

  /** The `table` operation needs this and `uniform`. */
  table?(widths: number[]): TableInfo;
  uniform?(width: number): TableInfo;

  pack?(rotation: Quat): number;
  unpack?(packed: number): Quat;
  narrow?(packed: number, width: number): number;
  widen?(lane: number, width: number): number;

  /** The record, and the bits written. */
  encode?(widths: number[], pose: Pose): Bits;
  /** The pose, and the bits read. */
  decode?(widths: number[], record: Uint8Array): Pose & { bits: number };
  /** The delta, and the bits written. */
  deltaEncode?(widths: number[], baseline: Uint8Array, current: Uint8Array): Bits;
  /** The rebuilt record with zero padding, and the bits read from the delta. */
  deltaDecode?(widths: number[], baseline: Uint8Array, delta: Uint8Array): Bits;

  typeId?(name: string): number;
  manifest?(types: RegisteredType[]): Manifest;

  /** `rig` holds x, y, z and w for each joint. */
  capture?(rig: Float32Array, selection: number[]): Pose;
  /**
   * Changes `rig` in place, since a NaN that passes through a `number` may lose its bits. Returns
   * whether there is a mismatch.
   */
  apply?(rig: Float32Array, selection: number[], pose: Pose): boolean;

  /** For `receive`. The registry holds the poses and a type for each of `names`. */
  receiver?(widths: number[], names: string[]): Receiver;
  /** For `send`, with the same registry. */
  sender?(widths: number[], names: string[]): Sender;

  /** As for deltaEncode and deltaDecode. */
  lanesEncode?(lanes: Lane[], baseline: Uint8Array, current: Uint8Array): Bits;
  lanesDecode?(lanes: Lane[], baseline: Uint8Array, delta: Uint8Array): Bits;

  transformType?(axes: number): TypeInfo;
  transformEncode?(axes: number, transform: Transform): Bits;
  /** `held` is what the entity had. */
  transformDecode?(axes: number, record: Uint8Array, held?: Transform): Transform & { bits: number };

  /** For `type`. */
  engineType?(name: string): TypeInfo;
  /** For `mixed_receive`. `types` is the registry in order of registration; unknown lanes are empty. */
  mixedReceiver?(types: { name: string; lanes: Lane[] }[]): MixedReceiver;

  // Answers in a game's own terms. Each is used in place of the method that it is named after.
  decodeFloats?(widths: number[], record: Uint8Array): FloatPose & { bits: number };
  deltaDecodeValues?(widths: number[], baseline: Uint8Array, delta: Uint8Array): Values & { bits: number };
  lanesDecodeValues?(lanes: Lane[], baseline: Uint8Array, delta: Uint8Array): Values & { bits: number };
  receiverFloats?(widths: number[], names: string[]): Receiver<FloatPose & { entity: number }>;
  mixedReceiverHoldings?(types: { name: string; lanes: Lane[] }[]): MixedReceiver<Holding>;

  /** Called after each request: the place to free what was held for it, such as WebAssembly memory. */
  afterRequest?(): void;
}
