"""Datagrams: a lossy loopback socket, and the four channels of one connection."""

import random
import socket
import struct
import time

HOST = "127.0.0.1"
REQUEST, ACCEPT, DENY, DISCONNECT, KEEP_ALIVE, MESSAGE, RECEIPT, CHALLENGE, RESPONSE = range(1, 10)
OPENING = struct.Struct("<BII")
MESSAGE_HEAD = struct.Struct("<BIBHHBB")
RECEIPT_FORM = struct.Struct("<BIBHI")
FRAGMENT = 1188


def ahead(a, b):
    """How far sequence a is past b; negative if it is older."""
    return (a - b + 0x8000) % 0x10000 - 0x8000


class Path:
    """One direction of a network that loses and reorders."""

    def __init__(self, loss, seed):
        self.loss = loss / 100
        self.random = random.Random(seed)
        self.held = []

    def put(self, datagram):
        if self.random.random() >= self.loss:
            late = self.loss and self.random.random() < 0.2
            delay = self.random.uniform(0, 0.08) if late else 0
            self.held.append((time.monotonic() + delay, datagram))

    def take(self):
        now = time.monotonic()
        ready = [datagram for due, datagram in self.held if due <= now]
        self.held = [(due, datagram) for due, datagram in self.held if due > now]
        return ready


class Socket:
    def __init__(self, port, options):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind((HOST, port))
        self.socket.setblocking(False)
        self.inward = Path(options.loss, 2 * options.seed)
        self.outward = Path(100 if "silent" in options.fault else options.loss,
                            2 * options.seed + 1)

    def send(self, data, address):
        self.outward.put((data, address))
        self.flush()

    def flush(self):
        for data, address in self.outward.take():
            try:
                self.socket.sendto(data, address)
            except BlockingIOError:
                pass  # A full buffer is one more way to lose a datagram.

    def receive(self):
        self.flush()
        for _ in range(4096):  # Bounded, so that a flood cannot stall the frame.
            try:
                self.inward.put(self.socket.recvfrom(65536))
            except (BlockingIOError, ConnectionResetError):
                break
        return [(data, address) for data, address in self.inward.take() if data]


class Channel:
    def __init__(self):
        self.sequence = self.number = 0
        self.unreceipted = {}  # sequence: (time sent, datagram)
        self.latest = None
        self.seen = set()  # The latest sequence, and those of the 32 before it that came.
        self.fragments = {}  # (first sequence, count): {index: data}
        self.waiting = {}  # first sequence: (count, message)
        self.turn = None  # The sequence after the last message delivered.

    def is_new(self, sequence):
        new = sequence not in self.seen
        if self.latest is None or ahead(sequence, self.latest) > 0:
            self.latest = sequence
        self.seen = {s for s in self.seen | {sequence} if 0 <= ahead(self.latest, s) <= 32}
        return new

    def receipt_for(self, sequence):
        latest = self.latest if sequence in self.seen else sequence
        return latest, sum(1 << i for i in range(32) if (latest - 1 - i) & 0xFFFF in self.seen)

    def in_order(self, first, count, message):
        self.turn = self.turn or 0
        if ahead(first, self.turn) >= 0:
            self.waiting[first] = count, message
        while self.turn in self.waiting:
            count, message = self.waiting.pop(self.turn)
            self.turn = (self.turn + count) & 0xFFFF
            yield message

    def unless_overtaken(self, first, count, message):
        if self.turn is None or ahead(first, self.turn) >= 0:
            self.turn = (first + count) & 0xFFFF
            yield message


class Link:
    def __init__(self, sock, address, connection, faults):
        self.socket, self.address, self.connection, self.faults = sock, address, connection, faults
        self.channels = [Channel() for _ in range(4)]

    def post(self, kind, rest=b""):
        self.socket.send(struct.pack("<BI", kind, self.connection) + rest, self.address)

    def send(self, number, message):
        channel = self.channels[number]
        size = 1200 if "NET-3-oversize" in self.faults else FRAGMENT
        parts = [message[start:start + size] for start in range(0, len(message), size)]
        for index, part in enumerate(parts):
            datagram = MESSAGE_HEAD.pack(MESSAGE, self.connection, number, channel.sequence,
                                         channel.number, index, len(parts)) + part
            self.socket.send(datagram, self.address)
            if number < 2 and "NET-4-once" not in self.faults:
                channel.unreceipted[channel.sequence] = time.monotonic(), datagram
            channel.sequence = (channel.sequence + 1) & 0xFFFF
        channel.number = (channel.number + 1) & 0xFFFF

    def resend(self):
        now = time.monotonic()
        for channel in self.channels:
            for sequence, (sent, datagram) in channel.unreceipted.items():
                if now - sent >= 0.2:
                    self.socket.send(datagram, self.address)
                    channel.unreceipted[sequence] = now, datagram

    def receive(self, data):
        """Return the messages that a datagram delivers."""
        if len(data) < 12 or data[5] > 3:
            return []
        if data[0] == RECEIPT:
            _, _, number, latest, earlier = RECEIPT_FORM.unpack_from(data)
            for back in range(33):
                if (earlier << 1 | 1) >> back & 1:
                    self.channels[number].unreceipted.pop((latest - back) & 0xFFFF, None)
        return self.receive_fragment(data) if data[0] == MESSAGE else []

    def receive_fragment(self, data):
        _, _, number, sequence, _, index, count = MESSAGE_HEAD.unpack_from(data)
        if not index < count <= 56:
            return []
        channel = self.channels[number]
        new = channel.is_new(sequence)
        withheld = "NET-4-unreceipted" in self.faults or not new and "NET-4-repeat" in self.faults
        if number < 2 and not withheld:
            self.post(RECEIPT, struct.pack("<BHI", number, *channel.receipt_for(sequence)))
        if not new:
            return []
        if "NET-3-unjoined" in self.faults:
            index, count = 0, 1
        first = (sequence - index) & 0xFFFF
        parts = channel.fragments.setdefault((first, count), {})
        parts[index] = data[MESSAGE_HEAD.size:]
        if len(parts) < count:
            return []
        del channel.fragments[first, count]
        order = list(parts) if "NET-3-arrival" in self.faults else sorted(parts)
        message = b"".join(parts[i] for i in order)
        if number == 0:
            return list(channel.in_order(first, count, message))
        return list(channel.unless_overtaken(first, count, message)) if number == 3 else [message]
