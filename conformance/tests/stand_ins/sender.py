"""A sender of mixed snapshots to one client. Its ticks start low and never reach the wrap."""

from collections import defaultdict, deque, namedtuple

from wire import WORD, Writer, write_delta, write_record

Copy = namedtuple("Copy", "tick captured record")


class Sender:
    def __init__(self, types, faults):
        self.types, self.faults = types, faults
        self.budget = 8 * (1400 if "SND-1-budget" in faults else 1200)
        self.sent = defaultdict(lambda: deque(maxlen=16))  # (entity, wire index): copies
        self.listed = {}  # tick: the removals in its snapshot
        self.acknowledged = set()
        self.owed = {}  # entity: the tick at which it went
        self.settled = set()  # Entities whose removal is acknowledged.

    def acknowledge(self, tick):
        if tick in self.listed or "NET-6-unsent" in self.faults:
            self.settled.update(self.listed[tick])
            self.acknowledged.add(tick)

    def forget_settled(self):
        for entity in self.settled & set(self.owed):
            del self.owed[entity]
            for index in range(len(self.types)):
                self.sent.pop((entity, index), None)
        self.settled.clear()

    def snapshot(self, tick, records):
        # The fault forgets a step late, so that it shows even with prompt acknowledgements.
        if "NET-14-return" not in self.faults:
            self.forget_settled()
        removals = self.removals(tick, records)
        entries = self.entries(tick, records, self.budget - 34 - removals.bits)
        self.forget_settled()
        # Only the last 14 bytes of the budget need two fragments, and a small world never gets
        # there. Removals that are not owed are allowed, and fill it to within 41 bits.
        if tick % 45 == 0:
            for i in range((self.budget - 34 - removals.bits - entries.bits) // 41):
                removals.field(1, 1).varint(WORD - i)
        out = Writer().field(tick, 32).extend(removals).field(0, 1).extend(entries)
        if "SND-1-end" not in self.faults:
            out.field(0, 1)
        if "SND-1-padding" in self.faults:
            out.field(0xFF, -out.bits % 8)
        return out.bytes()

    def removals(self, tick, records):
        for (entity, index), copies in self.sent.items():
            if copies and (entity, index) not in records:
                self.owed.setdefault(entity, tick)
        out = Writer()
        self.listed[tick] = []
        for entity, went in self.owed.items():
            if "SND-6-once" in self.faults and tick != went:
                continue
            if "SND-6-timer" in self.faults and (tick - went) % 5:
                continue
            out.field(1, 1).varint(entity)
            self.listed[tick].append(entity)
        return out

    def entries(self, tick, records, room):
        out = Writer()
        # The longest wait goes first, so that nothing starves.
        for key in sorted(records, key=lambda k: self.sent[k][-1].tick if self.sent[k] else 0):
            copies, record = self.sent[key], records[key]
            captured = self.capture_tick(tick, copies, record)
            arrived = [copy for copy in copies if copy.tick in self.acknowledged]
            if any((copy.captured, copy.record) == (captured, record) for copy in arrived):
                continue
            entry = Writer().field(1, 1).varint(key[0]).varint(key[1]).field(captured != tick, 1)
            if captured != tick:
                entry.varint(tick - captured)
            baselines = copies if "SND-3-unacknowledged" in self.faults else arrived
            entry.extend(self.body(self.types[key[1]].lanes, baselines, captured, record))
            if out.bits + entry.bits <= room:
                out.extend(entry)
                copies.append(Copy(tick, captured, record))
        return out

    def capture_tick(self, tick, copies, record):
        if not copies:
            return tick
        last = copies[-1]
        if "SND-2-rest" in self.faults and tick - last.tick > 16:
            return last.captured
        if "SND-2-pending" in self.faults and not any(
                copy.captured == last.captured and copy.tick in self.acknowledged
                for copy in copies):
            return last.captured
        return last.captured if last.record == record else tick

    def body(self, lanes, baselines, captured, record):
        whole = write_record(lanes, record)
        reach = WORD if "SND-3-reach" in self.faults else 16
        usable = [copy for copy in baselines if 1 <= captured - copy.captured <= reach]
        plain = "SND-5-plain" in self.faults and not any(lane.sized for lane in lanes)
        if usable and not plain and "SND-5-whole" not in self.faults:
            delta = write_delta(lanes, usable[-1].record, record)
            if delta.bits < whole.bits or "SND-4-always" in self.faults:
                distance = captured - usable[-1].captured
                return Writer().field(1, 1).field(distance - 1, 4).extend(delta)
        return Writer().field(0, 1).extend(whole)
