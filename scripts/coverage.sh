#!/usr/bin/env bash
# Replays the corpora that `./dev fuzz` kept, and reports the branches of the reference they reach.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
[[ -d $root/build/corpus ]] || { say "there is no corpus yet; run ./dev fuzz first"; exit 2; }
need_clang
build_program all
cd "$root/build"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

printf '#include "%s"\n' "$root"/reference/src/*.cpp >"$work/reference.cpp"
clang++ -std=c++20 -O1 -ffp-contract=off -fprofile-instr-generate -fcoverage-mapping \
  "-I$root/reference/include" -c "$work/reference.cpp" -o "$work/reference.o"
(cd "$work" && clang -O1 -ffp-contract=off "-I$root/conformance/kits/c/include" -c "$root"/conformance/kits/c/example/*.c &&
  clang++ -std=c++20 -c "$root/fuzz/replay_main.cpp")
for target in record delta snapshot rotation identity selection; do
  clang "-DPOSEWIRE_FUZZ_TARGET=\"$target\"" '-DPOSEWIRE_FUZZ_LEVEL="exact"' -c "$root/fuzz/codec_entry.c" -o "$work/entry.o"
  clang++ -fprofile-instr-generate "$work"/*.o fuzz/libposewire_fuzz_harness.a \
    conformance/libposewire_suite.a -lfmt -o "$work/replay"
  LLVM_PROFILE_FILE=$work/$target.profraw "$work/replay" --no-fork "corpus/$target" >/dev/null
done
llvm-profdata merge "$work"/*.profraw -o "$work/all.profdata"
llvm-cov report "$work/replay" "-instr-profile=$work/all.profdata" \
  "$root"/reference/src/{bits,table,rotation,narrowing,record,delta,identity,snapshot,receiver}.cpp
