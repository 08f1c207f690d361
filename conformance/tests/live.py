"""Runs `posewire live` against the stand-ins, which were written from spec/ alone.

usage: live.py POSEWIRE [--all]

Without --all it takes the first wrong peer for each rule, and one seed of loss.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAM = sys.argv[1]
EVERYTHING = "--all" in sys.argv
HERE = Path(__file__).parent
REGISTRY = ["--registry", HERE / "data/traffic/reconnect.registry.txt"]
HASH = "2d00814f811c9dc5"
LISTED = "AAAA88886666666666666666"
NOT_PROBED = {
    "server NET-8-full": "it may really be full, so that is an error and no failure",
    "server NET-3-arrival": "a message in fragments is known to be safe only as a snapshot",
    "server NET-6-short": "what the engine does with such an acknowledgement is not known",
}


def stand_in(role, *options):
    return [sys.executable, "-B", HERE / f"stand_ins/{role}.py", *REGISTRY, *options]


def live(role, peer_options, options=(), content_hash=HASH):
    """Gives the exit status, the rules that were broken, and the report."""
    own = ["--content-hash", content_hash, "--budget", "1200"] if role == "server" else []
    ran = subprocess.run([PROGRAM, "live", role, *REGISTRY, *own, *options, "--json", "-", "--",
                          *stand_in(role, "--port", "{port}", *peer_options)],
                         capture_output=True, text=True, timeout=120)
    if "Address already in use" in ran.stderr:  # another trial took the port first
        return live(role, peer_options, options, content_hash)
    report = json.loads(ran.stdout)
    report["text"] = ran.stderr
    return ran.returncode, {each["rule"] for each in report["failures"]}, report


def expect(role, peer_options, status, rules=(), says="", **more):
    got, broken, report = live(role, peer_options, **more)
    assert (got, broken) == (status, set(rules)) and says in report["text"], report["text"]
    return report


def right(role, *options):
    report = expect(role, options, 0, says="The handshake protects this game")
    # Whether a record is sent twice, or an acknowledgement comes in time, is up to chance.
    assert set(report["not_judged"]) <= {"SND-2", "SND-5"}, report["text"]


def wrong(role, fault, *options):
    rule = "-".join(fault.split("-")[:2])
    expect(role, ["--fault", fault, *options], 0 if rule in ("NET-13", "NET-14") else 1, [rule])


def other_table(suffix, says, *options):
    expect("client", ["--table", suffix, "--content-hash", "1234567890abcdef", *options],
           1, ["NET-12"], f"reads poses with the table {says},")


def kinds_sent_by_the_server(pcap):
    packets, at = [], 24
    while at < len(pcap):
        end = at + 16 + int.from_bytes(pcap[at + 8:at + 12], "little")
        packets.append(pcap[at + 36:end])
        at = end
    return {udp[8:9] for udp in packets if udp[:2] == packets[0][2:4]}


def recording_and_known_failures():
    with tempfile.TemporaryDirectory() as folder:
        pcap, known = Path(folder, "run.pcap"), Path(folder, "known.txt")
        fault = ["--fault", "RCV-10-stop"]
        report = expect("client", fault, 1, ["RCV-10"],
                        options=["--record", pcap, "--write-known-failures", known])
        packet = re.search(r"in packet (\d+)", report["text"]).group(1)
        explained = subprocess.run([PROGRAM, "trace", pcap, *REGISTRY, "--packet", packet],
                                   capture_output=True, text=True).stdout
        assert "100000: no such type" in explained, explained
        expect("client", fault, 0, ["RCV-10"], "NO NEW FAILURES",
               options=["--record", pcap, "--known-failures", known])
        sent = kinds_sent_by_the_server(pcap.read_bytes())
        assert sent == {b"\x08", b"\x02", b"\x06", b"\x07"}, f"it may wedge the engine: {sent}"


def trials():
    for role in ("client", "server"):
        yield right, role
        for seed in range(1, 11 if EVERYTHING else 2):
            yield right, role, "--loss", "10", "--seed", str(seed)
        faults = subprocess.check_output(stand_in(role, "--list-faults"), text=True).split()
        by_rule = {}
        for fault in faults:
            if fault[:3].isupper() and f"{role} {fault}" not in NOT_PROBED:
                by_rule.setdefault(fault if EVERYTHING else tuple(fault.split("-")[:2]), fault)
        for fault in by_rule.values():
            yield wrong, role, fault
            if EVERYTHING and fault.startswith(("RCV", "NET-12")):
                for way in ("applied", "frame"):
                    yield wrong, role, fault, "--loss", "10", "--acknowledge", way
        yield expect, role, ["--fault", "flood"], 1, [], "INCOMPLETE: the game floods"
        yield lambda role=role: expect(role, ["--fault", "silent"], 2, says="within 2 s",
                                       options=["--start-timeout", "2"]),
    for way in ("applied", "frame"):
        for seed in range(1, 6 if EVERYTHING else 2):
            yield right, "client", "--acknowledge", way, "--loss", "10", "--seed", str(seed)
    yield right, "client", "--late-copy", "0.12"  # an old tick is new again after a wrap
    yield expect, "client", ["--acknowledge", "other"], 0, [], "does not acknowledge each snapshot"
    yield expect, "client", ["--content-hash", "0"], 1, ["NET-11"], "does not protect this game"
    yield expect, "client", ["--content-hash", "1234567890abcdef"], 0, [], "cannot be told"
    yield expect, "client", ["--table", LISTED[:-1] + "5"], 1, ["NET-11", "NET-12"], "23 has 5 bits"
    yield other_table, "A" * 24, "full"
    # This table moves the poses from wire index 2 to 4.
    moved = other_table, "456789A" * 3 + "456", "4,5,6,7,8,9,10," * 3 + "4,5,6"
    yield *moved, "--loss", "10"
    yield *moved, "--loss", "10", "--acknowledge", "frame"
    yield *moved, "--burst", "2", "2", "5"  # the type that is now at 2 looks like a pose
    yield *moved, "--burst", "4", "1", "5"  # the poses look like no pose
    yield wrong, "client", "RCV-2-equal", "--acknowledge", "frame"  # not blamed on its history
    yield lambda: expect("server", ["--content-hash", "0"], 1, ["NET-11"], content_hash="0"),
    yield wrong, "server", "NET-10-unchecked", "--fault", "first-reject-lost"
    yield expect, "server", ["--fault", "two-quiet-seats"], 1, ["NET-9", "NET-10"]
    yield expect, "server", ["--fault", "NET-8-full"], 2, [], "keeps a seat for 30 s"
    yield lambda: expect("server", [], 1, ["NET-8"], "are --content-hash", content_hash="5"),
    yield recording_and_known_failures,


def outcome(trial):
    started = time.monotonic()
    try:
        trial[0](*trial[1:])
        problem = ""
    except AssertionError as error:
        problem = f"\n{error}"
    print(f"{'FAIL' if problem else 'ok'} {time.monotonic() - started:4.1f} s",
          trial[0].__name__, *trial[1:], problem, flush=True)
    return not problem


if __name__ == "__main__":
    # Most of their time is spent waiting.
    with ThreadPoolExecutor(12) as pool:
        sys.exit(0 if all(list(pool.map(outcome, trials()))) else 1)
