"""See README.md."""

from posewire_adapter import Refused, Result, float_pose, float_transform, serve, steps


def pose(given: bytes) -> Result:
    if not given:
        raise Refused("empty")
    return float_pose((x, 0, -0.5, 1) for x in given)


def poses(snapshot: bytes) -> Result:
    held = [{"entity": 2, **float_pose([])}, {"entity": 9, **pose(snapshot)}]
    return {"outcome": "applied", "poses": held}


def records(snapshot: bytes) -> Result:
    return {"outcome": "applied", "records": [
        {"entity": 1, "wire_index": 0, **pose(snapshot)},
        {"entity": 1, "wire_index": 1, **float_transform((1, 2, -3), (4, 0, -0.5, 1), 200)},
        {"entity": 3, "wire_index": 2, "values": [4000000000, 5]},
    ]}


serve("floats", "0", {
    "decode": lambda r: {**pose(bytes.fromhex(r["bytes"])), "bits": len(r["widths"])},
    "delta_decode": lambda r: {"values": [int(r["delta"], 16)] * 25, "bits": 2},
    "lanes_decode": lambda r: {"values": [16, 2], "bits": len(r["delta"]) // 2},
    "receive": lambda r: steps(r, poses),
    "mixed_receive": lambda r: steps(r, records),
})
