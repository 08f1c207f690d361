"""Mutates the reference's source, one token at a time, and sees whether the suite notices.

usage: mechanical.py BUILD_DIR [FILE...]

A mutant is first served to `posewire check`. One that passes is put to the reference's unit tests,
because the protocol cannot see everything. One that passes both must have a line in
mechanical_survivors.txt that says why; this script fails otherwise.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

ROOT = Path(__file__).resolve().parents[3]
SOURCES = sorted((ROOT / "reference/src").glob("*.cpp"))
COMPILE = ["c++", "-std=c++20", "-w", "-D_GLIBCXX_ASSERTIONS", f"-I{ROOT}/reference/include", "-c"]
SERVER = """
#include "protocol/reference_codec.hpp"
#include "adapter/server.hpp"
int main() {
  posewire::suite::ReferenceCodec codec;
  posewire::suite::serve_standard_input(codec, stdout);
}
"""
SWAPS = {
    " < ": [" <= "], " <= ": [" < "], " > ": [" >= "], " >= ": [" > "], " == ": [" != "],
    " != ": [" == "], " + ": [" - "], " - ": [" + "], " * ": [" / "], " / ": [" * "],
    " % ": [" / "], " << ": [" >> "], " >> ": [" << "], " & ": [" | "], " | ": [" & "],
    " ^ ": [" | "], " && ": [" || "], " || ": [" && "], " += ": [" -= "], " >>= ": [" <<= "],
    "(!": ["("], "true": ["false"], "false": ["true"], "std::min": ["std::max"],
    "std::max": ["std::min"], ".back()": [".front()"], "pop_front": ["pop_back"],
}
NUMBER = re.compile(r"(?<![\w.])(0x[0-9A-F]+|\d+)(?=U?[^\w.])")


@dataclass(frozen=True)
class Mutation:
    source: Path
    number: int
    line: str

    def key(self) -> str:
        return f"{self.source.name}: {self.line.split('//')[0].strip()}"


def mutations(source: Path) -> Iterator[Mutation]:
    for number, line in enumerate(source.read_text().splitlines()):
        if re.match(r"\s*(#|defined|static_assert)", line):
            continue
        code = re.sub(r"\"[^\"]*\"|//.*", lambda match: " " * len(match[0]), line) + " "
        changes = [(match.span(), new) for old, news in SWAPS.items() for new in news
                   for match in re.finditer(re.escape(old), code)]
        for match in NUMBER.finditer(code):
            value = int(match[0], 0)
            changes += [(match.span(), str(new)) for new in (value + 1, value - 1) if new >= 0]
        for (start, end), new in changes:
            yield Mutation(source, number, line[:start] + new + line[end:])


def succeeds(command: Sequence[object]) -> bool:
    # A mutant may loop for ever, or allocate without end.
    limited = ["timeout", "-s", "KILL", "60", "prlimit", "--as=2000000000", "--core=0"]
    return subprocess.run([*limited, *map(str, command)], capture_output=True).returncode == 0


class Lab:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder
        (folder / "server.cpp").write_text(SERVER)
        for source in [*SOURCES, folder / "server.cpp"]:
            subprocess.run([*COMPILE, "-O2", f"-I{ROOT}/conformance/base",
                            f"-I{ROOT}/conformance/suite", source, "-o",
                            folder / f"{source.stem}.o"], check=True)
        self.unit_tests = list((build / "reference").glob("CMakeFiles/reference_tests.dir/**/*.o"))

    def outcome(self, mutation: Mutation) -> str:
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            work = Path(name)
            lines = mutation.source.read_text().splitlines()
            lines[mutation.number] = mutation.line
            (work / "mutant.cpp").write_text("\n".join(lines))
            if not succeeds([*COMPILE, work / "mutant.cpp", "-o", work / "mutant.o"]):
                return "does not compile"
            rest = [self.folder / f"{each.stem}.o" for each in SOURCES if each != mutation.source]
            link = ["c++", "-o", work / "program", work / "mutant.o", *rest]
            subprocess.run([*map(str, link), self.folder / "server.o",
                            self.build / "conformance/libposewire_suite.a",
                            self.build / "conformance/libposewire_base.a", "-lfmt", "-lsimdjson"],
                           check=True)
            if not succeeds([self.build / "bin/posewire", "check", "--fail-fast", "--timeout", "2",
                             "--", work / "program"]):
                return "caught by posewire check"
            subprocess.run([*map(str, link), *self.unit_tests, "-lgmock", "-lgtest", "-lgtest_main",
                            "-lrapidcheck"], check=True)
            if not succeeds([work / "program", "--gtest_fail_fast", "--gtest_filter=-Slow*"]):
                return "caught by the unit tests"
            return "survives"


def explained_survivors() -> set[str]:
    lines = Path(__file__).with_name("mechanical_survivors.txt").read_text().splitlines()
    return {line for line in lines if line and not line.startswith("#")}


def main(build: str, *names: str) -> int:
    chosen = [each for source in SOURCES if not names or source.name in names
              for each in mutations(source)]
    explained = explained_survivors()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        lab = Lab(Path(build).resolve(), Path(folder))
        first = SOURCES[0].read_text().splitlines()[0]
        if lab.outcome(Mutation(SOURCES[0], 0, first)) != "survives":
            sys.exit("the reference fails without a mutation, so the scores would mean nothing")
        for mutation, outcome in zip(chosen, pool.map(lab.outcome, chosen)):
            if outcome == "survives":
                outcome += ", explained" if mutation.key() in explained else ", UNEXPLAINED"
            counts[outcome] += 1
            if outcome not in ("caught by posewire check", "does not compile"):
                print(f"{outcome}: {mutation.key()}", flush=True)
    for outcome, count in counts.most_common():
        print(f"{count:5} {outcome}")
    return 1 if counts["survives, UNEXPLAINED"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
