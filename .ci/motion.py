"""Compares posewire with figures on real motion, which is not part of this repository."""

import json
import re
import sys

from compare import DATA, require, run

MOTION = DATA / "motion"


def check_motion() -> None:
    rows = re.findall(r"^\| ([\w-]+) \| `(.+)` \| (\S+) \| (\S+) \| (\S+) \|$",
                      (MOTION / "README.md").read_text(), re.MULTILINE)
    for clip, table, *figures in rows:
        report = run(0, "measure", MOTION / f"{clip}.bvh", "--table", table, "--json", "-")
        measured = json.loads(report)["tables"][0]
        for key, figure in zip(("mean_bits", "mean_error_degrees", "worst_error_degrees"), figures):
            if f"{measured[key]:.{len(figure.split('.')[1])}f}" != figure:
                sys.exit(f"{clip}, {table}: {key} is {measured[key]}, and the engine's {figure}")
    require(len(rows) == 16, f"{len(rows)} rows of figures on real motion, to the last digit")


if __name__ == "__main__":
    check_motion()
