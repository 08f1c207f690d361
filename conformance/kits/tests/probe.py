"""See README.md."""

from posewire_adapter import Request, Result, serve


def type_id(request: Request) -> Result:
    print("hashing", request["name"])
    raise ValueError(f"no id for {request['name']}")


def transform_encode(request: Request) -> Result:
    return {"bytes": bytes.fromhex(request["position"][0])[::-1].hex(), "bits": request["axes"]}


serve("prôbe 🦴", "0", {
    "pack": lambda request: {},
    "unpack": lambda request: {},
    "narrow": lambda request: {"narrowed": request["packed"]},
    "widen": lambda request: {"packed": request["narrowed"]},
    "type_id": type_id,
    "transform_encode": transform_encode,
}, after_request=lambda: print("freed"))
