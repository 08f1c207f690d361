"""A game server on loopback that sends a small moving world to up to eight players."""

import argparse
import hashlib
import itertools
import math
import os
import struct
import time
from collections import Counter

import link
import peer
from sender import Sender
from wire import WORD, Reader, Refused, Writer, blob
from world import World

FAULTS = {
    "NET-1-repeat": "ignores a response from a port that is already connected",
    "NET-1-cookie": "gives a repeated request a new cookie",
    "NET-1-salt": "leaves the salt of an accept at 0",
    "NET-2-short": "answers a request shorter than 64 bytes",
    "NET-2-cookie": "takes any cookie",
    "NET-2-port": "takes a cookie that it gave to another port",
    "NET-3-oversize": "forgets the header, and puts 1,200 bytes of data in a fragment",
    "NET-3-arrival": "joins fragments in the order of their arrival",
    "NET-4-once": "never sends a datagram again",
    "NET-4-unreceipted": "sends no receipts",
    "NET-4-repeat": "drops a repeat without a receipt",
    "NET-5-unanswered": "answers no ping",
    "NET-5-swapped": "swaps the number and the tick in a pong",
    "NET-6-short": "crashes on an acknowledgement that is cut short",
    "NET-6-unsent": "crashes on the acknowledgement of a tick that it never sent",
    "NET-8-unwelcomed": "seats a player without sending the welcome",
    "NET-8-full": "rejects a right join as if no seat were free",
    "NET-8-protocol": "does not compare the protocol",
    "NET-9-low": "ignores the low half of the content hash",
    "NET-9-high": "ignores the high half of the content hash",
    "NET-9-reason": "gives reason 1 for another content hash",
    "NET-10-early": "sends snapshots from the accept on",
    "NET-10-unchecked": "sends the first snapshot before it checks the join",
    "NET-13-slow": "has a slow frame each second, and runs the steps it owes under one tick",
    "NET-14-return": "keeps the baselines of an entity that is out of view for a tick each second",
    "SND-1-padding": "pads a snapshot with ones",
    "SND-1-end": "leaves out the final 0 bit",
    "SND-1-budget": "fills up to 1,400 bytes",
    "SND-2-rest": "gives the first record after a rest the capture tick of the one before",
    "SND-2-pending": "keeps the capture tick when an unacknowledged record changes",
    "SND-3-unacknowledged": "takes deltas against the last record sent",
    "SND-3-reach": "lets a distance above 16 wrap in its four bits",
    "SND-4-always": "sends a delta even if it is no shorter than the record",
    "SND-5-whole": "never sends a delta",
    "SND-5-plain": "sends no delta for a type whose lanes are all plain",
    "SND-6-once": "lists a removal only once",
    "SND-6-timer": "repeats a removal only every fifth tick",
    "two-quiet-seats": "has two seats, and gives one to another content hash with no welcome",
    "first-reject-lost": "loses its first reject, and the disconnect after it",
    "silent": "never sends anything",
    "flood": "sends a player keep-alives as fast as it can for 5 s after the welcome",
}


