"""Builds and runs fuzzers as a user's project would, for the scripts beside this one."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Mapping, NamedTuple, Sequence

ROOT = Path(__file__).resolve().parents[1]
KITS = ROOT / "conformance/kits"
CLANG = {"CC": "clang", "CXX": "clang++"}
Words = Sequence[str | Path]


def build(source: Path, folder: Path, options: Words, targets: Sequence[str],
          environment: Mapping[str, str] = CLANG) -> str:
    """Gives what the build printed."""
    printed = ""
    steps: list[Words] = [["cmake", "-S", source, "-B", folder, *options],
                          ["cmake", "--build", folder, "--target", *targets]]
    for step in steps:
        run = subprocess.run(step, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                             env={"CMAKE_BUILD_PARALLEL_LEVEL": "2", **os.environ, **environment})
        if run.returncode != 0:
            raise SystemExit(run.stdout)
        printed += run.stdout
    return printed


def build_codecs(codecs: Path, folder: Path, options: Words, targets: Sequence[str],
                 environment: Mapping[str, str] = CLANG) -> str:
    return build(ROOT / "fuzz/tests", folder, [f"-DCODECS={codecs}", *options], targets,
                 environment)


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


class Run(NamedTuple):
    log: str
    seconds: float  # of processor time
    ran_out: bool

    def runs(self) -> int:
        return int(re.findall(r"stat::number_of_executed_units: *(\d+)", self.log)[0])


def processor_seconds(pid: int) -> float:
    """Those of the process and of all that it has started."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(processor_seconds(int(child)) for child in children)


def run_for(seconds: float, command: Words, folder: Path,
            environment: Mapping[str, str] = {}) -> Run:
    """Counts processor time, so that a busy machine changes little."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log,
                                   env={**os.environ, **environment})
        ran_out = False
        while True:
            pid, _, usage = os.wait4(process.pid, os.WNOHANG)
            if pid != 0:
                break
            if not ran_out and processor_seconds(process.pid) >= seconds:
                ran_out = True
                os.kill(process.pid, signal.SIGTERM)
            time.sleep(0.05)
        process.returncode = 0
        log.seek(0)
        return Run(log.read(), usage.ru_utime + usage.ru_stime, ran_out)
