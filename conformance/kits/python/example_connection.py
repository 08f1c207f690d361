"""The selection and snapshot chapters: poses on their way from one rig to another."""

from collections import deque
from typing import Iterable, Mapping, Optional, Sequence

import example_codec as codec
from example_codec import SLOTS, WORD_MASK, BitReader, BitWriter, Pose, Quaternion, Record, Table
from posewire_adapter import Refused

PACKED_IDENTITY = 0x80200803
HISTORY_LENGTH = 16
DISTANCE_BITS = 4
MAX_DISTANCE = 1 << DISTANCE_BITS
BUDGET_BITS = 9600
EMPTY_SNAPSHOT_BITS = 34


# Selection


def capture(rig: Sequence[Quaternion], selection: Sequence[int]) -> Pose:
    packed = [
        codec.pack(rig[joint]) if 0 <= joint < len(rig) else PACKED_IDENTITY  # SEL-1, SEL-3
        for joint in selection[:SLOTS]
    ]
    return Pose(len(packed), packed + [0] * (SLOTS - len(packed)))  # SEL-2, SEL-4


def apply(rig: list[Quaternion], selection: Sequence[int], pose: Pose) -> bool:
    """Put the pose on the rig, and say whether there was a mismatch."""
    for joint, word in zip(selection, pose.packed[:pose.count]):  # SEL-5
        if 0 <= joint < len(rig):  # SEL-6
            rig[joint] = codec.unpack(word)
    return pose.count != len(selection)  # SEL-7


# Snapshot


def pose_wire_index(table: Table, other_names: Iterable[str]) -> int:
    name = codec.type_name(table)
    return codec.registry([name, *other_names]).index(codec.type_id(name))


def is_after(tick: int, other: int) -> bool:
    return 0 < (tick - other) & WORD_MASK < 1 << 31  # RCV-3


# An entity's capture ticks and records, in order of arrival.
_History = tuple[tuple[int, Record], ...]


class Receiver:
    """Applies snapshots, in which poses are the only type that it can read."""

    def __init__(self, table: Table, wire_index: int) -> None:
        self._table = table
        self._wire_index = wire_index
        self._last_tick: Optional[int] = None
        self._histories: dict[int, _History] = {}
        self._poses: dict[int, Pose] = {}

    def poses(self) -> dict[int, Pose]:
        """What the receiver holds, by ascending entity."""
        return {entity: self._poses[entity] for entity in sorted(self._poses)}

    def receive(self, snapshot: bytes) -> bool:
        """Apply the snapshot and return True, or return False if it is stale."""
        reader = BitReader(snapshot)
        tick = reader.read(32)
        if self._last_tick is not None and not is_after(tick, self._last_tick):  # RCV-2
            return False

        # What comes before a refusal takes effect, as RCV-12 allows.
        while reader.read(1):
            entity = reader.read_varint()
            self._histories.pop(entity, None)  # RCV-4
            self._poses.pop(entity, None)
        while reader.read(1):
            entity = reader.read_varint()
            history = self._read_entry(reader, tick, self._histories.get(entity, ()))
            self._histories[entity] = history
            self._poses[entity] = codec.pose_from_record(self._table, history[-1][1])  # RCV-5
        self._last_tick = tick
        return True

    def _read_entry(self, reader: BitReader, tick: int, history: _History) -> _History:
        wire_index = reader.read_varint()
        if wire_index != self._wire_index:  # RCV-10
            raise Refused(f"wire index {wire_index} is not that of poses")
        age = reader.read_varint() if reader.read(1) else 0
        capture_tick = (tick - age) & WORD_MASK  # RCV-6
        if reader.read(1):
            distance = reader.read(DISTANCE_BITS) + 1
            baseline = _find_baseline(history, (capture_tick - distance) & WORD_MASK)
            record = codec.read_delta(self._table, baseline, reader)
        else:
            record = codec.read_record(self._table, reader)
        return (*history, (capture_tick, record))[-HISTORY_LENGTH:]  # RCV-7


def _find_baseline(history: _History, wanted_tick: int) -> Record:
    for capture_tick, record in history:  # RCV-8
        if capture_tick == wanted_tick:
            return record
    raise Refused(f"no baseline captured at tick {wanted_tick}")  # RCV-11


