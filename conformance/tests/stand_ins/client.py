"""A game client that joins a server on loopback and acknowledges its snapshots."""

import argparse
import os
import struct
import sys
import time

import link
import peer
from receiver import Receiver
from wire import Refused, blob

FAULTS = {
    "NET-1-once": "never repeats its request or its response",
    "NET-1-cookie": "copies the cookie with its bytes reversed",
    "NET-3-arrival": "joins fragments in the order of their arrival",
    "NET-3-unjoined": "takes each fragment for a whole message",
    "NET-4-once": "never sends a datagram again",
    "NET-4-unreceipted": "sends no receipts",
    "NET-4-repeat": "drops a repeat without a receipt",
    "NET-5-unanswered": "answers no ping",
    "NET-5-swapped": "swaps the number and the tick in a pong",
    "NET-6-uncaught": "crashes on any snapshot that it must refuse",
    "NET-6-index": "crashes on a wire index outside the registry",
    "NET-7-token": "sends 32 zero bytes for no token",
    "RCV-2-never": "finds no snapshot stale",
    "RCV-2-equal": "applies a snapshot that has the last applied tick",
    "RCV-3-unsigned": "compares ticks without wrapping",
    "RCV-3-half": "takes a tick exactly 2^31 away for a later one",
    "RCV-4-history": "keeps the history of a removed entity",
    "RCV-4-unknown": "refuses the removal of an unknown entity",
    "RCV-7-short": "keeps 15 records",
    "RCV-7-long": "keeps 32 records",
    "RCV-7-repeats": "leaves repeats out of the history",
    "RCV-9-zeros": "reads zeros past the end of a snapshot",
    "RCV-9-varint": "does not check the fifth group of a varint",
    "RCV-10-stop": "takes an unknown wire index for the end of the snapshot",
    "RCV-10-modulo": "wraps a wire index into the registry",
    "RCV-11-newest": "uses the newest record for a missing baseline",
    "RCV-11-zeros": "uses zeros for a missing baseline",
    "RCV-12-acknowledged": "acknowledges the tick of a refused snapshot",
    "RCV-12-early": "stores the last applied tick before it reads the rest",
    "NET-12-narrow": "hashes the registry's table, but reads its first widest slot one narrower",
    "silent": "never sends anything",
    "flood": "sends keep-alives as fast as it can for 5 s after its welcome",
}


class Closed(Exception):
    """The connection is over, for the reason given."""


class Client:
    def __init__(self, options):
        self.options, self.faults = options, options.fault
        self.socket = link.Socket(0, options)
        self.server = (link.HOST, options.port)
        self.salt = os.urandom(4)
        self.receiver = Receiver(options.types, self.faults)
        self.session = self.owed = None
        self.tick = 0
        self.lost_ticks = set()
        self.late_copies = []  # (when it is due, snapshot)
        self.started = time.monotonic()
        self.offer(link.REQUEST)

    def offer(self, kind, cookie=b""):
        self.opening = (bytes([kind]) + self.salt + cookie).ljust(64, b"\0")
        self.offered = time.monotonic()
        self.socket.send(self.opening, self.server)

    def frame(self):
        self.tick += 1
        while self.late_copies and self.late_copies[0][0] <= time.monotonic():
            self.take(self.late_copies.pop(0)[1])
        for data, address in self.socket.receive():
            if address != self.server:
                continue
            if not self.session:
                self.open(data)
            elif data[0] == link.DISCONNECT and len(data) >= 6:
                raise Closed(f"disconnected, reason {data[5]}")
            else:
                for message in self.session.messages(data, self.tick):
                    self.handle(message)
        if self.session:
            self.acknowledge()
            if not self.session.upkeep(self.tick):
                self.leave(4, "timed out")
        elif time.monotonic() - self.started >= 5:
            raise Closed("no answer")
        elif time.monotonic() - self.offered >= 0.25 and "NET-1-once" not in self.faults:
            self.offer(self.opening[0], self.opening[5:9])

    def open(self, data):
        if data[1:5] != self.salt:
            return
        if data[0] == link.DENY and len(data) >= 6:
            raise Closed(f"denied, reason {data[5]}")
        if data[0] == link.CHALLENGE and len(data) >= 9 and self.opening[0] == link.REQUEST:
            cookie = data[5:9]
            self.offer(link.RESPONSE, cookie[::-1] if "NET-1-cookie" in self.faults else cookie)
        elif data[0] == link.ACCEPT and len(data) >= 9 and self.opening[0] == link.RESPONSE:
            connection = link.OPENING.unpack_from(data)[2]
            self.session = peer.Session(self.socket, self.server, connection, self.faults)
            token = bytes(32 if "NET-7-token" in self.faults else 0)
            head = struct.pack("<BBQ", peer.JOIN, peer.PROTOCOL, self.options.content_hash)
            self.session.send(0, head + blob(b"") + blob(token))

    def handle(self, message):
        if message[0] == peer.WELCOME and not self.session.welcomed:
            self.session.begin()
        elif message[0] == peer.REJECT and len(message) >= 2:
            self.leave(2, f"rejected, reason {message[1]}")
        elif message.startswith(peer.SNAPSHOT):
            if self.session.welcomed and not self.loses(message[2:6]):
                self.take(message[2:])
                if self.options.late_copy and message[5:6] == b"\0":
                    due = time.monotonic() + self.options.late_copy
                    self.late_copies.append((due, message[2:]))

    def loses(self, tick):
        index, records, ticks = self.options.burst
        held = sum(len(each.get(index, [])) for each in self.receiver.histories.values())
        if held >= records and len(self.lost_ticks) < ticks:
            self.lost_ticks.add(tick)
        return tick in self.lost_ticks

    def take(self, snapshot):
        try:
            if self.receiver.receive(snapshot) or self.options.acknowledge != "applied":
                self.owed = self.receiver.applied
        except Refused:
            if "NET-6-uncaught" in self.faults:
                raise
            if "RCV-12-acknowledged" in self.faults and len(snapshot) >= 4:
                self.owed = int.from_bytes(snapshot[:4], "little")
        if self.options.acknowledge != "frame":
            self.acknowledge()

    def acknowledge(self):
        if self.owed is None:
            return
        if self.options.acknowledge == "other":
            self.session.send(3, bytes([peer.PAYLOAD, 0]) + b"got %d" % self.owed)
        else:
            self.session.send(3, peer.ACKNOWLEDGEMENT + struct.pack("<I", self.owed))
        self.owed = None

    def leave(self, reason, why):
        if self.session:
            self.session.post(link.DISCONNECT, bytes([reason]))
        raise Closed(why)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", metavar="SUFFIX", help="use this table, not the registry's")
    parser.add_argument("--acknowledge", choices=["sample", "applied", "frame", "other"],
                        default="sample")
    parser.add_argument("--burst", type=int, nargs=3, metavar=("INDEX", "RECORDS", "TICKS"),
                        default=[0, 0, 0],
                        help="lose so many ticks, once it holds so many records of a wire index")
    parser.add_argument("--late-copy", type=float, metavar="SECONDS",
                        help="get each snapshot with a tick below 2^24 again, so much later")
    client = Client(peer.parse_options(parser, FAULTS))
    try:
        for _ in peer.frames(lambda: [client.session] if client.session else []):
            client.frame()
        client.leave(2, "time is up")
    except Closed as why:
        print(why, file=sys.stderr)
    time.sleep(0.08)  # A lossy socket may still hold the last datagrams.
    client.socket.flush()


if __name__ == "__main__":
    main()
