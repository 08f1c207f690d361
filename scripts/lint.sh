#!/usr/bin/env bash
# Formatting and linters on all code; mypy on the Python that is not a test.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
cd "$root"

need git clang-format clang-tidy flake8 mypy shellcheck
build_with_tests default
tracked() { git ls-files -z --cached --others --exclude-standard "$@"; }

say "clang-format, flake8, mypy, shellcheck"
tracked '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
tracked '*.py' | xargs -0 flake8 --max-line-length 100
tracked '*.py' ':!conformance/tests' | MYPYPATH=conformance/tests/engine xargs -0 mypy --strict --cache-dir build/mypy --ignore-missing-imports
tracked '*.sh' dev .ci/run | xargs -0 shellcheck -x

say "clang-tidy"
# The build's own units, the largest first. Clang cannot read GCC's precompiled header.
# Delayed parsing skips the library templates that a unit does not use.
mkdir -p build/lint
sed -E 's/ -include [^ ]*cmake_pch.hxx//; s/ -fpch-preprocess//' build/compile_commands.json >build/lint/compile_commands.json
python3 -c '
import json, os, re
units = {each["file"] for each in json.load(open("build/compile_commands.json"))}
units = [unit for unit in units if not re.search("embedded_files|fuzz_reference|cmake_pch", unit)]
print(*sorted(units, key=lambda unit: ("Unity" not in unit, -os.path.getsize(unit))), sep="\n")
' | xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy --quiet -p build/lint --config-file=.clang-tidy \
  --extra-arg=-Wno-unknown-warning-option --extra-arg=-Qunused-arguments \
  --extra-arg=-fdelayed-template-parsing 2>&1 | sed '/ warnings\? generated\.$/d'
