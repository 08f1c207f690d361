"""Measures the fuzzers: the time to each planted bug, and their rate against a bare target.

They are built as a user's project builds them, around the C example, by Clang at -O2. All times are
processor time. The build is kept in build/fuzz-bench.
"""

import argparse
import filecmp
import shutil
import statistics
import subprocess
from pathlib import Path

from downstream import KITS, ROOT, build_codecs, fresh, run_for
from planted_bugs import BUGS, Bug, hunt, plant

WORK = ROOT / "build/fuzz-bench"
BUILD = WORK / "build"
TARGETS = ("record", "delta", "snapshot", "sender")


def copy_if_changed(source: str, copy: str) -> None:
    if not Path(copy).exists() or not filecmp.cmp(source, copy, shallow=False):
        shutil.copyfile(source, copy)


def build_all(bugs: list[Bug]) -> None:
    codecs = fresh(WORK / "planted")
    shutil.copytree(KITS / "c/example", codecs / "example")
    for bug in bugs:
        plant(bug, KITS / "c/example", codecs)
    shutil.copytree(codecs, WORK / "codecs", dirs_exist_ok=True, copy_function=copy_if_changed)
    build_codecs(WORK / "codecs", BUILD,
                 ["-DCMAKE_C_FLAGS=-O2", "-DCMAKE_CXX_FLAGS=-O2", f"-DPOSEWIRE_SOURCE={ROOT}",
                  "-DBARE=ON"],
                 [*(f"example_fuzz_{target}" for target in TARGETS), "bare_codec",
                  "bare_sender_codec", *(f"{bug.name}_fuzz_{bug.target}" for bug in bugs)])


def fuzzing_rate(target: str, corpus: Path, seconds: float) -> float:
    """Runs a second, from the seeds."""
    program = BUILD / f"example_fuzz_{target}"
    subprocess.run([program, f"--write-seeds={corpus}"], check=True)
    flags = ["-seed=1", "-len_control=0", "-print_final_stats=1"]
    run = run_for(seconds, [program, *flags, corpus], WORK)
    if not run.ran_out:
        raise SystemExit(run.log)
    return run.runs() / run.seconds


def replay_rate(program: str, target: str, files: list[Path], repeats: int) -> float:
    """Runs a second on these inputs, less the time to start and stop."""
    seconds = []
    for runs in (1, 1 + repeats):
        run = run_for(600, [BUILD / program, f"-runs={runs}", "-detect_leaks=0", *files], WORK,
                      {"BARE_TARGET": target})
        if run.log.count("\nExecuted ") != len(files):
            raise SystemExit(run.log)
        seconds.append(run.seconds)
    return len(files) * repeats / (seconds[1] - seconds[0])


def compare_speed(seconds: float) -> None:
    print(f"Runs a second: fuzzing for {seconds:g} s from the seeds, then on the corpus it left\n"
          "target      fuzzing |     ours     bare  ours/bare")
    for target in TARGETS:
        corpus = fresh(WORK / "corpora" / target)
        rate = fuzzing_rate(target, corpus, seconds)
        files = sorted(corpus.iterdir())
        repeats = max(1, round(rate * seconds / 5 / len(files)))
        ours = replay_rate(f"example_fuzz_{target}", target, files, repeats)
        bare = replay_rate("bare_sender_codec" if target == "sender" else "bare_codec", target,
                           files, 3 * repeats)
        print(f"{target:<10}{rate:>9,.0f} |{ours:>9,.0f}{bare:>9,.0f}{ours / bare:>11.2f}",
              flush=True)


def median_time(bug: Bug, seconds: float, seeds: int) -> str:
    """Stops once more than half of the seeds have run out of time."""
    times: list[float] = []
    for seed in range(1, seeds + 1):
        run = hunt(bug, BUILD / f"{bug.name}_fuzz_{bug.target}", fresh(WORK / "hunt"), seconds,
                   seed)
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
    build_all(bugs)
    if options.seconds > 0:
        compare_speed(options.seconds)
    if bugs:
        print(f"\nMedian seconds to find and minimise each planted bug, of {options.seeds} seeds")
    for bug in bugs:
        print(f"{bug.name:<24}{median_time(bug, options.bug_seconds, options.seeds):>10}",
              flush=True)


if __name__ == "__main__":
    main()
