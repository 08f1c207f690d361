"""Plants bugs in copies of the example codecs, and requires the fuzzers to find each in a minute.

usage: planted_bugs.py PREFIX

PREFIX is where posewire is installed. Every run starts from an empty corpus.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Sequence

KITS = Path(__file__).resolve().parents[1] / "conformance/kits"
SECONDS = 60


class Bug(NamedTuple):
    name: str
    target: str
    file: str
    old: str
    new: str
    report: str


BUGS = [
    Bug("over_read", "record", "bits.h", "reader->next_byte >= 4", "reader->next_byte >= 3",
        "heap-buffer-overflow"),
    Bug("shift_by_32", "record", "bits.h", "(UINT64_C(1) << bits) - 1", "(1u << bits) - 1",
        "shift exponent 32"),
    Bug("unclamped_count", "record", "record.c",
        "slot < POSEWIRE_SLOTS; ++slot) {\n    pose->packed",
        "slot < POSEWIRE_SLOTS || slot < record->lanes[0]; ++slot) {\n    pose->packed",
        "out of bounds"),
    Bug("no_truncation_check", "delta", "plugin.c",
        "if (reader.failed) return POSEWIRE_REFUSED; /* DEL-5 */", "", "FAIL DEL-5"),
    Bug("varint_overflow", "snapshot", "bits.h", "if (fifth > 0x0F) reader->failed = true;", "",
        "FAIL BIT-7"),
    Bug("wrong_history_index", "snapshot", "snapshot.h", "history->newest + HISTORY_LENGTH - back",
        "history->newest + HISTORY_LENGTH - (back < 15 ? back : 0)", "FAIL RCV-"),
]
PYTHON_BUG = Bug("python_unclamped_count", "all", "example_codec.py", "min(record[0], SLOTS)",
                 "record[0]", "count   expected 24")
PROJECT = """cmake_minimum_required(VERSION 3.22)
project(planted C)
find_package(posewire REQUIRED)
foreach(bug {names})
  file(GLOB sources ${{bug}}/*.c)
  add_library(${{bug}} STATIC ${{sources}})
  target_link_libraries(${{bug}} PRIVATE posewire::codec m)
  posewire_add_fuzzers(${{bug}})
endforeach()
"""


def plant(bug: Bug, kit: Path, work: Path) -> None:
    shutil.copytree(kit, work / bug.name)
    path = work / bug.name / bug.file
    text = path.read_text()
    if bug.old not in text:
        sys.exit(f"{bug.name}: {bug.file} no longer holds the text to replace")
    path.write_text(text.replace(bug.old, bug.new, 1))


def is_found(bug: Bug, program: Path, adapter: Sequence[str], work: Path) -> bool:
    start = time.monotonic()
    run = subprocess.run([str(program), f"-max_total_time={SECONDS}", "-seed=1", *adapter],
                         cwd=work / bug.name, capture_output=True, text=True, errors="replace")
    saved = list((work / bug.name).glob("finding-*.jsonl"))
    found = run.returncode != 0 and bug.report in run.stderr and len(saved) == 1
    if found:
        print(f"{bug.name}: found and minimised to {saved[0].stat().st_size} bytes of request "
              f"in {time.monotonic() - start:.1f} s")
    else:
        print(f"{bug.name}: NOT FOUND\n{run.stderr[-3000:]}")
    return found


def main(prefix: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for bug in BUGS:
            plant(bug, KITS / "c/example", work)
        plant(PYTHON_BUG, KITS / "python", work)
        names = " ".join(bug.name for bug in BUGS)
        (work / "CMakeLists.txt").write_text(PROJECT.format(names=names))
        programs = [f"{bug.name}_fuzz_{bug.target}" for bug in BUGS]
        for command in (["cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"],
                        ["cmake", "--build", "build", "-j", "2", "--target", *programs]):
            subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL,
                           env={**os.environ, "CC": "clang", "CXX": "clang++"})
        found = [is_found(bug, work / "build" / program, [], work)
                 for bug, program in zip(BUGS, programs)]
        found.append(is_found(PYTHON_BUG, Path(prefix) / "bin/posewire-fuzz",
                              ["--", sys.executable, "example_adapter.py"], work))
    return 0 if all(found) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
