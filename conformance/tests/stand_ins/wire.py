"""Bits, lanes and the registry. A record is a tuple of lane values."""

import struct
from collections import namedtuple

WORD = 0xFFFFFFFF
BONES = "Vixen.Net.Animation.NetworkBones"
SPAWN = "Vixen.Net.Replication.NetworkSpawn"
ENGINE_LANES = {
    SPAWN: "32 32 32",
    "Vixen.Net.Motion.NetworkTransform": "16o 16o 16o 2 10o 10o 10o 8o",
}

Lane = namedtuple("Lane", "width sized")
Type = namedtuple("Type", "name lanes")


class Refused(Exception):
    """The input is invalid."""


class Reader:
    def __init__(self, data):
        self.value = int.from_bytes(data, "little")
        self.left = 8 * len(data)
        self.checks_end = self.checks_varints = True

    def field(self, width):
        if width > self.left and self.checks_end:
            raise Refused("cut short")
        result = self.value & ((1 << width) - 1)
        self.value >>= width
        self.left -= width
        return result

    def varint(self):
        result = 0
        for shift in range(0, 35, 7):
            group = self.field(8)
            if shift == 28 and group > 0x0F and self.checks_varints:
                raise Refused("bad varint")
            result |= (group & 0x7F) << shift
            if group < 0x80:
                break
        return result & WORD

    def blob(self):
        return bytes(self.field(8) for _ in range(self.varint()))


class Writer:
    def __init__(self):
        self.value = self.bits = 0

    def field(self, value, width):
        self.value |= (value & ((1 << width) - 1)) << self.bits
        self.bits += width
        return self

    def varint(self, value):
        while value > 0x7F:
            self.field(value | 0x80, 8)
            value >>= 7
        return self.field(value, 8)

    def extend(self, other):
        return self.field(other.value, other.bits)

    def bytes(self):
        return self.value.to_bytes((self.bits + 7) // 8, "little")


def blob(data):
    return Writer().varint(len(data)).bytes() + data


def write_record(lanes, record):
    out = Writer()
    for lane, value in zip(lanes, record):
        out.field(value, lane.width)
    return out


def write_delta(lanes, baseline, record):
    out = Writer()
    for lane, old, new in zip(lanes, baseline, record):
        out.field(new != old, 1)
        if new == old:
            continue
        zigzag = 2 * (new - old) if new > old else 2 * (old - new) - 1
        sizes = [size for size in range(3) if zigzag < 1 << (4 << size) and 4 << size < lane.width]
        if not lane.sized:
            out.field(new, lane.width)
        elif sizes:
            out.field(sizes[0], 2).field(zigzag, 4 << sizes[0])
        else:
            out.field(3, 2).field(new, lane.width)
    return out


def read_change(reader, lane, old):
    if not reader.field(1):
        return old
    size = reader.field(2) if lane.sized else 3
    if size == 3:
        return reader.field(lane.width)
    zigzag = reader.field(4 << size)
    return (old + (~(zigzag >> 1) if zigzag & 1 else zigzag >> 1)) % (1 << lane.width)


def fnv1a(units):
    result = 2166136261
    for unit in units:
        result = (result ^ unit) * 16777619 & WORD
    return result


def type_id(name):
    return fnv1a(unit for unit, in struct.iter_unpack("<H", name.encode("utf-16-le"))) or 1


def manifest_hash(types):
    return fnv1a(b"".join(struct.pack("<I", type_id(each.name)) for each in types))


def pose_type(table):
    if len(table) != 24 or set(table) - set("456789A"):
        raise ValueError(f"{table!r} is not 24 characters from 456789A")
    lanes = [Lane(8, False)] + [Lane(2 + 3 * int(width, 16), False) for width in table]
    return Type(BONES if table == "A" * 24 else f"{BONES}[{table}]", lanes)


def parse_lane(text):
    width = int(text.removesuffix("o"))
    if not 1 <= width <= 32:
        raise ValueError(f"lane {text} is not 1 to 32 bits wide")
    return Lane(width, text.endswith("o") and width > 8)


def parse_registry(text, table=None):
    """Return the types in wire order. A table replaces that of the poses."""
    types = []
    for name, *lanes in filter(None, (line.split("#")[0].split() for line in text.splitlines())):
        base, _, suffix = name.partition("[")
        if base == BONES:
            types.append(pose_type(table or suffix[:-1] or "A" * 24))
        elif lanes or name in ENGINE_LANES:
            types.append(Type(name, list(map(parse_lane, lanes or ENGINE_LANES[name].split()))))
        else:
            raise ValueError(f"the lanes of {name} are not known")
    if len({type_id(each.name) for each in types}) < len(types):
        raise ValueError("two types have the same TypeId")
    return sorted(types, key=lambda each: type_id(each.name))
