"""usage: licences.py BUILD OUT [LIBRARY...]

Copies into OUT the licence of every package that has a header compiled into the programs of the
BUILD folder, or that owns a LIBRARY. Fails if a file has no package, or a package no licence.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOT_SHIPPED = re.compile(r"_tests\.dir/|-bench\.dir/|-search\.dir/")
# scripts/foreign.sh builds these from the sources of Debian's packages.
REBUILT = re.compile(r".*/libraries-\w+/(?=include/)")


def output_of(*command: str | Path, folder: str = ".") -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True).stdout


def headers_of(build: Path) -> set[Path]:
    headers: set[Path] = set()
    for unit in json.loads((build / "compile_commands.json").read_text()):
        if NOT_SHIPPED.search(unit["command"]) or not unit["file"].endswith((".c", ".cpp", ".cxx")):
            continue
        words = shlex.split(unit["command"])
        del words[words.index("-o"):words.index("-o") + 2]
        rule = output_of(*words, "-M", folder=unit["directory"]).replace("\\\n", " ")
        if not rule:
            sys.exit(f"cannot list the headers of {unit['file']}")
        headers.update(Path(unit["directory"], name) for name in shlex.split(rule)[1:])
    return headers


def conda_licences(file: Path, owners: dict[Path, Path]) -> Path | None:
    prefix = next((folder for folder in file.parents if (folder / "conda-meta").is_dir()), None)
    if prefix is not None and file not in owners:
        for record in (prefix / "conda-meta").glob("*.json"):
            package = json.loads(record.read_text())
            folder = Path(package["extracted_package_dir"], "info/licenses")
            if "GCC-exception" in package["license"]:  # GCC's packages share one copy
                folder = prefix / "share/licenses/gcc"
            owners.update({(prefix / name).resolve(): folder for name in package["files"]})
    return owners.get(file)


def debian_licences(files: set[Path]) -> dict[str, Path]:
    """By the name of the source package."""
    # With /usr merged, dpkg knows some files only by their old place.
    spellings = {name: file for file in files for name in (str(file), str(file)[len("/usr"):])}
    found = subprocess.run(["dpkg-query", "-S", *spellings], capture_output=True, text=True).stdout
    owners = {spellings[name]: re.split("[:,]", packages)[0]
              for packages, name in (line.split(": ") for line in found.splitlines())}
    for file in sorted(files - owners.keys()):
        sys.exit(f"{file} is built in, but belongs to no package, so its licence is unknown")
    return {output_of("dpkg-query", "-W", "-f", "${source:Package}\n", package).split()[0]:
            Path("/usr/share/doc", package, "copyright") for package in set(owners.values())}


def copy_licence(licence: Path, to: Path) -> None:
    if not licence.exists():
        sys.exit(f"the licence of {to.name} is missing: there is no {licence}")
    if licence.is_dir():
        shutil.copytree(licence, to)
        return
    shutil.copyfile(licence, to)
    # Debian's files give only the name of a common licence.
    text = licence.read_text(errors="replace")
    for common in Path("/usr/share/common-licenses").iterdir():
        if f"common-licenses/{common.name}" in text:
            (to.parent / "common-licenses").mkdir(exist_ok=True)
            shutil.copyfile(common, to.parent / "common-licenses" / common.name)


def main(build: Path, out: Path, *libraries: Path) -> None:
    for library in libraries:
        if not library.exists():
            sys.exit(f"{library} is not installed, so its licence cannot be copied")
    files = {Path(REBUILT.sub("/usr/", str(file))).resolve()
             for file in headers_of(build).union(libraries)}
    licences: dict[str, Path] = {}
    from_debian = set()
    conda_owners: dict[Path, Path] = {}
    for file in files:
        if folder := conda_licences(file, conda_owners):
            is_gcc = folder.name == "gcc"
            licences["gcc" if is_gcc else folder.parent.parent.name] = folder
            if is_gcc:  # which has only the exception, and not the licence that it is to
                licences["GPL-3"] = Path("/usr/share/common-licenses/GPL-3")
        elif not file.is_relative_to(ROOT) and not file.is_relative_to(build.resolve()):
            from_debian.add(file)
    licences.update(debian_licences(from_debian))
    out.mkdir(parents=True)
    for name, licence in licences.items():
        copy_licence(licence, out / name)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
