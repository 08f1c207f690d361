"""Six entities that move, rest and jump. Twice a second the oldest goes and a new one comes."""

import random

from wire import BONES, SPAWN


class World:
    def __init__(self, types, seed):
        self.types = types
        self.random = random.Random(seed)
        self.steps = 0
        self.records = {}  # (entity, wire index): record
        self.step()

    def step(self):
        self.steps += 1
        # Numbers are never used again, so no live entity is owed a removal.
        self.newest = self.steps // 15 + 6
        self.records = {
            (entity, index): self.move(kind, self.records.get((entity, index)),
                                       self.steps - 15 * (entity - 6))
            for entity in range(self.newest - 5, self.newest + 1)
            for index, kind in enumerate(self.types)
        }

    def move(self, kind, record, age):
        fixed = (24,) if kind.name.startswith(BONES) else ()  # A pose's count.
        lanes = kind.lanes[len(fixed):]
        if record is None:
            return fixed + tuple(self.random.getrandbits(lane.width) for lane in lanes)
        if kind.name == SPAWN or 30 <= age < 55:  # The rest outlasts a baseline's reach.
            return record
        jump = age % 20 == 0  # Every lane changes, so that a delta is longer than the record.
        values = list(record[len(fixed):])
        for i in self.random.sample(range(len(lanes)), len(lanes) if jump else len(lanes) // 4 + 1):
            span = 1 << lanes[i].width
            if lanes[i].sized and not jump:
                change = self.random.choice([-300, -40, -3, -1, 1, 3, 40, 300])
            else:
                change = self.random.randrange(1, span)
            values[i] = (values[i] + change) % span
        return fixed + tuple(values)
