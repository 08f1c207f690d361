#!/usr/bin/env bash
# usage: fuzz.sh [SECONDS [TARGET...]]
# Fuzzes each target for SECONDS, as many at once as there are processors, or as $JOBS says.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { say "usage: ./dev fuzz [SECONDS [TARGET...]]"; exit 2; }
shift || true
build_with_tests sanitise
cd "$root/build"
mkdir -p findings

fuzz_one() {
  local target=$1 seconds=$2 program=sanitise/bin/fuzz_$1 log=findings/$1.log
  "$program" "--write-seeds=corpus/$target" || return 1
  if [[ -d ../fuzz/corpus/$target ]]; then cp "../fuzz/corpus/$target"/* "corpus/$target"; fi
  if "$program" "-max_total_time=$seconds" -len_control=0 -timeout=60 -print_final_stats=1 \
    "-artifact_prefix=findings/$target-" "corpus/$target" >"$log" 2>&1; then
    printf '%-16s nothing found in %s runs, %s a second\n' "$target" \
      "$(sed -n 's/^stat::number_of_executed_units: *//p' "$log")" \
      "$(sed -n 's/^stat::average_exec_per_sec: *//p' "$log")"
  else
    tail -n 60 "$log"
    echo "$target: FOUND SOMETHING; see build/$log"
    return 1
  fi
}
export -f fuzz_one

if (($# == 0)); then
  mapfile -t targets < <(basename -a sanitise/bin/fuzz_* | sed '/^fuzz_parsers$/d; s/^fuzz_//')
  set -- "${targets[@]}"
fi
printf '%s\n' "$@" | xargs -P "${JOBS:-$(nproc)}" -I TARGET bash -c "fuzz_one TARGET $seconds"
