#!/usr/bin/env python3
"""Puts your codec under test: posewire check -- python3 adapter.py

To offer an operation, replace its `raise NotImplementedError` with a call of your codec. Each
function gets the request's fields and returns the result's. To refuse an input, raise
`posewire_adapter.Refused("why")`.

The values, from spec/adapter-protocol.md:
    word        an integer from 0 to 4294967295
    quaternion  [x, y, z, w], each the bit pattern of a binary32 as a word
    bytes       a string of hex digits
    widths      up to 24 integers; the remaining slots have width 10
    pose        two fields: `count` (0 to 255) and `packed` (24 words)
    lanes       a string such as "16o 16o 2"
    transform   three fields: `position` and `rotation`, whose floats are bit patterns as 8 hex
                digits, and `teleports` (0 to 255)
"""

from posewire_adapter import Operations, Request, Result, finished, serve


def table(request: Request) -> Result:
    """See spec/table.md and spec/identity.md.

    Request: `widths`, or else `uniform` (one width).
    Result: `widths` (all 24), `lanes` (25 sizes in bits), `type_name`, `type_id`; or refused.
    """
    raise NotImplementedError


def pack(request: Request) -> Result:
    """See spec/rotation.md.

    Request: `quaternions`.
    Result: `packed`, a word for each.
    """
    raise NotImplementedError


def unpack(request: Request) -> Result:
    """See spec/rotation.md.

    Request: `packed`, any number of words.
    Result: `quaternions`.
    """
    raise NotImplementedError


def narrow(request: Request) -> Result:
    """See spec/narrowing.md.

    Request: `width`; `packed`, any number of words.
    Result: `narrowed`, a lane for each.
    """
    raise NotImplementedError


def widen(request: Request) -> Result:
    """See spec/narrowing.md.

    Request: `width`; `narrowed`, any number of lanes.
    Result: `packed`, a word for each.
    """
    raise NotImplementedError


def encode(request: Request) -> Result:
    """See spec/record.md and spec/bits.md.

    Request: `widths`, `count`, `packed`.
    Result: `bytes`; `bits` written.
    """
    raise NotImplementedError


def decode(request: Request) -> Result:
    """See spec/record.md and spec/bits.md.

    Request: `widths`, `bytes`.
    Result: `count`, `packed`; `bits` read; or refused.
    """
    raise NotImplementedError


def delta_encode(request: Request) -> Result:
    """See spec/delta.md.

    Request: `widths`; `baseline` and `current`, records as bytes.
    Result: `bytes` of the delta; `bits` written; or refused.
    """
    raise NotImplementedError


def delta_decode(request: Request) -> Result:
    """See spec/delta.md.

    Request: `widths`; `baseline` and `delta`, as bytes.
    Result: `bytes` of the rebuilt record; `bits` read from the delta; or refused.
    """
    raise NotImplementedError


def type_id(request: Request) -> Result:
    """See spec/identity.md.

    Request: `name`.
    Result: `type_id`.
    """
    raise NotImplementedError


def manifest(request: Request) -> Result:
    """See spec/identity.md.

    Request: `types`, each {"widths": [...]} or {"name": "..."}.
    Result: `hash`; `type_ids` in wire order; or refused.
    """
    raise NotImplementedError


def capture(request: Request) -> Result:
    """See spec/selection.md.

    Request: `rig`, a quaternion for each joint; `selection`, joint indices.
    Result: `count`, `packed`.
    """
    raise NotImplementedError


def apply(request: Request) -> Result:
    """See spec/selection.md.

    Request: `rig`, `selection`, `count`, `packed`.
    Result: `rig`; `mismatch`, True or False.
    """
    raise NotImplementedError


def receive(request: Request) -> Result:
    """See spec/snapshot.md.

    Request: `widths`; `names` of the other types; `snapshots`, each as bytes.
    Result: `steps`, each with an `outcome` ("applied" or "stale") and all `poses` then held
        (`entity`, `count`, `packed`) by ascending entity; or just {"outcome": "refused"}.
        `posewire_adapter.steps` makes the list, and knows whether to go on after a refusal.
    """
    raise NotImplementedError


def send(request: Request) -> Result:
    """See spec/snapshot.md.

    Request: `widths`; `names` of the other types; `steps`, each with `tick`, `acks` and `poses`
        (`entity`, `count`, `packed`).
    Result: `snapshots`, for each step bytes or None.
    """
    raise NotImplementedError


def lanes_encode(request: Request) -> Result:
    """See spec/lanes.md.

    Request: `lanes`; `baseline` and `current`, records as bytes.
    Result: `bytes` of the delta; `bits` written; or refused.
    """
    raise NotImplementedError


def lanes_decode(request: Request) -> Result:
    """See spec/lanes.md.

    Request: `lanes`; `baseline` and `delta`, as bytes.
    Result: `bytes` of the rebuilt record; `bits` read from the delta; or refused.
    """
    raise NotImplementedError


def transform_type(request: Request) -> Result:
    """See spec/transform.md.

    Request: `axes`.
    Result: `type_name`, `type_id`, `priority`, `lanes`; or refused.
    """
    raise NotImplementedError


def transform_encode(request: Request) -> Result:
    """See spec/transform.md.

    Request: `axes`; a transform.
    Result: `bytes`; `bits` written.
    """
    raise NotImplementedError


def transform_decode(request: Request) -> Result:
    """See spec/transform.md.

    Request: `axes`; `bytes`; `held`, an object with a transform, if the entity had one.
    Result: a transform; `bits` read; or refused.
    """
    raise NotImplementedError


def engine_type(request: Request) -> Result:
    """See spec/mixed.md.

    Request: `name`, that of one of the engine's types.
    Result: `type_id`, `priority`, `lanes`.
    """
    raise NotImplementedError


def mixed_receive(request: Request) -> Result:
    """See spec/mixed.md.

    Request: `types`, each with a `name` and `lanes`; `snapshots`, each as bytes.
    Result: `steps` as for receive, with `records` (`entity`, `wire_index`, `bytes`) for `poses`.
    """
    raise NotImplementedError


def after_request() -> None:
    """Free what the codec held for the request, such as a native library's memory."""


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
    "lanes_encode": lanes_encode,
    "lanes_decode": lanes_decode,
    "transform_type": transform_type,
    "transform_encode": transform_encode,
    "transform_decode": transform_decode,
    "type": engine_type,
    "mixed_receive": mixed_receive,
}

if __name__ == "__main__":
    serve("my codec", "0.1.0", finished(OPERATIONS), after_request)
