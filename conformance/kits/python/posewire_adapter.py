"""The adapter loop of spec/adapter-protocol.md, for any codec."""

import contextlib
import functools
import json
import struct
import sys
import traceback
from typing import Any, Callable, Iterable, Mapping, Sequence

Request = dict[str, Any]
Result = dict[str, Any]
Handler = Callable[[Request], Result]
Operations = Mapping[str, Handler]

PROTOCOL = 1

_SWEPT_OPERATIONS = ("pack", "unpack", "narrow", "widen")
_SWEPT_BY = {"position": "transform_encode", **{op: op for op in _SWEPT_OPERATIONS}}
# A whole sweep, held as Python lists, could take gigabytes.
_SWEEP_BATCH = 4096


class Refused(Exception):
    """The codec rejects its input. The message is for people and is never compared."""


def serve(
    name: str, version: str, operations: Operations,
    after_request: Callable[[], None] = lambda: None,
) -> None:
    """Answer the requests on standard input until it ends.

    `operations` maps each op that is offered to its handler. `hello` is added, and so is `sweep`
    if pack, unpack, narrow and widen are all there. `after_request` is the place to free what
    the codec held for a request.
    """
    handlers = dict(operations)
    if all(op in operations for op in _SWEPT_OPERATIONS):
        handlers.setdefault("sweep", functools.partial(_sweep, operations))
    greeting = {"protocol": PROTOCOL, "name": name, "version": version, "ops": list(handlers)}
    handlers["hello"] = lambda request: greeting

    # Bytes both ways, which Windows passes through no code page and no text mode.
    replies = sys.stdout.buffer
    # A print() in a handler must not be taken for a reply.
    with contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            if line.strip():
                replies.write(_answer(handlers, line))
                replies.flush()
                after_request()


def finished(operations: Operations) -> Operations:
    """Leave out the stubs: handlers that raise NotImplementedError even for an empty request."""
    with contextlib.redirect_stdout(sys.stderr):
        return {op: handler for op, handler in operations.items() if not _is_stub(handler)}


def steps(request: Request, feed: Callable[[bytes], Result]) -> Result:
    """The result of `receive` or `mixed_receive`. `feed` gives a snapshot's step, or refuses it."""
    fed = []
    for snapshot in request["snapshots"]:
        try:
            fed.append(feed(bytes.fromhex(snapshot)))
        except Refused:
            fed.append({"outcome": "refused"})
            if not request.get("feed_on"):
                break
    return {"steps": fed}


def float_pose(rotations: Iterable[Sequence[float]]) -> Result:
    """The fields of a pose, from x, y, z and w for each of its bones."""
    quaternions = [_bits(rotation) for rotation in rotations]
    return {"count": len(quaternions), "rotations": quaternions}


def float_transform(position: Sequence[float], rotation: Sequence[float], teleports: int) -> Result:
    """The fields of a transform."""
    return {
        "position": [f"{word:08x}" for word in _bits(position)],
        "rotation": [f"{word:08x}" for word in _bits(rotation)],
        "teleports": teleports,
    }


def _bits(floats: Sequence[float]) -> tuple[int, ...]:
    return struct.unpack(f"<{len(floats)}I", struct.pack(f"<{len(floats)}f", *floats))


def _is_stub(handler: Handler) -> bool:
    try:
        handler({})
    except Exception as problem:  # A real handler misses its fields, and raises KeyError.
        return isinstance(problem, NotImplementedError)
    return False


def _answer(handlers: Operations, line: bytes) -> bytes:
    request_id = None
    try:
        request = json.loads(line)
        if not isinstance(request, dict):
            raise ValueError("a request must be a JSON object")
        if type(request.get("id")) is int:
            request_id = request["id"]
        if not isinstance(request.get("op"), str):
            raise ValueError("a request needs a string 'op'")
        handler = handlers.get(request["op"])
        result = {"unsupported": True} if handler is None else handler(request)
        return _serialise({"id": request_id, **result})
    except Refused as refusal:
        return _serialise({"id": request_id, "refused": str(refusal)})
    except Exception as problem:  # PRO-1: every request gets its line.
        traceback.print_exc()
        return _serialise({"id": request_id, "error": f"{type(problem).__name__}: {problem}"})


def _serialise(reply: Result) -> bytes:
    """One line of JSON. Bytes under `raw` follow the line, which holds only their length."""
    raw = reply.get("raw", b"")
    if "raw" in reply:
        reply = {**reply, "raw": len(raw)}
    line = json.dumps(reply, separators=(",", ":"), allow_nan=False)
    return b"".join((line.encode("ascii"), b"\n", raw))


def _sweep(operations: Operations, request: Request) -> Result:
    if _SWEPT_BY.get(request["of"]) not in operations:
        return {"unsupported": True}
    inputs = range(request["start"], request["start"] + request["count"])
    raw = bytearray()
    for offset in range(0, len(inputs), _SWEEP_BATCH):
        words = _sweep_batch(operations, request, list(inputs[offset:offset + _SWEEP_BATCH]))
        raw += struct.pack(f"<{len(words)}I", *words)
    return {"raw": raw}


def _sweep_batch(operations: Operations, sweep: Request, inputs: list[int]) -> list[int]:
    op = _SWEPT_BY[sweep["of"]]

    def run(**fields: Any) -> Result:
        return operations[op]({"op": op, **fields})

    if op == "narrow":
        return list(run(width=sweep["width"], packed=inputs)["narrowed"])
    if op == "widen":
        return list(run(width=sweep["width"], narrowed=inputs)["packed"])
    if op == "unpack":
        return [word for quaternion in run(packed=inputs)["quaternions"] for word in quaternion]
    if op == "pack":
        quaternions = [[0x3DCCCCCD, y, 0xBE99999A, 0x3F333333] for y in inputs]
        return list(run(quaternions=quaternions)["packed"])
    # Under the mask X, a record starts with the level of x.
    zero, one = "00000000", "3f800000"
    records = (
        run(axes=1, position=[f"{x:08x}", zero, zero], rotation=[zero] * 3 + [one], teleports=0)
        for x in inputs
    )
    return [int.from_bytes(bytes.fromhex(record["bytes"])[:2], "little") for record in records]
