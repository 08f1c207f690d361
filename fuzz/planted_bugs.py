"""Plants bugs in copies of the example codecs, and requires the fuzzers to find each in a minute of
processor time, and the finding's `again:` line to show it once more.

usage: planted_bugs.py PREFIX

PREFIX is where posewire is installed.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from downstream import KITS, Run, Words, build_codecs, fresh, run_for

SECONDS = 60


class Bug(NamedTuple):
    name: str
    target: str
    file: str
    old: str
    new: str
    report: str
    from_seeds: bool = False  # or else from an empty corpus
    cpp_source: str = ""  # added to the codec, and compiled as C++17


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
    # Its object names no operator new: the string's block is allocated inside libstdc++.
    Bug("string_over_read", "record", "plugin.c", "  record_to_pose(&table, &record, pose);",
        "  extern uint32_t last_word(const uint8_t*, size_t);\n"
        "  *bits = last_word(bytes.data, bytes.size);\n  record_to_pose(&table, &record, pose);",
        "heap-buffer-overflow", cpp_source="""
        #include <cstdint>
        #include <cstring>
        #include <string>
        extern "C" std::uint32_t last_word(const char* bytes, std::size_t size) {
          std::string copy;
          copy.append(bytes, size);
          std::uint32_t word;
          std::memcpy(&word, copy.data() + size - 1, sizeof word);
          return word;
        }"""),
    # These need a long history or many entities.
    Bug("forgets_record_64", "snapshot", "receiver.c",
        "  history_add(&held->history, capture_tick, record);",
        "  history_add(&held->history, capture_tick, record);\n"
        "  static unsigned arrivals;\n"
        "  arrivals = held->history.count == 1 ? 1 : arrivals + 1;\n"
        "  if (arrivals == 64) held->history.count = 1;", "got refused", True),
    Bug("removal_among_65", "snapshot", "entity_map.c", "(map->count - end) * sizeof",
        "(map->count - end) % 64 * sizeof", "ERROR: AddressSanitizer", True),
    Bug("sixteen_removals", "sender", "sender.c", "position < owed->end; ++position",
        "position < owed->end && position < owed->first + 16; ++position", "FAIL SND-6", True),
    Bug("ack_outlives_record", "sender", "sender.c",
        "tracked->acknowledged &= ~(1u << tracked->sent.newest);", "", "FAIL SND-", True),
]
LEAK = Bug("leak", "snapshot", "receiver.c", "map_erase(held, 0, held->count);", "(void)held;",
           "LeakSanitizer: detected memory leaks", True)
# Only the tracing of comparisons finds this one. It gets several seeds, since one can be lucky.
ONE_TICK = Bug("one_tick", "snapshot", "receiver.c", "if (receiver->has_applied &&",
               "if (tick == 0x5EEDC0DE) return POSEWIRE_STALE;\n  if (receiver->has_applied &&",
               "FAIL RCV-", True)
PYTHON_BUG = Bug("python_unclamped_count", "all", "example_codec.py", "min(record[0], SLOTS)",
                 "record[0]", "count   expected 24")


def plant(bug: Bug, kit: Path, codecs: Path) -> None:
    shutil.copytree(kit, codecs / bug.name, dirs_exist_ok=True)
    path = codecs / bug.name / bug.file
    text = path.read_text()
    if bug.old not in text:
        sys.exit(f"{bug.name}: {bug.file} no longer holds the text to replace")
    path.write_text(text.replace(bug.old, bug.new, 1))
    if bug.cpp_source:
        (codecs / bug.name / "added.cpp").write_text(bug.cpp_source)


def hunt(bug: Bug, program: Path, folder: Path, seconds: float = SECONDS, seed: int = 1,
         adapter: Words = ()) -> Run:
    corpus = fresh(folder / "corpus")
    if bug.from_seeds:
        subprocess.run([program, f"--write-seeds={corpus}"], check=True)
    return run_for(seconds, [program, f"-seed={seed}", corpus, *adapter], folder)


def is_found(bug: Bug, program: Path, folder: Path, seed: int = 1, adapter: Words = ()) -> bool:
    run = hunt(bug, program, folder, seed=seed, adapter=adapter)
    saved = list(folder.glob("finding-*.jsonl"))
    commands = re.findall(r"^  again: +(.*)$", run.log, re.MULTILINE)
    if bug.report not in run.log or len(saved) != 1 or len(commands) != 1:
        print(f"{bug.name}: NOT FOUND\n{run.log[-3000:]}")
        return False
    again = subprocess.run(["bash", "-c", commands[0]], cwd=folder, capture_output=True, text=True,
                           errors="replace")
    if again.returncode == 0 or bug.report not in again.stderr:
        print(f"{bug.name}: NOT SHOWN AGAIN by {commands[0]}\n{again.stderr[-3000:]}")
        return False
    print(f"{bug.name}: found and minimised to {saved[0].stat().st_size} bytes of request "
          f"in {run.seconds:.1f} s, and shown again")
    return True


def main(prefix: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        programs = {bug: f"{bug.name}_fuzz_{bug.target}" for bug in [*BUGS, LEAK, ONE_TICK]}
        for bug in programs:
            plant(bug, KITS / "c/example", work / "codecs")
        build_codecs(work / "codecs", work / "build", [f"-DCMAKE_PREFIX_PATH={prefix}"],
                     list(programs.values()))
        found = [is_found(bug, work / "build" / program, fresh(work / bug.name), seed)
                 for bug, program in programs.items()
                 for seed in (range(1, 11) if bug is ONE_TICK else [1])]
        plant(PYTHON_BUG, KITS / "python", work)
        found.append(is_found(PYTHON_BUG, prefix / "bin/posewire-fuzz", work / PYTHON_BUG.name,
                              adapter=["--", sys.executable, "example_adapter.py"]))
    return 0 if all(found) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
