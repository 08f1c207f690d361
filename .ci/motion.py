"""Compares posewire with figures on real motion, which is not part of this repository."""

import json
import re
import shlex
import sys
from typing import Any

from compare import DATA, require, run

MOTION = DATA / "motion"
GLTF = DATA / "gltf"
# Clip, budget, and the mean bits of the optimum and of the best uniform table.
OPTIMA = [
    ("cmu-walk", 0.75, 214.2, 367.9), ("cmu-walk", 1.4, 141.1, 251.4),
    ("cmu-walk", 2.6, 103.8, 168.4), ("cmu-leap", 0.75, 320.9, None),
    ("cmu-leap", 1.45, 241.7, None), ("cmu-leap", 2.65, 179.3, None),
]
# What annealing is known to reach within 3 % on the frames, alone and all together.
ANNEALED = {"Fox.glb": 155.9, "CesiumMan.gltf": 179.9, "KnightCharacter.glb": 121.0,
            "character.gltf": None}
ANNEALED_CAST = 165.0


def report_of(*arguments: object) -> Any:
    return json.loads(run(0, *arguments, "--json", "-"))


def check_motion() -> None:
    rows = re.findall(r"^\| ([\w-]+) \| `(.+)` \| (\S+) \| (\S+) \| (\S+) \|$",
                      (MOTION / "README.md").read_text(), re.MULTILINE)
    for clip, table, *figures in rows:
        measured = report_of("measure", MOTION / f"{clip}.bvh", "--table", table)["tables"][0]
        for key, figure in zip(("mean_bits", "mean_error_degrees", "worst_error_degrees"), figures):
            if f"{measured[key]:.{len(figure.split('.')[1])}f}" != figure:
                sys.exit(f"{clip}, {table}: {key} is {measured[key]}, and the engine's {figure}")
    require(len(rows) == 16, f"{len(rows)} rows of figures on real motion, to the last digit")


def check_optima() -> None:
    for clip, within, optimum, uniform in OPTIMA:
        path = MOTION / f"{clip}.bvh"
        fit = report_of("fit", path, "--within", within,
                        "--joints", "engine", "--unsent", "animated", "--on-frames")
        measured = report_of("measure", path, "--table", fit["table"])["tables"][0]
        # A table cannot be too cheap, once `measure` confirms its cost and its error.
        require(fit["optimal"] and fit["mean_bits"] <= optimum + 0.05
                and uniform in (None, round(fit["best_uniform"]["mean_bits"], 1))
                and measured["mean_bits"] == fit["mean_bits"]
                and measured["worst_distance"] <= within,
                f"{clip} within {within}: {fit['mean_bits']:.4f} bits, against {optimum}")


def check_gltf() -> None:
    rows = re.findall(r"^\| (\S+) \| (\S+) \| `(.+)` \| (\d+) \| (\S+) \| (\S+) \| (\S+) \|$",
                      (GLTF / "README.md").read_text(), re.MULTILINE)
    tolerances = {"mean_bits": 0.01, "worst_error_degrees": 0.01, "worst_distance": 0.05}
    furthest = dict.fromkeys(tolerances, 0.0)
    for model, animation, table, frames, *figures in rows:
        report = report_of("measure", GLTF / model, "--animation", animation.replace("\\", ""),
                           "--table", table)
        if report["frames"] != int(frames):
            sys.exit(f"{model}, {animation}: {report['frames']} frames, not {frames}")
        for (key, tolerance), figure in zip(tolerances.items(), figures):
            measured = report["tables"][0][key]
            furthest[key] = max(furthest[key], abs(measured / float(figure) - 1))
            if furthest[key] > tolerance:
                sys.exit(f"{model}, {animation}, {table}: {key} is {measured}, not {figure}")
    require(len(rows) == 51, f"{len(rows)} rows of figures on glTF characters, off by at most "
            + ", ".join(f"{share:.2%} in {key}" for key, share in furthest.items()))


def check_skin() -> None:
    rows = re.findall(r"^\| (\S+) \| ([\d.]+) \| `(\w+)` \| (\S+) \| (\S+) \|",
                      (GLTF / "README.md").read_text(), re.MULTILINE)
    for model, size, table, bits, distance in rows:
        report = report_of("measure", GLTF / model, "--table", table)
        measured = report["tables"][0]
        for got, figure in ((report["size"], size), (measured["mean_bits"], bits),
                            (measured["skin_distance"], distance)):
            if abs(got / float(figure) - 1) > 0.001:
                sys.exit(f"{model}, {table}: {got}, not {figure}")
    require(len(rows) == 4, f"{len(rows)} sizes and skin distances, within 0.1 %")


def rerun(character: Any, *options: object) -> Any:
    """The first table's figures from the command that `fit` printed, which must pass."""
    return report_of(*shlex.split(character["measure_command"])[1:], *options)["tables"][0]


def check_cast() -> None:
    fit = report_of("fit", *(GLTF / name for name in ANNEALED), "--within", "3%", "--on-frames")
    require(fit["mean_bits"] <= 1.01 * ANNEALED_CAST and not fit["optimal"],
            f"the cast: {fit['mean_bits']:.1f} bits, against {ANNEALED_CAST}")
    for (name, known), character in zip(ANNEALED.items(), fit["characters"]):
        alone = character["mean_bits_alone"]
        require(rerun(character)["mean_bits"] == character["mean_bits"]
                and (known is None or alone <= 1.01 * known),
                f"{name} holds; alone it needs {alone:.1f} bits, against {known}")


def check_between_frames() -> None:
    for name in ("Fox.glb", "CesiumMan.gltf", "KenneyCharacter.glb", "test.vrma"):
        fit = report_of("fit", GLTF / name, "--within", "3%")
        dense = report_of("measure", GLTF / name, "--table", fit["table"], "--rate", 997,
                          "--joints", ",".join(fit["selection"]))["tables"][0]
        share = dense["skin_distance"] / fit["within"]
        require(share <= 1.05, f"{name} at 997 Hz: {share:.1%} of the budget")


def check_control_joints() -> None:
    fit = report_of("fit", GLTF / "KayKitKnight.glb", "--within", "3%", "--on-frames")
    require({"head", "lowerarm.l", "foot.r"} <= set(fit["selection"])
            and not any(re.search("IK|control", joint) for joint in fit["selection"])
            and rerun(fit["characters"][0])["holds"],
            "KayKitKnight.glb sends its body, and none of its controls")


if __name__ == "__main__":
    check_motion()
    check_gltf()
    check_optima()
    check_skin()
    check_cast()
    check_between_frames()
    check_control_joints()
