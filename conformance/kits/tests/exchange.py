"""Sends an adapter the requests of some recordings, and compares its replies.

usage: exchange.py RECORDING... -- COMMAND...

A recorded reply lists only the fields that matter. Its `error` is a part of the message, its `raw`
is the bytes in hex, and its `logged` is a part of standard error.
"""

import io
import json
import subprocess
import sys
from pathlib import Path


def main(recordings: list[str], command: list[str]) -> int:
    lines = [line for path in recordings for line in Path(path).read_bytes().splitlines()]
    cases = [json.loads(line) for line in lines]
    requests = [json.dumps({"id": number, **case["request"]}) for number, case in enumerate(cases)]
    ran = subprocess.run(command, input="\r\n\r\n".join(requests).encode("utf-8-sig"),
                         capture_output=True, timeout=60, check=True)
    replies = io.BytesIO(ran.stdout)
    wrong = 0
    for number, case in enumerate(cases):
        reply = json.loads(replies.readline())
        reply["logged"] = ran.stderr.decode(errors="replace")
        reply["refused"] = "refused" in reply
        if "raw" in reply:
            reply["raw"] = replies.read(reply["raw"]).hex()
        for field, expected in [("id", number), *case["reply"].items()]:
            got = reply.get(field, "")
            if not (expected in got if field in ("error", "logged") else expected == got):
                print(f"{requests[number]}\n  {field}: expected {expected!r}, in {reply}")
                wrong += 1
    return 1 if wrong or replies.read() else 0


if __name__ == "__main__":
    dashes = sys.argv.index("--")
    sys.exit(main(sys.argv[1:dashes], sys.argv[dashes + 1:]))
