"""Compares posewire with a session that the engine recorded.

usage: traffic.py POSEWIRE FOLDER
"""

import gzip
import json
import random
import struct
import tempfile
from pathlib import Path

from compare import DATA, PROGRAM, require, run

TRAFFIC = DATA / "traffic"
CAPTURE = TRAFFIC / "session.pcap"
REGISTRY = ["--registry", TRAFFIC / "session.registry.txt"]
FILE_HEAD, PACKET_HEAD, UP_TO_UDP_PAYLOAD = 24, 16, 42


def packets() -> list[bytes]:
    content, start, found = CAPTURE.read_bytes(), FILE_HEAD, []
    while start < len(content):
        end = start + PACKET_HEAD + struct.unpack_from("<I", content, start + 8)[0]
        found.append(content[start:end])
        start = end
    return found


def check_lanes() -> None:
    recording = [json.loads(line) for line in (TRAFFIC / "lanes.jsonl").read_text().splitlines()]
    report = run(0, "replay", TRAFFIC / "lanes.jsonl")
    require(f"exact ({len(recording)} answers)" in report,
            f"all {len(recording)} answers agree: lanes, transforms and types")


def check_session() -> None:
    expected = (TRAFFIC / "session.expected.jsonl").read_text().splitlines()
    written = run(0, "trace", CAPTURE, *REGISTRY, "--snapshots", "-").splitlines()
    lines = [json.loads(line) for line in written]
    for line in lines[:-1]:
        del line["connection"], line["packet"]
    require(lines == [json.loads(line) for line in expected],
            f"trace reproduces all {len(expected)} lines of the engine's account of its session")
    totals = json.loads(run(0, "trace", CAPTURE, *REGISTRY, "--json", "-"))["totals"]
    require(totals == lines[-1]["totals"], "--json has the same totals")
    report = run(0, "trace", CAPTURE, *REGISTRY, "--", PROGRAM, "serve")
    require(f"on {len(expected) - 1} snapshots" in report, "they all go through an adapter")


def check_other_captures() -> None:
    verdicts = {}
    for name, status in (("reconnect", 0), ("refused", 0), ("engine-faults", 1)):
        expected = json.loads((TRAFFIC / f"{name}.expected.json").read_text())["connections"]
        report = json.loads(run(status, "trace", TRAFFIC / f"{name}.pcap", "--registry",
                                TRAFFIC / f"{name}.registry.txt", "--json", "-"))
        got = report["connections"]
        for ours, theirs in zip(got, expected):
            ours["types"] = {name: {key: cost[key] for key in ("records", "whole", "delta", "bits")}
                             for name, cost in ours["types"].items()}
            ours["state"] = [{key: held if key == "entity" else {"record": held["record"]}
                              for key, held in entity.items()} for entity in ours["state"]]
            for key in ("client_port", "player", "text"):
                theirs.pop(key, None)
        require([{key: ours[key] for key in theirs} for ours, theirs in zip(got, expected)]
                == expected, f"{name}: the engine's counts and state, for each connection")
        verdicts[name] = report
    refused = verdicts["refused"]
    require(refused["summary"].startswith("CLIENT REFUSED")
            and refused["connections"][1]["would_agree"]["with"][0].endswith("6665]"),
            "the refused client's table is named")
    faults = verdicts["engine-faults"]["connections"][0]["broken_rules"]
    require([(each["rule"], each.get("cause"), each["count"]) for each in faults]
            == [("NET-13", None, 4), ("SND-3", "NET-14", 4)], "the engine's two faults are named")


def check_clients(folder: Path) -> None:
    saved = ["--record", folder / "difference.jsonl"]
    report = json.loads(run(1, "trace", CAPTURE, *REGISTRY, *saved, "--json", "-",
                            "--", PROGRAM, "serve", "--mutant", "wxyz-order"))
    require(report["receiver"]["difference"]["packet"] == 9
            and "degrees off" in report["receiver"]["difference"]["lines"][0],
            "a client that unpacks in the wrong order fails at the first pose")
    run(1, "replay", saved[1])


def check_gzip(folder: Path) -> None:
    zipped = folder / "session.pcap.gz"
    zipped.write_bytes(gzip.compress(CAPTURE.read_bytes()))
    reports = [run(0, "trace", each, *REGISTRY, "--snapshots", "-") for each in (CAPTURE, zipped)]
    require(reports[0] == reports[1], "gzip gives the same result")
    zipped.write_bytes(zipped.read_bytes()[:-5000])
    require("cut off" in run(0, "trace", zipped, *REGISTRY), "one that is cut off says so")


def check_lossy_captures() -> None:
    chance, whole, trials = random.Random(1), packets(), 100
    refused = 0
    for trial in range(trials):
        start, loss = chance.randrange(len(whole) - 100) * (trial % 2), chance.random() / 2
        kept = [packet for packet in whole[start:] if chance.random() > loss]
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder) / "copy.pcap"
            copy.write_bytes(CAPTURE.read_bytes()[:FILE_HEAD] + b"".join(kept))
            report = json.loads(run(0, "trace", copy, *REGISTRY, "--json", "-"))
        refused += report["totals"]["refused"]
    require(refused == 0, f"{trials} copies that start late or lose packets fail nothing")


def check_explain() -> None:
    payloads = {packet[PACKET_HEAD + UP_TO_UDP_PAYLOAD:] for packet in packets()}
    snapshots = [each[14:].hex() for each in payloads if each[10:14] == b"\0\1\6\1"]
    for snapshot in snapshots:
        run(0, "explain", *REGISTRY, snapshot)
        run(1, "explain", "--table", "full", "--snapshot", snapshot)
    require(len(snapshots) > 0,
            f"explain reads {len(snapshots)} mixed snapshots, and takes none for poses alone")


if __name__ == "__main__":
    check_lanes()
    check_session()
    check_other_captures()
    with tempfile.TemporaryDirectory() as scratch:
        check_clients(Path(scratch))
        check_gzip(Path(scratch))
    check_lossy_captures()
    check_explain()