class Server:
    def __init__(self, options):
        self.options, self.faults = options, options.fault
        self.socket = link.Socket(options.port, options)
        self.world = World(options.types, options.seed)
        self.secret = os.urandom(16)
        self.requests = Counter()
        self.connections, self.players = itertools.count(1), itertools.count(1)
        self.sessions = {}  # address: session
        self.seats = {}  # token: (player, the time until which it is kept)
        self.tick = 1

    def frame(self):
        for data, address in self.socket.receive():
            session = self.sessions.get(address)
            if data[0] in (link.REQUEST, link.RESPONSE):
                self.open(data, address)
            elif session and data[0] == link.DISCONNECT and len(data) >= 6:
                self.close(session)
            elif session:
                for message in session.messages(data, self.tick):
                    self.handle(session, message)
        steps = 3 if "NET-13-slow" in self.faults and self.tick % 30 == 0 else 1
        time.sleep((steps - 1) * peer.FRAME)
        self.tick += steps
        for _ in range(steps):
            self.world.step()
            for session in self.sessions.values():
                if session.welcomed or "NET-10-early" in self.faults:
                    self.send_snapshot(session)
        for session in list(self.sessions.values()):
            if not session.welcomed and time.monotonic() - session.opened >= 10:
                self.reject(session, 5)
            elif not session.upkeep(self.tick):
                self.close(session, 4)

    def send_snapshot(self, session):
        records = self.world.records
        if "NET-14-return" in self.faults and self.tick % 30 == 7:
            records = {key: records[key] for key in records if key[0] != self.world.newest}
        session.send(2, peer.SNAPSHOT + session.sender.snapshot(self.tick, records))

    def cookie(self, salt, address):
        port = 0 if "NET-2-port" in self.faults else address[1]
        text = repr((salt, address[0], port, self.requests[address])).encode()
        return int.from_bytes(hashlib.blake2s(text, key=self.secret).digest()[:4], "little")

    def open(self, data, address):
        salt, cookie = (int.from_bytes(data[at:at + 4], "little") for at in (1, 5))
        if data[0] == link.REQUEST and len(data) >= (5 if "NET-2-short" in self.faults else 64):
            if "NET-1-cookie" in self.faults:
                self.requests[address] += 1
            cookie = self.cookie(salt, address)
            self.socket.send(link.OPENING.pack(link.CHALLENGE, salt, cookie), address)
        elif data[0] == link.RESPONSE and len(data) >= 9:
            if cookie == self.cookie(salt, address) or "NET-2-cookie" in self.faults:
                self.accept(0 if "NET-1-salt" in self.faults else salt, address)

    def accept(self, salt, address):
        session = self.sessions.get(address)
        if session and "NET-1-repeat" in self.faults:
            return
        if not session and len(self.sessions) >= 64:
            self.socket.send(struct.pack("<BIB", link.DENY, salt, 1), address)
            return
        if not session:
            session = peer.Session(self.socket, address, next(self.connections), self.faults)
            # Baselines end with the connection, so a player who returns is sent everything.
            session.sender = Sender(self.options.types, self.faults)
            self.sessions[address] = session
        self.socket.send(link.OPENING.pack(link.ACCEPT, salt, session.connection), address)

    def handle(self, session, message):
        if message[0] == peer.JOIN and not session.welcomed and session.address in self.sessions:
            if "NET-10-unchecked" in self.faults:
                self.send_snapshot(session)
            self.join(session, Reader(message[1:]))
        elif message.startswith(peer.ACKNOWLEDGEMENT) and session.welcomed:
            if len(message) >= 7 or "NET-6-short" in self.faults:
                session.sender.acknowledge(struct.unpack_from("<I", message, 3)[0])

    def join(self, session, reader):
        try:
            protocol, content_hash = reader.varint(), reader.field(64)
            credentials, token = reader.blob(), reader.blob()
        except Refused:
            return self.reject(session, 6)
        if len(credentials) > 512 or len(token) > 16:
            return self.reject(session, 6)
        if protocol != peer.PROTOCOL and "NET-8-protocol" not in self.faults:
            return self.reject(session, 1)
        high, low = divmod(content_hash ^ self.options.content_hash, WORD + 1)
        if (high or low) and "two-quiet-seats" in self.faults:
            return self.seat(session, token, welcomes=False)
        if high and "NET-9-high" not in self.faults or low and "NET-9-low" not in self.faults:
            return self.reject(session, 1 if "NET-9-reason" in self.faults else 2)
        self.seat(session, token)

    def seat(self, session, token, welcomes=True):
        self.seats = {key: seat for key, seat in self.seats.items() if seat[1] > time.monotonic()}
        player, until = self.seats.get(token, (None, math.inf))
        if until == math.inf:  # The token is unknown, or its player is still connected.
            seats = 2 if "two-quiet-seats" in self.faults else 8
            if len(self.seats) >= seats or "NET-8-full" in self.faults:
                return self.reject(session, 3)
            player, token = next(self.players), os.urandom(16)
        self.seats[token] = player, math.inf
        session.token = token
        session.begin()
        if welcomes and "NET-8-unwelcomed" not in self.faults:
            head = Writer().field(peer.WELCOME, 8).varint(player).field(self.tick, 32)
            session.send(0, head.bytes() + blob(token) + blob(b""))

    def reject(self, session, reason):
        if "first-reject-lost" in self.faults:
            self.faults.remove("first-reject-lost")
            return self.close(session)
        session.send(0, bytes([peer.REJECT, reason]) + blob(b"rejected"))
        self.close(session, 3)

    def close(self, session, reason=None):
        if reason:
            session.post(link.DISCONNECT, bytes([reason]))
        if session.welcomed:
            self.seats[session.token] = self.seats[session.token][0], time.monotonic() + 30
        del self.sessions[session.address]


def main():
    server = Server(peer.parse_options(argparse.ArgumentParser(description=__doc__), FAULTS))
    for _ in peer.frames(server.sessions.values):
        server.frame()
    for session in list(server.sessions.values()):
        server.close(session, 2)


if __name__ == "__main__":
    main()
