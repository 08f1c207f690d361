#!/usr/bin/env python3
"""Puts the example codec under test: each function translates one operation from and to JSON."""

from typing import Optional

import example_codec as codec
import example_connection as connection
from example_codec import BitReader, Pose, Record, Table
from posewire_adapter import Operations, Request, Result, serve, steps


def _pose_from_json(fields: Request) -> Pose:
    if len(fields["packed"]) != codec.SLOTS:
        raise ValueError(f"a pose needs {codec.SLOTS} packed words")
    return Pose(fields["count"], fields["packed"])


def _pose_to_json(pose: Pose) -> Result:
    return {"count": pose.count, "packed": pose.packed}


def _reader(hex_digits: str) -> BitReader:
    return BitReader(bytes.fromhex(hex_digits))


def _record_from_hex(precision: Table, hex_digits: str) -> Record:
    return codec.read_record(precision, _reader(hex_digits))


def table(request: Request) -> Result:
    if "widths" in request:
        precision = Table(request["widths"])
    else:
        precision = Table.uniform(request["uniform"])
    name = codec.type_name(precision)
    return {
        "widths": precision.widths,
        "lanes": precision.lanes,
        "type_name": name,
        "type_id": codec.type_id(name),
    }


def pack(request: Request) -> Result:
    return {"packed": [codec.pack(quaternion) for quaternion in request["quaternions"]]}


def unpack(request: Request) -> Result:
    return {"quaternions": [codec.unpack(word) for word in request["packed"]]}


def narrow(request: Request) -> Result:
    width = request["width"]
    return {"narrowed": [codec.narrow(word, width) for word in request["packed"]]}


def widen(request: Request) -> Result:
    width = request["width"]
    return {"packed": [codec.widen(lane, width) for lane in request["narrowed"]]}


def encode(request: Request) -> Result:
    precision = Table(request["widths"])
    record = codec.record_from_pose(precision, _pose_from_json(request))
    writer = codec.write_record(precision, record)
    return {"bytes": writer.to_bytes().hex(), "bits": writer.bits}


def decode(request: Request) -> Result:
    precision = Table(request["widths"])
    reader = _reader(request["bytes"])
    pose = codec.pose_from_record(precision, codec.read_record(precision, reader))
    return {**_pose_to_json(pose), "bits": reader.bits}


def delta_encode(request: Request) -> Result:
    precision = Table(request["widths"])
    baseline = _record_from_hex(precision, request["baseline"])
    current = _record_from_hex(precision, request["current"])
    writer = codec.write_delta(precision, baseline, current)
    return {"bytes": writer.to_bytes().hex(), "bits": writer.bits}


def delta_decode(request: Request) -> Result:
    precision = Table(request["widths"])
    baseline = _record_from_hex(precision, request["baseline"])
    reader = _reader(request["delta"])
    record = codec.read_delta(precision, baseline, reader)
    return {"bytes": codec.write_record(precision, record).to_bytes().hex(), "bits": reader.bits}


def type_id(request: Request) -> Result:
    return {"type_id": codec.type_id(request["name"])}


def manifest(request: Request) -> Result:
    type_ids = codec.registry(
        codec.type_name(Table(entry["widths"])) if "widths" in entry else entry["name"]
        for entry in request["types"]
    )
    return {"hash": codec.manifest_hash(type_ids), "type_ids": type_ids}


def capture(request: Request) -> Result:
    return _pose_to_json(connection.capture(request["rig"], request["selection"]))


def apply(request: Request) -> Result:
    rig = list(request["rig"])
    mismatch = connection.apply(rig, request["selection"], _pose_from_json(request))
    return {"rig": rig, "mismatch": mismatch}


def receive(request: Request) -> Result:
    precision = Table(request["widths"])
    wire_index = connection.pose_wire_index(precision, request["names"])
    receiver = connection.Receiver(precision, wire_index)

    def feed(snapshot: bytes) -> Result:
        applied = receiver.receive(snapshot)
        poses = [
            {"entity": entity, **_pose_to_json(pose)} for entity, pose in receiver.poses().items()
        ]
        return {"outcome": "applied" if applied else "stale", "poses": poses}

    return steps(request, feed)


def send(request: Request) -> Result:
    precision = Table(request["widths"])
    wire_index = connection.pose_wire_index(precision, request["names"])
    sender = connection.Sender(precision, wire_index)
    snapshots: list[Optional[str]] = []
    sent_ticks: set[int] = set()
    for step in request["steps"]:
        for tick in step["acks"]:
            if tick in sent_ticks:
                sender.acknowledge(tick)
        world = {pose["entity"]: _pose_from_json(pose) for pose in step["poses"]}
        snapshot = sender.send(step["tick"], world)
        if snapshot is not None:
            sent_ticks.add(step["tick"])
        snapshots.append(None if snapshot is None else snapshot.hex())
    return {"snapshots": snapshots}


OPERATIONS: Operations = {
    "table": table,
    "pack": pack,
    "unpack": unpack,
    "narrow": narrow,
    "widen": widen,
    "encode": encode,
    "decode": decode,
    "delta_encode": delta_encode,
    "delta_decode": delta_decode,
    "type_id": type_id,
    "manifest": manifest,
    "capture": capture,
    "apply": apply,
    "receive": receive,
    "send": send,
}

if __name__ == "__main__":
    serve("python example", "1.2.0", OPERATIONS)
