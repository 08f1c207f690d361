// Turns each request into calls of a codec, and their results into a reply.

import type { Bits, Codec, EntityPose, Pose, Quat, Receiver, RegisteredType, Sender } from "./codec.js";
import { Refused } from "./codec.js";

/** The fields of all operations. A request has only those of its own. */
export interface Request extends Pose {
  id: number;
  op: string;
  widths: number[];
  uniform: number;
  width: number;
  quaternions: number[][];
  narrowed: number[];
  bytes: string;
  baseline: string;
  current: string;
  delta: string;
  name: string;
  types: RegisteredType[];
  rig: number[][];
  selection: number[];
  names: string[];
  snapshots: string[];
  steps: { tick: number; acks: number[]; poses: EntityPose[] }[];
  of: string;
  start: number;
}

/** Gives the results, or undefined for `unsupported`. */
export type Handler = (request: Request) => object | undefined;

/** A handler for each operation that the codec offers. */
export function operations(partial: Codec): Map<string, Handler> {
  const codec = partial as Required<Codec>;
  const handlers = new Map<string, Handler>();
  function offer(op: string, needs: (keyof Codec)[], handler: Handler): void {
    if (needs.every((method) => partial[method])) handlers.set(op, handler);
  }

  offer("table", ["table", "uniform"], (r) => {
    const table = Object.hasOwn(r, "widths") ? codec.table(r.widths) : codec.uniform(r.uniform);
    return { widths: table.widths, lanes: table.lanes, type_name: table.typeName, type_id: table.typeId };
  });
  offer("pack", ["pack"], (r) => ({ packed: r.quaternions.map((q) => codec.pack(q.map(toFloat) as Quat)) }));
  offer("unpack", ["unpack"], (r) => ({ quaternions: r.packed.map((word) => codec.unpack(word).map(toBits)) }));
  offer("narrow", ["narrow"], (r) => ({ narrowed: r.packed.map((word) => codec.narrow(word, r.width)) }));
  offer("widen", ["widen"], (r) => ({ packed: r.narrowed.map((lane) => codec.widen(lane, r.width)) }));
  offer("encode", ["encode"], (r) => written(codec.encode(r.widths, poseOf(r))));
  offer("decode", ["decode"], (r) => {
    const decoded = codec.decode(r.widths, fromHex(r.bytes));
    return { ...poseOf(decoded), bits: decoded.bits };
  });
  offer("delta_encode", ["deltaEncode"], (r) =>
    written(codec.deltaEncode(r.widths, fromHex(r.baseline), fromHex(r.current))),
  );
  offer("delta_decode", ["deltaDecode"], (r) =>
    written(codec.deltaDecode(r.widths, fromHex(r.baseline), fromHex(r.delta))),
  );
  offer("type_id", ["typeId"], (r) => ({ type_id: codec.typeId(r.name) }));
  offer("manifest", ["manifest"], (r) => {
    const manifest = codec.manifest(r.types);
    return { hash: manifest.hash, type_ids: manifest.typeIds };
  });
  offer("capture", ["capture"], (r) => poseOf(codec.capture(floatsOf(r.rig.flat()), r.selection)));
  offer("apply", ["apply"], (r) => {
    const rig = floatsOf(r.rig.flat());
    const mismatch = codec.apply(rig, r.selection, poseOf(r));
    return { rig: r.rig.map((_, joint) => [...new Uint32Array(rig.buffer, 16 * joint, 4)]), mismatch };
  });
  offer("receive", ["receiver"], (r) => receive(codec.receiver(r.widths, r.names), r));
  offer("send", ["sender"], (r) => send(codec.sender(r.widths, r.names), r));
  offer("sweep", ["pack", "unpack", "narrow", "widen"], (r) => sweep(codec, r));
  return handlers;
}

function receive(receiver: Receiver, request: Request): object {
  const steps: object[] = [];
  try {
    for (const snapshot of request.snapshots) {
      const outcome = receiver.receive(fromHex(snapshot));
      const poses = receiver.poses().map((held) => ({ entity: held.entity, ...poseOf(held) }));
      steps.push({ outcome, poses: poses.sort((a, b) => a.entity - b.entity) });
    }
  } catch (problem) {
    if (!(problem instanceof Refused)) throw problem;
    steps.push({ outcome: "refused" });
  }
  return { steps };
}

function send(sender: Sender, request: Request): object {
  const sent = new Set<number>();
  const snapshots = request.steps.map(({ tick, acks, poses }) => {
    for (const acknowledged of acks) if (sent.has(acknowledged)) sender.acknowledge(acknowledged);
    const snapshot = sender.send(tick, poses);
    if (snapshot) sent.add(tick);
    return snapshot && toHex(snapshot);
  });
  return { snapshots };
}

function sweep(codec: Required<Codec>, { of, width, start, count }: Request): object | undefined {
  const [x, z, w] = [0x3dcccccd, 0xbe99999a, 0x3f333333].map(toFloat);
  const functions = new Map<string, (input: number) => number[]>([
    ["narrow", (word) => [codec.narrow(word, width)]],
    ["widen", (lane) => [codec.widen(lane, width)]],
    ["unpack", (word) => codec.unpack(word).map(toBits)],
    ["pack", (y) => [codec.pack([x, toFloat(y), z, w])]],
  ]);
  const run = functions.get(of);
  if (!run) return undefined;
  const raw = new DataView(new ArrayBuffer(16 * count));
  let size = 0;
  for (let input = start; input < start + count; input++) {
    for (const word of run(input)) {
      raw.setUint32(size, word, true);
      size += 4;
    }
  }
  return { raw: new Uint8Array(raw.buffer, 0, size) };
}

const scratchBits = new Uint32Array(1);
const scratchFloat = new Float32Array(scratchBits.buffer);

function toFloat(bits: number): number {
  scratchBits[0] = bits;
  return scratchFloat[0];
}

function toBits(value: number): number {
  scratchFloat[0] = value;
  return scratchBits[0];
}

/** Unlike toFloat, this keeps the bits of a signalling NaN. */
function floatsOf(bits: number[]): Float32Array {
  return new Float32Array(Uint32Array.from(bits).buffer);
}

/** A copy, since a codec may go on to change its own array. */
function poseOf({ count, packed }: Pose): Pose {
  return { count, packed: [...packed] };
}

/** With memory of its own: a Buffer shares a pool, which misleads `new DataView(bytes.buffer)`. */
function fromHex(digits: string): Uint8Array {
  const bytes = new Uint8Array(Buffer.from(digits, "hex"));
  if (2 * bytes.length !== digits.length) throw new Error("expected pairs of hex digits");
  return bytes;
}

function toHex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex");
}

function written({ bytes, bits }: Bits): object {
  return { bytes: toHex(bytes), bits };
}
