"""Compares posewire with the engine's recorded answers."""

import json
import sys
import tempfile
from pathlib import Path

from compare import DATA, require, run

ENGINE = DATA / "engine"


def lines_of(name: str) -> list[str]:
    return (ENGINE / f"{name}.jsonl").read_text().splitlines()


def check_replays() -> None:
    for names in (["tables", "rotations", "records", "deltas", "identity"],
                  ["selections", "snapshots"], ["sweeps"]):
        answers = sum(len(lines_of(name)) for name in names)
        report = run(0, "replay", *(ENGINE / f"{name}.jsonl" for name in names))
        require(f"exact ({answers:,} answers)" in report and "NOTE" not in report,
                f"all {answers:,} answers agree: {', '.join(names)}")
    report = run(0, "replay", ENGINE / "lost-ack.jsonl")
    require("NOTE SND-9" in report
            and "tick 3: entity 1 returns to its pose of step 1  -> sends no snapshot" in report,
            "the lost acknowledgement is told, and fails nothing")

    lines = lines_of("records")
    changed = json.loads(lines[0])
    record = bytearray.fromhex(changed["reply"]["bytes"])
    record[1] ^= 4
    changed["reply"]["bytes"] = record.hex()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy.jsonl"
        copy.write_text("\n".join([*lines[1:], json.dumps(changed)]))
        report = run(1, "replay", copy)
        require(f"{copy.name}:{len(lines)}" in report and "slot 0, level a" in report,
                "one changed bit fails, with its line and field")


def check_sweep_sample() -> None:
    sample = [json.loads(line) for line in lines_of("sweeps")[::100]]
    replies = run(0, "serve", feed="".join(json.dumps(each["request"]) + "\n" for each in sample))
    require([json.loads(line) for line in replies.splitlines()] == [e["reply"] for e in sample],
            f"{len(sample)} blocks, computed afresh, have the engine's digests")


def check_explain() -> None:
    read = 0
    for line in lines_of("records") + lines_of("snapshots"):
        request, reply = (json.loads(line)[key] for key in ("request", "reply"))
        table = ["explain", "--table", str(request["widths"])]
        if request["op"] == "decode" and request["bytes"]:
            text = run(1 if "refused" in reply else 0, *table, request["bytes"])
            if "bits" in reply and f"It takes {reply['bits']} bits" not in text:
                sys.exit(text)
            read += 1
        for snapshot in [each for each in reply.get("snapshots", []) if each]:
            run(0, *table, "--snapshot", snapshot)
            read += 1
    require(read > 0, f"explain reads {read} of the engine's records and snapshots")


if __name__ == "__main__":
    check_replays()
    check_sweep_sample()
    check_explain()
