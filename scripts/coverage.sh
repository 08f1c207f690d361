#!/usr/bin/env bash
# usage: coverage.sh [HARNESS CORPORA...]
# Replays the corpora that `./dev fuzz` kept, and reports the branches of the reference's decoders
# that they reach. Given the harness's archive, it reports on each folder of corpora instead.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
need_clang
if (($# == 0)); then
  [[ -d $root/build/corpus ]] || { say "there is no corpus yet; run ./dev fuzz first"; exit 2; }
  build_program posewire_fuzz_harness
  set -- "$root/build/fuzz/libposewire_fuzz_harness.a" "$root/build/corpus"
fi
harness=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

counted=(-O1 -ffp-contract=off -fprofile-instr-generate -fcoverage-mapping)
printf '#include "%s"\n' "$root"/reference/src/*.cpp >"$work/reference.cpp"
echo '#define POSEWIRE_FUZZ_BLIND ""' >"$work/facts.h"
(
  cd "$work"
  clang++ -std=c++20 "${counted[@]}" "-I$root/reference/include" -c reference.cpp
  clang "${counted[@]}" "-I$root/conformance/kits/c/include" -c "$root"/conformance/kits/c/example/*.c
  clang++ -std=c++20 -c "$root/fuzz/replay_main.cpp"
  clang -include stdlib.h '-DPOSEWIRE_FUZZ_TARGET=getenv("TARGET")' '-DPOSEWIRE_FUZZ_FLAGS="--level=exact"' \
    '-DPOSEWIRE_FUZZ_CODEC_FACTS="facts.h"' -DPOSEWIRE_FUZZ_FOR_SERVICE=1 -I. -c "$root/fuzz/codec_entry.c"
)
clang++ -fprofile-instr-generate "$work"/*.o "$harness" -lfmt -lsimdjson -o "$work/replay"

for corpora in "$@"; do
  rm -f "$work"/*.profraw
  for target in record delta snapshot rotation identity selection sender lanes transform mixed; do
    [[ -d $corpora/$target ]] || continue
    TARGET=$target LLVM_PROFILE_FILE=$work/$target.profraw "$work/replay" "$corpora/$target" >/dev/null
  done
  llvm-profdata merge "$work"/*.profraw -o "$work/all.profdata"
  profile=("$work/replay" "-instr-profile=$work/all.profdata")
  # selection.cpp and sender.cpp decode nothing.
  mapfile -t decoders < <(printf '%s\n' "$root"/reference/src/*.cpp | grep -Ev '/(selection|sender)\.cpp$')
  echo "$corpora: the reference's branches that were not reached"
  llvm-cov show "${profile[@]}" -show-branches=count "${decoders[@]}" |
    awk '/^\/.*:$/ { file = $0; sub(/.*\//, "", file) } /Branch \(.*(True|False): 0[],]/ { sub(/.*Branch /, ""); print "  " file $0 }'
  total() { llvm-cov report "${profile[@]}" "$@" | awk '/^TOTAL/ { print $(NF-2) - $(NF-1), "of", $(NF-2), "branches" }'; }
  echo "reached in the reference's decoders: $(total "${decoders[@]}")"
  echo "reached in the C example: $(total "$root"/conformance/kits/c/example/*.[ch])"
done
