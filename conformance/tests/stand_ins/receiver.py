"""A receiver of mixed snapshots. It keeps what came before the fault in a refused one."""

from wire import BONES, WORD, Reader, Refused, read_change


class Receiver:
    def __init__(self, types, faults):
        self.faults = faults
        self.lanes = [list(each.lanes) for each in types]
        self.applied = None
        self.histories = {}  # entity: {wire index: [(capture tick, record), oldest first]}
        for each, lanes in zip(types, self.lanes):
            if "NET-12-narrow" in faults and each.name.startswith(BONES):
                widest = max(lanes)
                lanes[lanes.index(widest)] = widest._replace(width=widest.width - 3)

    def receive(self, snapshot):
        """Return True if it is applied and False if it is stale, or raise Refused."""
        reader = Reader(snapshot)
        tick = reader.field(32)
        if self.applied is not None and not self.is_fresh(tick):
            return False
        if "RCV-12-early" in self.faults:
            self.applied = tick
        reader.checks_end = "RCV-9-zeros" not in self.faults
        reader.checks_varints = "RCV-9-varint" not in self.faults
        while reader.field(1):
            self.remove(reader.varint())
        while reader.field(1):
            entity, index = reader.varint(), reader.varint()
            if "RCV-10-modulo" in self.faults:
                index %= len(self.lanes)
            if index >= len(self.lanes) and "RCV-10-stop" in self.faults:
                break
            if index >= len(self.lanes) and "NET-6-index" not in self.faults:
                raise Refused("unknown wire index")
            self.read_entry(reader, tick, entity, index)
        self.applied = tick
        return True

    def is_fresh(self, tick):
        if "RCV-2-never" in self.faults:
            return True
        if "RCV-3-unsigned" in self.faults:
            return tick > self.applied
        least = 0 if "RCV-2-equal" in self.faults else 1
        most = 2**31 if "RCV-3-half" in self.faults else 2**31 - 1
        return least <= (tick - self.applied) & WORD <= most

    def remove(self, entity):
        if entity not in self.histories and "RCV-4-unknown" in self.faults:
            raise Refused("unknown entity")
        if "RCV-4-history" not in self.faults:
            self.histories.pop(entity, None)

    def read_entry(self, reader, tick, entity, index):
        lanes = self.lanes[index]
        history = self.histories.get(entity, {}).get(index, [])
        captured = (tick - (reader.varint() if reader.field(1) else 0)) & WORD
        if reader.field(1):
            baseline = self.baseline(history, (captured - reader.field(4) - 1) & WORD, lanes)
            record = tuple(read_change(reader, lane, old) for lane, old in zip(lanes, baseline))
        else:
            record = tuple(reader.field(lane.width) for lane in lanes)
        if "RCV-7-repeats" not in self.faults or captured not in dict(history):
            history = history + [(captured, record)]
        depth = 15 if "RCV-7-short" in self.faults else 32 if "RCV-7-long" in self.faults else 16
        self.histories.setdefault(entity, {})[index] = history[-depth:]

    def baseline(self, history, wanted, lanes):
        for captured, record in history:
            if captured == wanted:
                return record
        if history and "RCV-11-newest" in self.faults:
            return history[-1][1]
        if "RCV-11-zeros" in self.faults:
            return (0,) * len(lanes)
        raise Refused("no baseline")
