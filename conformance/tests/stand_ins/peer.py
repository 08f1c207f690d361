"""What both programs share: the options, the frame loop, pings and the timeout."""

import argparse
import struct
import sys
import time
from pathlib import Path

import wire
from link import KEEP_ALIVE, Link

JOIN, WELCOME, REJECT, PING, PONG, PAYLOAD = range(1, 7)
SNAPSHOT = bytes([PAYLOAD, 1])
ACKNOWLEDGEMENT = bytes([PAYLOAD, 0, 1])
PROTOCOL = 1
FRAME = 1 / 30


def parse_options(parser: argparse.ArgumentParser, faults):
    parser.add_argument("--registry", metavar="FILE", type=Path)
    parser.add_argument("--port", metavar="N", type=int)
    parser.add_argument("--content-hash", metavar="HEX", type=lambda text: int(text, 16))
    parser.add_argument("--loss", metavar="PERCENT", type=float, default=0)
    parser.add_argument("--seed", metavar="N", type=int, default=0)
    parser.add_argument("--fault", metavar="NAME", action="append", choices=faults, default=[])
    parser.add_argument("--list-faults", action="store_true")
    options = parser.parse_args()
    if options.list_faults:
        print("\n".join(faults))
        sys.exit()
    if options.registry is None or options.port is None:
        parser.error("--registry and --port are required")
    try:
        text = options.registry.read_text(encoding="utf-8")
        options.types = wire.parse_registry(text, getattr(options, "table", None))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if options.content_hash is None:
        options.content_hash = wire.manifest_hash(options.types) << 32 | 0x811C9DC5
    return options


def frames(sessions):
    """Yield 30 times a second for a minute. sessions() lists the open ones."""
    deadline = time.monotonic()
    end = deadline + 60
    while time.monotonic() < end:
        yield
        deadline = max(deadline + FRAME, time.monotonic())
        flooding = [each for each in sessions() if each.floods_until > deadline]
        while flooding and time.monotonic() < deadline:
            for session in flooding:
                session.post(KEEP_ALIVE)
        time.sleep(max(0, deadline - time.monotonic()))


class Session(Link):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.opened = self.heard = self.pinged = time.monotonic()
        self.welcomed = False
        self.pings = self.floods_until = 0

    def begin(self):
        self.welcomed = True
        if "flood" in self.faults:
            self.floods_until = time.monotonic() + 5

    def messages(self, datagram, tick):
        """Answer the pings that a datagram delivers, and yield its other messages."""
        for message in filter(None, self.receive(datagram)):
            self.heard = time.monotonic()
            if message[0] != PING:
                yield message
            elif len(message) >= 9 and self.welcomed and "NET-5-unanswered" not in self.faults:
                number = int.from_bytes(message[1:5], "little")
                fields = (tick, number) if "NET-5-swapped" in self.faults else (number, tick)
                self.send(2, struct.pack("<BII", PONG, *fields))

    def upkeep(self, tick):
        """Resend and ping. Return whether the other peer has been heard lately."""
        self.resend()
        now = time.monotonic()
        # Unlike the engine this does not wait for the pong, so one loss cannot end the pings.
        if self.welcomed and now - self.pinged >= 1:
            self.pinged = now
            self.pings += 1
            self.send(2, struct.pack("<BII", PING, self.pings, tick))
        return now - self.heard < 10
