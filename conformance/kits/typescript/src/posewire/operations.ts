// Turns each request into calls of a codec, and their results into a reply.

import type { Codec, EntityPose, Lane, MixedReceiver, Pose, Quat, Receiver, Sender } from "./codec.js";
import { Refused } from "./codec.js";
import { described, floatsOf, fromHex, hexTransformOf, lanesOf, poseOf } from "./values.js";
import { floatPoseOf, holdingOf, valuesOf } from "./values.js";
import { type HexTransform, toBits, toFloat, toHex, transformOf, written } from "./values.js";

/** The fields of all operations. A request has only those of its own. */
export interface Request extends Pose, HexTransform {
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
  types: { widths: number[]; name: string; lanes: string }[];
  rig: number[][];
  selection: number[];
  names: string[];
  snapshots: string[];
  feed_on: boolean;
  steps: { tick: number; acks: number[]; poses: EntityPose[] }[];
  lanes: string;
  axes: number;
  held: HexTransform;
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
    if (needs.every((method) => partial[method] !== undefined)) handlers.set(op, handler);
  }

  offer("table", ["table", "uniform"], (r) => {
    const table = Object.hasOwn(r, "widths") ? codec.table(r.widths) : codec.uniform(r.uniform);
    return { widths: table.widths, lanes: table.lanes, type_name: table.typeName, type_id: table.typeId };
  });
  offer("pack", ["pack"], (r) => ({ packed: r.quaternions.map((q) => codec.pack(q.map(toFloat) as Quat)) }));
  offer("unpack", ["unpack"], (r) => ({
    quaternions: r.packed.map((word) => codec.unpack(word).map(toBits)),
  }));
  offer("narrow", ["narrow"], (r) => ({ narrowed: r.packed.map((word) => codec.narrow(word, r.width)) }));
  offer("widen", ["widen"], (r) => ({ packed: r.narrowed.map((lane) => codec.widen(lane, r.width)) }));
  offer("encode", ["encode"], (r) => written(codec.encode(r.widths, poseOf(r))));
  offer("decode", ["decode"], (r) => withBits(codec.decode(r.widths, fromHex(r.bytes)), poseOf));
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
  offer("receive", ["receiver"], (r) => steps(codec, r, poses(codec.receiver(r.widths, r.names), poseOf)));
  offer("send", ["sender"], (r) => send(codec.sender(r.widths, r.names), r));
  offer("lanes_encode", ["lanesEncode"], (r) =>
    written(codec.lanesEncode(lanesOf(r.lanes), fromHex(r.baseline), fromHex(r.current))),
  );
  offer("lanes_decode", ["lanesDecode"], (r) =>
    written(codec.lanesDecode(lanesOf(r.lanes), fromHex(r.baseline), fromHex(r.delta))),
  );
  offer("transform_type", ["transformType"], (r) => described(codec.transformType(r.axes)));
  offer("transform_encode", ["transformEncode"], (r) =>
    written(codec.transformEncode(r.axes, transformOf(r))),
  );
  offer("transform_decode", ["transformDecode"], (r) => {
    const held = Object.hasOwn(r, "held") ? transformOf(r.held) : undefined;
    return withBits(codec.transformDecode(r.axes, fromHex(r.bytes), held), hexTransformOf);
  });
  offer("type", ["engineType"], (r) => described(codec.engineType(r.name)));
  offer("mixed_receive", ["mixedReceiver"], (r) =>
    steps(
      codec,
      r,
      records(codec.mixedReceiver(typesOf(r)), (held) => ({ bytes: toHex(held.bytes) })),
    ),
  );
  offer("sweep", ["pack", "unpack", "narrow", "widen"], (r) =>
    r.of === "position" && !partial.transformEncode ? undefined : sweep(codec, r),
  );

  // These come last, so that each replaces the handler above.
  offer("decode", ["decodeFloats"], (r) => withBits(codec.decodeFloats(r.widths, fromHex(r.bytes)), floatPoseOf));
  offer("delta_decode", ["deltaDecodeValues"], (r) =>
    withBits(codec.deltaDecodeValues(r.widths, fromHex(r.baseline), fromHex(r.delta)), valuesOf),
  );
  offer("lanes_decode", ["lanesDecodeValues"], (r) =>
    withBits(codec.lanesDecodeValues(lanesOf(r.lanes), fromHex(r.baseline), fromHex(r.delta)), valuesOf),
  );
  offer("receive", ["receiverFloats"], (r) =>
    steps(codec, r, poses(codec.receiverFloats(r.widths, r.names), floatPoseOf)),
  );
  offer("mixed_receive", ["mixedReceiverHoldings"], (r) =>
    steps(codec, r, records(codec.mixedReceiverHoldings(typesOf(r)), holdingOf)),
  );
  return handlers;
}

function withBits<T>(decoded: T & { bits: number }, write: (decoded: T) => object): object {
  return { ...write(decoded), bits: decoded.bits };
}

function typesOf(request: Request): { name: string; lanes: Lane[] }[] {
  return request.types.map(({ name, lanes }) => ({ name, lanes: lanesOf(lanes) }));
}

/** Gives a snapshot's outcome, and what the receiver then holds. */
type Feed = (snapshot: Uint8Array) => object;

function steps(codec: Codec, request: Request, feed: Feed): object {
  const feedOn = codec.feedsOn && Object.hasOwn(request, "feed_on") && request.feed_on;
  const fed: object[] = [];
  for (const snapshot of request.snapshots) {
    try {
      fed.push(feed(fromHex(snapshot)));
    } catch (problem) {
      if (!(problem instanceof Refused)) throw problem;
      fed.push({ outcome: "refused" });
      if (!feedOn) break;
    }
  }
  return { steps: fed };
}

function poses<T extends { entity: number }>(receiver: Receiver<T>, write: (held: T) => object): Feed {
  return (snapshot) => ({
    outcome: receiver.receive(snapshot),
    poses: receiver
      .poses()
      .map((held) => ({ entity: held.entity, ...write(held) }))
      .sort((a, b) => a.entity - b.entity),
  });
}

function records<T extends { entity: number; wireIndex: number }>(
  receiver: MixedReceiver<T>,
  write: (held: T) => object,
): Feed {
  return (snapshot) => ({
    outcome: receiver.receive(snapshot),
    records: receiver.records().map((held) => ({ entity: held.entity, wire_index: held.wireIndex, ...write(held) })),
  });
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

function sweep(codec: Required<Codec>, request: Request): object | undefined {
  const { of, start, count } = request;
  const width = Object.hasOwn(request, "width") ? request.width : 0;
  const [x, z, w] = [0x3dcccccd, 0xbe99999a, 0x3f333333].map(toFloat);
  const functions = new Map<string, (input: number) => number[]>([
    ["narrow", (word) => [codec.narrow(word, width)]],
    ["widen", (lane) => [codec.widen(lane, width)]],
    ["unpack", (word) => codec.unpack(word).map(toBits)],
    ["pack", (y) => [codec.pack([x, toFloat(y), z, w])]],
    ["position", (bits) => [levelOfPosition(codec, bits)]],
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

/** Under the mask X, a record starts with the level of x. */
function levelOfPosition(codec: Required<Codec>, x: number): number {
  const position = Float32Array.of(toFloat(x), 0, 0);
  const { bytes } = codec.transformEncode(1, {
    position,
    rotation: Float32Array.of(0, 0, 0, 1),
    teleports: 0,
  });
  return bytes[0] | (bytes[1] << 8);
}
