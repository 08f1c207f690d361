"""Runs the loop of vectors/README.md on right and wrong codecs. Its argument is the program."""

import json
import os
import pathlib
import re
import subprocess
import sys

os.chdir(pathlib.Path(__file__).parents[2])
loop = {}
page = pathlib.Path("vectors/README.md").read_text()
exec(re.search(r"```python\n(.*?)```", page, re.S)[1], loop)


def outcome(mutant, **options):
    """The number of requests of each operation if the codec passes, else None."""
    command = [sys.argv[1], "serve"] + (["--mutant", mutant] if mutant else [])
    asked = {}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as codec:
        def answer(request):
            asked[request["op"]] = asked.get(request["op"], 0) + 1
            print(json.dumps({"id": 1, **request}), file=codec.stdin, flush=True)
            reply = json.loads(codec.stdout.readline())
            for step in reply.get("steps", []):
                step.get("records", []).reverse()
            return reply
        try:
            loop["check"](answer, **options)
        except AssertionError as failure:
            print(mutant, options, "fails on", failure)
            return None
    return asked


everything = outcome(None)
in_doubles = outcome("binary64", level="wire")
assert everything and in_doubles
assert in_doubles["unpack"] == everything["unpack"] and in_doubles["pack"] == everything["pack"]
assert outcome("binary64") is None
assert outcome("truncates", level="wire") is None
assert "pack" not in outcome("truncates", role="decoder")
