#!/usr/bin/env python3
"""Puts your game's client under test. Fill in each "to do"; README.md has the command.

If its snapshots hold more than poses, serve "mixed_receive" in place of "receive", and check with
--registry. The request then has "types" for "widths" and "names". A step has "records" for "poses":
each with "entity", "wire_index", and the fields from `float_pose` or `float_transform`, or the
"values" of its lanes.
"""

from typing import Mapping, Sequence

from posewire_adapter import Request, Result, float_pose, serve, steps

# For each entity, the rotation of each bone: x, y, z and w.
Poses = Mapping[int, Sequence[Sequence[float]]]


class Client:
    def __init__(self, widths: list[int], names: list[str]) -> None:
        """To do: make a new client. One that is built for one table can ignore the arguments."""

    def receive(self, snapshot: bytes) -> tuple[bool, Poses]:
        """Return whether the snapshot was stale, and every pose that the client then holds.

        To refuse it, raise `posewire_adapter.Refused("why")`. As in a game, more will follow.
        """
        raise NotImplementedError("to do: give the snapshot to your game")


def receive(request: Request) -> Result:
    client = Client(request["widths"], request["names"])

    def feed(snapshot: bytes) -> Result:
        stale, held = client.receive(snapshot)
        poses = [{"entity": entity, **float_pose(held[entity])} for entity in sorted(held)]
        return {"outcome": "stale" if stale else "applied", "poses": poses}

    return steps(request, feed)


if __name__ == "__main__":
    serve("my game", "0.1.0", {"receive": receive})
