"""The core chapters of the pose wire format, at the `exact` level."""

import math
import struct
from dataclasses import dataclass
from typing import Iterable, Sequence

from posewire_adapter import Refused

SLOTS = 24
MIN_WIDTH = 4
MAX_WIDTH = 10
WORD_MASK = 0xFFFFFFFF

# The bit patterns of x, y, z and w, because a Python float would quieten a signalling NaN.
Quaternion = Sequence[int]
# The values of the 25 lanes.
Record = tuple[int, ...]


@dataclass(frozen=True)
class Pose:
    count: int
    packed: Sequence[int]


# Bits


class BitWriter:
    """Collects fields in one little-endian integer (BIT-1)."""

    def __init__(self) -> None:
        self._stream = 0
        self.bits = 0

    def write(self, value: int, bits: int) -> None:
        if value >> bits:
            raise ValueError(f"{value} does not fit in {bits} bits")
        self._stream |= value << self.bits
        self.bits += bits

    def write_varint(self, word: int) -> None:
        while word > 0x7F:  # BIT-5
            self.write(word & 0x7F | 0x80, 8)
            word >>= 7
        self.write(word, 8)

    def append(self, other: "BitWriter") -> None:
        self.write(other._stream, other.bits)

    def to_bytes(self) -> bytes:
        return self._stream.to_bytes((self.bits + 7) // 8, "little")  # BIT-2


class BitReader:
    """Takes fields from bytes, and refuses to go past their end (BIT-4)."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.bits = 0

    def read(self, bits: int) -> int:
        start, end = self.bits, self.bits + bits
        if end > 8 * len(self._data):
            raise Refused(f"cut short: {bits} bits wanted at bit {start}")
        self.bits = end
        window = int.from_bytes(self._data[start // 8:(end + 7) // 8], "little")
        return (window >> start % 8) & ((1 << bits) - 1)

    def read_varint(self) -> int:
        word = 0
        for shift in (0, 7, 14, 21):  # BIT-6
            group = self.read(8)
            word |= (group & 0x7F) << shift
            if group < 0x80:
                return word
        fifth = self.read(8)
        if fifth > 0x0F:  # BIT-7
            raise Refused("a varint overflows 32 bits")
        return word | fifth << 28


# Table


class Table:
    """A width for each slot. `Table(widths)` is the spec's `For(list)`."""

    def __init__(self, widths: Sequence[int]) -> None:
        if len(widths) > SLOTS:  # TAB-3
            raise Refused(f"{len(widths)} widths for {SLOTS} slots")
        for slot, width in enumerate(widths):
            if not MIN_WIDTH <= width <= MAX_WIDTH:  # TAB-2
                raise Refused(f"slot {slot}: width {width} is outside {MIN_WIDTH}..{MAX_WIDTH}")
        self.widths = tuple(widths) + (MAX_WIDTH,) * (SLOTS - len(widths))  # TAB-4
        self.lanes = (8,) + tuple(2 + 3 * width for width in self.widths)  # TAB-6
        self.record_bits = sum(self.lanes)  # REC-1

    @staticmethod
    def uniform(width: int) -> "Table":
        return Table([width] * SLOTS)  # TAB-5


# Rotation

_FLOAT = struct.Struct("<f")
_FOUR_FLOATS = struct.Struct("<4f")
_FOUR_WORDS = struct.Struct("<4I")


def _float_from_bits(word: int) -> float:
    value: float = _FLOAT.unpack(word.to_bytes(4, "little"))[0]
    return value


def _f32(value: float) -> float:
    """Round to binary32.

    Binary64 has over twice the precision, so one +, -, *, / or root of binary32 values that is
    done in binary64 and rounded here equals the binary32 operation.
    """
    try:
        rounded: float = _FLOAT.unpack(_FLOAT.pack(value))[0]
    except OverflowError:  # struct raises where IEEE-754 gives infinity.
        return math.copysign(math.inf, value)
    return rounded


_R = _float_from_bits(0x3F3504F3)
_T = _float_from_bits(0x2B8CBCCC)
_COMPONENT_OF_LEVEL = [_f32(-_R + (level / 1023) * (2 * _R)) for level in range(1024)]  # ROT-10


def _sum_of_squares(components: Sequence[float]) -> float:
    total = 0.0
    for component in components:
        total = _f32(total + _f32(component * component))
    return total


def _normalise(components: Sequence[float]) -> list[float]:
    squared_length = _sum_of_squares(components)
    if squared_length < _T:  # ROT-7; it also keeps zero out of the division.
        return [0.0, 0.0, 0.0, 1.0]
    scale = _f32(1 / _f32(math.sqrt(squared_length)))
    return [_f32(component * scale) for component in components]


def _quantise(component: float) -> int:
    fraction = (component + _R) / (2 * _R)  # ROT-4, in binary64 (ROT-9)
    if fraction > 1:
        return 1023
    if not fraction > 0:  # NaN too (ROT-8)
        return 0
    return math.floor(fraction * 1023 + 0.5)


def pack(quaternion: Quaternion) -> int:
    components = _normalise(_FOUR_FLOATS.unpack(_FOUR_WORDS.pack(*quaternion)))  # ROT-1
    selector = 0
    for index in (1, 2, 3):
        if abs(components[index]) > abs(components[selector]):  # ROT-2, ROT-6
            selector = index
    if components.pop(selector) < 0:  # ROT-3
        components = [-component for component in components]
    a, b, c = map(_quantise, components)
    return selector | a << 2 | b << 12 | c << 22  # ROT-5


def unpack(word: int) -> Quaternion:
    components = [_COMPONENT_OF_LEVEL[word >> shift & 1023] for shift in (2, 12, 22)]
    remainder = max(0.0, _f32(1 - _sum_of_squares(components)))  # ROT-12
    components.insert(word & 3, _f32(math.sqrt(remainder)))  # ROT-11
    return _FOUR_WORDS.unpack(_FOUR_FLOATS.pack(*_normalise(components)))  # ROT-13


# Narrowing


def narrow(word: int, width: int) -> int:
    dropped = MAX_WIDTH - width
    a = (word >> 2 & 1023) >> dropped  # NAR-1
    b = (word >> 12 & 1023) >> dropped
    c = (word >> 22 & 1023) >> dropped
    return word & 3 | a << 2 | b << (2 + width) | c << (2 + 2 * width)  # NAR-2


def widen(lane: int, width: int) -> int:
    dropped = MAX_WIDTH - width
    middle = (1 << dropped) >> 1  # NAR-3; zero at width 10 (NAR-5)
    mask = (1 << width) - 1  # NAR-4
    a = (lane >> 2 & mask) << dropped | middle
    b = (lane >> (2 + width) & mask) << dropped | middle
    c = (lane >> (2 + 2 * width) & mask) << dropped | middle
    return lane & 3 | a << 2 | b << 12 | c << 22


# Record


def record_from_pose(table: Table, pose: Pose) -> Record:
    return (pose.count, *map(narrow, pose.packed, table.widths))  # REC-2, REC-3


def pose_from_record(table: Table, record: Record) -> Pose:
    packed = tuple(map(widen, record[1:], table.widths))  # REC-4
    return Pose(min(record[0], SLOTS), packed)  # REC-5


def write_record(table: Table, record: Record) -> BitWriter:
    writer = BitWriter()
    for lane, bits in zip(record, table.lanes):
        writer.write(lane, bits)
    return writer


def read_record(table: Table, reader: BitReader) -> Record:
    return tuple(map(reader.read, table.lanes))  # REC-6


# Delta


def write_delta(table: Table, baseline: Record, current: Record) -> BitWriter:
    writer = BitWriter()
    for old, new, bits in zip(baseline, current, table.lanes):  # DEL-1
        writer.write(new != old, 1)
        if new != old:
            writer.write(new, bits)
    return writer


def read_delta(table: Table, baseline: Record, reader: BitReader) -> Record:
    return tuple(  # DEL-2
        reader.read(bits) if reader.read(1) else old for old, bits in zip(baseline, table.lanes)
    )


# Identity

_BARE_NAME = "Vixen.Net.Animation.NetworkBones"


def type_name(table: Table) -> str:
    if all(width == MAX_WIDTH for width in table.widths):  # IDN-1
        return _BARE_NAME
    suffix = "".join(f"{width:X}" for width in table.widths)  # IDN-2
    return f"{_BARE_NAME}[{suffix}]"


def _fnv1a(units: Iterable[int]) -> int:
    digest = 2166136261
    for unit in units:
        digest = (digest ^ unit) * 16777619 & WORD_MASK
    return digest


def type_id(name: str) -> int:
    units = struct.iter_unpack("<H", name.encode("utf-16-le"))  # IDN-4
    return _fnv1a(unit for unit, in units) or 1  # IDN-3, IDN-5


def registry(names: Iterable[str]) -> list[int]:
    """The ids of the named types, in wire order."""
    type_ids = sorted(map(type_id, names))  # IDN-6
    if len(set(type_ids)) < len(type_ids):  # IDN-7
        raise Refused("two types have the same TypeId")
    return type_ids


def manifest_hash(type_ids: Sequence[int]) -> int:
    return _fnv1a(struct.pack(f"<{len(type_ids)}I", *type_ids))  # IDN-8, IDN-9