class Sender:
    """Sends each entity's current record on every tick until it is known to have arrived.

    A record is always of the snapshot's own tick, so no entry has an age.
    """

    def __init__(self, table: Table, wire_index: int) -> None:
        self._table = table
        self._wire_index = wire_index
        self._world: Mapping[int, Pose] = {}
        self._records: dict[int, Record] = {}
        # The live entities that have been sent, the longest wait first.
        self._histories: dict[int, _History] = {}
        self._acknowledged: set[int] = set()
        # Oldest first, so a removal that has been listed is in every later snapshot too.
        self._owed: deque[int] = deque()
        self._first_listed: dict[int, int] = {}

    def acknowledge(self, tick: int) -> None:
        """Take in the acknowledgement of a snapshot that was sent."""
        self._acknowledged.add(tick)
        while self._first_listed and not is_after(self._first_listed[self._owed[0]], tick):
            del self._first_listed[self._owed.popleft()]  # SND-6

    def send(self, tick: int, world: Mapping[int, Pose]) -> Optional[bytes]:
        """The snapshot for this tick, or None if there is nothing to send."""
        for entity in sorted(self._histories.keys() - world.keys()):
            del self._histories[entity]
            self._owed.append(entity)
        for entity, pose in self._world.items():
            if world.get(entity) != pose:
                self._records.pop(entity, None)
        self._world = world

        snapshot = BitWriter()
        snapshot.write(tick, 32)
        self._write_removals(snapshot, tick)
        self._write_entries(snapshot, tick)
        return snapshot.to_bytes() if snapshot.bits > EMPTY_SNAPSHOT_BITS else None

    def _write_removals(self, snapshot: BitWriter, tick: int) -> None:
        for entity in self._owed:
            removal = BitWriter()
            removal.write(1, 1)
            removal.write_varint(entity)
            if snapshot.bits + removal.bits + 2 > BUDGET_BITS:  # Two lists are still to end.
                break
            snapshot.append(removal)
            self._first_listed.setdefault(entity, tick)
        snapshot.write(0, 1)

    def _write_entries(self, snapshot: BitWriter, tick: int) -> None:
        # The longest wait goes first, so that a full snapshot starves nobody.
        unsent = [entity for entity in self._world if entity not in self._histories]
        for entity in [*unsent, *self._histories]:
            record = self._record(entity)
            if self._is_delivered(entity, record):  # SND-7, SND-8
                continue
            entry = self._entry(tick, entity, record)
            if snapshot.bits + entry.bits + 1 > BUDGET_BITS:  # SND-1
                break
            snapshot.append(entry)
            older = self._histories.pop(entity, ())
            self._histories[entity] = (*older, (tick, record))[-HISTORY_LENGTH:]
        snapshot.write(0, 1)

    def _record(self, entity: int) -> Record:
        """Kept while the pose stays the same, because narrowing is most of a step's work."""
        if entity not in self._records:
            self._records[entity] = codec.record_from_pose(self._table, self._world[entity])
        return self._records[entity]

    def _is_delivered(self, entity: int, record: Record) -> bool:
        """It was acknowledged, and nothing different was sent after it (SND-9)."""
        for sent_tick, sent in reversed(self._histories.get(entity, ())):
            if sent != record:
                break
            if sent_tick in self._acknowledged:
                return True
        return False

    def _entry(self, tick: int, entity: int, record: Record) -> BitWriter:
        entry = BitWriter()
        entry.write(1, 1)
        entry.write_varint(entity)
        entry.write_varint(self._wire_index)
        entry.write(0, 1)  # No age.
        delta = self._delta(tick, self._histories.get(entity, ()), record)
        entry.write(delta is not None, 1)
        entry.append(codec.write_record(self._table, record) if delta is None else delta)
        return entry

    def _delta(self, tick: int, history: _History, record: Record) -> Optional[BitWriter]:
        """The distance and the delta, or None if the record should go whole."""
        acknowledged = [sent for sent in history if sent[0] in self._acknowledged]  # SND-3
        if not acknowledged:
            return None
        baseline_tick, baseline = acknowledged[-1]
        distance = (tick - baseline_tick) & WORD_MASK
        if not 1 <= distance <= MAX_DISTANCE:
            return None
        delta = codec.write_delta(self._table, baseline, record)
        # "Everything fits" allows for the distance bits only where SND-5 demands the delta.
        cost = delta.bits if distance == 1 else delta.bits + DISTANCE_BITS
        if cost >= self._table.record_bits:  # SND-4
            return None
        body = BitWriter()
        body.write(distance - 1, DISTANCE_BITS)
        body.append(delta)
        return body
