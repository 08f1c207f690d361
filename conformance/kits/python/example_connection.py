"""The selection and snapshot chapters: poses on their way from one rig to another."""

from collections import deque
from dataclasses import dataclass
from typing import Iterable, Mapping, Optional, Sequence

import example_codec as codec
from example_codec import SLOTS, WORD_MASK, BitReader, BitWriter, Pose, Quaternion, Record, Table
from posewire_adapter import Refused

PACKED_IDENTITY = 0x80200803
HISTORY_LENGTH = 16
DISTANCE_BITS = 4
MAX_DISTANCE = 1 << DISTANCE_BITS
BUDGET_BITS = 9600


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

    def poses(self) -> dict[int, Pose]:
        """What the receiver holds, by ascending entity."""
        return {
            entity: codec.pose_from_record(self._table, history[-1][1])  # RCV-5
            for entity, history in sorted(self._histories.items())
        }

    def receive(self, snapshot: bytes) -> bool:
        """Apply the snapshot and return True, or return False if it is stale."""
        reader = BitReader(snapshot)
        tick = reader.read(32)
        if self._last_tick is not None and not is_after(tick, self._last_tick):  # RCV-2
            return False

        histories = dict(self._histories)  # A copy, so that a refusal changes nothing.
        while reader.read(1):
            histories.pop(reader.read_varint(), None)  # RCV-4
        while reader.read(1):
            entity = reader.read_varint()
            histories[entity] = self._read_entry(reader, tick, histories.get(entity, ()))
        self._histories = histories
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


@dataclass
class _SentRecord:
    tick: int
    record: Record
    acknowledged: bool = False


class _SentEntity:
    """What a sender knows of the receiver's copy of one entity."""

    def __init__(self) -> None:
        self._history: deque[_SentRecord] = deque(maxlen=HISTORY_LENGTH)
        # Only these ticks vouch for the latest record: nothing different followed them (SND-9).
        self._ticks_of_latest: set[int] = set()
        self._latest_delivered = False

    def note_sent(self, tick: int, record: Record) -> None:
        if not self._is_latest(record):
            self._ticks_of_latest.clear()
            self._latest_delivered = False
        self._ticks_of_latest.add(tick)
        self._history.append(_SentRecord(tick, record))

    def acknowledge(self, tick: int) -> None:
        if tick in self._ticks_of_latest:
            self._latest_delivered = True
        for sent in self._history:
            if sent.tick == tick:
                sent.acknowledged = True

    def is_delivered(self, record: Record) -> bool:
        return self._latest_delivered and self._is_latest(record)

    def baseline(self) -> Optional[_SentRecord]:
        return next((sent for sent in reversed(self._history) if sent.acknowledged), None)  # SND-3

    def ticks_since_sent(self, tick: int) -> int:
        return (tick - self._history[-1].tick) & WORD_MASK if self._history else WORD_MASK

    def was_sent(self) -> bool:
        return bool(self._history)

    def _is_latest(self, record: Record) -> bool:
        return self.was_sent() and self._history[-1].record == record


class Sender:
    """Sends each entity's current record on every tick until it is known to have arrived.

    A record is always of the snapshot's own tick, so no entry has an age.
    """

    def __init__(self, table: Table, wire_index: int) -> None:
        self._table = table
        self._wire_index = wire_index
        self._entities: dict[int, _SentEntity] = {}
        # For each removal that is owed, the ticks that listed it.
        self._removals: dict[int, set[int]] = {}

    def acknowledge(self, tick: int) -> None:
        """Take in an acknowledgement. One for a tick without a snapshot has no effect."""
        for sent in self._entities.values():
            sent.acknowledge(tick)
        self._removals = {  # SND-6
            entity: ticks for entity, ticks in self._removals.items() if tick not in ticks
        }

    def send(self, tick: int, world: Mapping[int, Pose]) -> Optional[bytes]:
        """The snapshot for this tick, or None if there is nothing to send."""
        self._track(world)
        snapshot = BitWriter()
        snapshot.write(tick, 32)
        has_removals = self._write_removals(snapshot, tick)
        has_entries = self._write_entries(snapshot, tick, world)
        return snapshot.to_bytes() if has_removals or has_entries else None

    def _track(self, world: Mapping[int, Pose]) -> None:
        for entity in sorted(self._entities.keys() - world.keys()):
            if self._entities.pop(entity).was_sent():
                self._removals[entity] = set()
        for entity in world.keys() - self._entities.keys():
            self._entities[entity] = _SentEntity()

    def _write_removals(self, snapshot: BitWriter, tick: int) -> bool:
        start = snapshot.bits
        for entity, ticks in self._removals.items():
            removal = BitWriter()
            removal.write(1, 1)
            removal.write_varint(entity)
            if snapshot.bits + removal.bits + 2 <= BUDGET_BITS:  # Two lists are still to end.
                snapshot.append(removal)
                ticks.add(tick)
        wrote_any = snapshot.bits > start
        snapshot.write(0, 1)
        return wrote_any

    def _write_entries(self, snapshot: BitWriter, tick: int, world: Mapping[int, Pose]) -> bool:
        start = snapshot.bits
        # The longest wait goes first, so that a full snapshot starves nobody.
        queue = sorted(world, key=lambda entity: -self._entities[entity].ticks_since_sent(tick))
        for entity in queue:
            sent = self._entities[entity]
            record = codec.record_from_pose(self._table, world[entity])
            if sent.is_delivered(record):  # SND-7, SND-8
                continue
            entry = self._entry(tick, entity, record)
            if snapshot.bits + entry.bits + 1 <= BUDGET_BITS:  # SND-1
                snapshot.append(entry)
                sent.note_sent(tick, record)
        wrote_any = snapshot.bits > start
        snapshot.write(0, 1)
        return wrote_any

    def _entry(self, tick: int, entity: int, record: Record) -> BitWriter:
        entry = BitWriter()
        entry.write(1, 1)
        entry.write_varint(entity)
        entry.write_varint(self._wire_index)
        entry.write(0, 1)  # No age.
        delta = self._delta(tick, self._entities[entity].baseline(), record)
        entry.write(delta is not None, 1)
        entry.append(codec.write_record(self._table, record) if delta is None else delta)
        return entry

    def _delta(
        self, tick: int, baseline: Optional[_SentRecord], record: Record
    ) -> Optional[BitWriter]:
        """The distance and the delta, or None if the record should go whole."""
        if baseline is None:
            return None
        distance = (tick - baseline.tick) & WORD_MASK
        if not 1 <= distance <= MAX_DISTANCE:
            return None
        delta = codec.write_delta(self._table, baseline.record, record)
        # "Everything fits" allows for the distance bits only where SND-5 demands the delta.
        cost = delta.bits if distance == 1 else delta.bits + DISTANCE_BITS
        if cost >= self._table.record_bits:  # SND-4
            return None
        body = BitWriter()
        body.write(distance - 1, DISTANCE_BITS)
        body.append(delta)
        return body
