"""Compares the fuzzers with those of release 1.0.0, and with a bare libFuzzer target.

Both releases are built as a user's project builds them, around today's C example, by Clang at -O2.
All times are processor time. The builds are kept in build/fuzz-bench.
"""

import argparse
import filecmp
import shutil
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, TypeVar

from downstream import KITS, ROOT, build_codecs, fresh, run_for
from planted_bugs import BUGS, Bug, hunt, plant

RELEASE = "aefa8e9"
WORK = ROOT / "build/fuzz-bench"
TIMES_AS_FAST = {"record": 3, "delta": 3, "snapshot": 10, "sender": 10}
BUILDS = ("before", "after")
T = TypeVar("T")


def side_by_side(measure: Callable[[str], T]) -> list[T]:
    """Both builds at once, so that both meet the machine in the same state."""
    with ThreadPoolExecutor(len(BUILDS)) as pool:
        return list(pool.map(measure, BUILDS))


def copy_if_changed(source: str, copy: str) -> None:
    if not Path(copy).exists() or not filecmp.cmp(source, copy, shallow=False):
        shutil.copyfile(source, copy)


def build_both(bugs: list[Bug]) -> None:
    released = WORK / "released"
    if not released.exists():
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], check=True,
                                 stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x", "-C", fresh(released)], input=archive, check=True)
    codecs = fresh(WORK / "planted")
    shutil.copytree(KITS / "c/example", codecs / "example")
    for bug in bugs:
        plant(bug, KITS / "c/example", codecs)
    shutil.copytree(codecs, WORK / "codecs", dirs_exist_ok=True, copy_function=copy_if_changed)
    targets = [f"example_fuzz_{target}" for target in TIMES_AS_FAST]
    targets += [f"{bug.name}_fuzz_{bug.target}" for bug in bugs]
    flags = ["-DCMAKE_C_FLAGS=-O2", "-DCMAKE_CXX_FLAGS=-O2"]
    build_codecs(WORK / "codecs", WORK / "before", [*flags, f"-DPOSEWIRE_SOURCE={released}"],
                 targets)
    build_codecs(WORK / "codecs", WORK / "after",
                 [*flags, f"-DPOSEWIRE_SOURCE={ROOT}", "-DBARE=ON"],
                 [*targets, "bare_codec", "bare_sender_codec"])


def fuzzing_rate(build: str, target: str, seconds: float) -> tuple[float, float]:
    """Runs a second from the seeds, and the mean size of the corpus that they leave."""
    program = WORK / build / f"example_fuzz_{target}"
    corpus = fresh(WORK / "corpora" / build / target)
    subprocess.run([program, f"--write-seeds={corpus}"], check=True)
    # When interrupted, 1.0.0 does not wait for its child, whose time would go uncounted.
    flags = ["--no-fork", "-seed=1", "-len_control=0", "-print_final_stats=1"]
    run = run_for(seconds, [program, *flags, corpus], WORK)
    if not run.ran_out:
        raise SystemExit(run.log)
    return run.runs() / run.seconds, statistics.mean(p.stat().st_size for p in corpus.iterdir())


def replay_rate(program: Path, target: str, repeats: int) -> float:
    """Runs a second on the corpus that 1.0.0 grew, less the time to start and stop."""
    files = sorted((WORK / "corpora/before" / target).iterdir())
    seconds = []
    for runs in (1, 1 + repeats):
        run = run_for(600, [program, f"-runs={runs}", "-detect_leaks=0", *files], WORK,
                      {"BARE_TARGET": target})
        if run.log.count("\nExecuted ") != len(files):
            raise SystemExit(run.log)
        seconds.append(run.seconds)
    return len(files) * repeats / (seconds[1] - seconds[0])


def compare_speed(seconds: float) -> None:
    print(f"Runs a second: fuzzing for {seconds:g} s from the seeds; then all on one corpus\n"
          "target        1.0.0      now  ratio  (aim)  bytes an input |"
          "    1.0.0      now  ratio     bare  now/bare")
    for target, aim in TIMES_AS_FAST.items():
        (old, old_size), (new, new_size) = side_by_side(lambda b: fuzzing_rate(b, target, seconds))
        files = len(list((WORK / "corpora/before" / target).iterdir()))
        name = f"example_fuzz_{target}"
        yardstick = "bare_sender_codec" if target == "sender" else "bare_codec"
        before, after, bare = (
            replay_rate(WORK / program, target, max(1, round(rate * seconds / 10 / files)))
            for program, rate in ((f"before/{name}", old), (f"after/{name}", new),
                                  (f"after/{yardstick}", 3 * new)))
        print(f"{target:<10}{old:>9,.0f}{new:>9,.0f}{new / old:>7.1f}{aim:>7}"
              f"{old_size:>9.0f}{new_size:>7.0f} |{before:>9,.0f}{after:>9,.0f}"
              f"{after / before:>7.1f}{bare:>9,.0f}{after / bare:>10.2f}", flush=True)
    report = subprocess.run(
        [ROOT / "scripts/coverage.sh", WORK / "after/posewire/fuzz/libposewire_fuzz_harness.a",
         *(WORK / "corpora" / build for build in BUILDS)],
        check=True, stdout=subprocess.PIPE, text=True).stdout
    totals = [line for line in report.splitlines() if line.startswith("reached")]
    for release, line in zip(("1.0.0", "1.0.0", "now", "now"), totals):
        print(f"{release:<6}{line}")


def median_time(bug: Bug, build: str, seconds: float, seeds: int) -> str:
    """Stops once more than half of the seeds have run out of time."""
    times: list[float] = []
    for seed in range(1, seeds + 1):
        run = hunt(bug, WORK / build / f"{bug.name}_fuzz_{bug.target}",
                   fresh(WORK / "hunts" / build), seconds, seed)
        times.append(run.seconds if bug.report in run.log else float("inf"))
        if times.count(float("inf")) > seeds // 2:
            return f"over {seconds:g}"
    return f"{statistics.median(times):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench fuzz", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for each target; 0 skips this")
    parser.add_argument("--bug-seconds", type=float, default=60, help="the limit for each hunt")
    parser.add_argument("--seeds", type=int, default=5, help="hunts for each bug; 0 skips them")
    options = parser.parse_args()
    bugs = BUGS if options.seeds > 0 else []
    build_both(bugs)
    if options.seconds > 0:
        compare_speed(options.seconds)
    if bugs:
        print(f"\nMedian seconds to find and minimise each planted bug, of {options.seeds} seeds\n"
              f"{'bug':<24}{'1.0.0':>10}{'now':>10}")
    for bug in bugs:
        old, new = side_by_side(lambda b: median_time(bug, b, options.bug_seconds, options.seeds))
        print(f"{bug.name:<24}{old:>10}{new:>10}", flush=True)


if __name__ == "__main__":
    main()
