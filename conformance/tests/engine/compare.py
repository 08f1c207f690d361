"""For the scripts that compare posewire with outside data. Each takes POSEWIRE and FOLDER."""

import subprocess
import sys
from pathlib import Path

PROGRAM = sys.argv[1]
DATA = Path(sys.argv[2])


def run(status: int, *arguments: object, feed: str = "") -> str:
    command = [PROGRAM, *map(str, arguments)]
    ran = subprocess.run(command, input=feed, capture_output=True, text=True)
    if ran.returncode != status:
        sys.exit(f"posewire {arguments}: status {ran.returncode}\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def require(holds: bool, what: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {what}")
    if not holds:
        sys.exit(1)
