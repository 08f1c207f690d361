#!/usr/bin/env bash
# Generates the vectors on other platforms and with hostile flags, and compares them with ours.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
cd "$root"

need_libraries
need g++-aarch64-linux-gnu g++-s390x-linux-gnu qemu-user
work=build/cross
mkdir -p "$work/include"
# These work as headers alone, so they need no build for the other platform.
ln -sfn /usr/include/{fmt,xxhash.h,utf8,utf8.h,fast_float} "$work/include/"
printf '#include "%s"\n' reference/src/*.cpp >"$work/reference.cpp"
# The linker drops what the generator does not call, and with it the need for simdjson.
units=(conformance/tests/fixtures/generate_vectors.cpp)
for folder in base/{platform/posix,support} suite/{protocol,rules,cases,judges,vectors}; do
  units+=("$work/${folder//\//-}.cpp")
  printf '#include "%s"\n' "conformance/$folder"/*.cpp | grep -vE 'json_reader|programs' >"${units[-1]}"
done
flags=(-std=c++20 -DFMT_HEADER_ONLY -I. -Ireference/include -Iconformance/{base,suite} -Iconformance/kits/c "-I$work/include")

generate_on() {
  local out=$work/$1 compiler=$1-linux-gnu-g++
  # The reference is left to fuse wherever it can: its source must hold without our flags.
  "$compiler" "${flags[@]}" -O2 -ffp-contract=fast -c "$work/reference.cpp" -o "$out-reference.o"
  "$compiler" "${flags[@]}" -ffp-contract=off -static -ffunction-sections -fdata-sections -Wl,--gc-sections \
    "${units[@]}" "$out-reference.o" -o "$out-generate"
  "qemu-$1" "$out-generate" "$out"
  for file in "$out"/*; do cmp "$file" "vectors/$(basename "$file")"; done
  echo "$1: the same vectors"
}
generate_on aarch64 &
generate_on s390x
wait $!

if g++ "${flags[@]}" -ffast-math -fsyntax-only reference/src/rotation.cpp 2>"$work/fast-math.log"; then
  say "the reference compiled with -ffast-math"
  exit 1
fi
grep -q 'needs IEEE-754 arithmetic' "$work/fast-math.log"
echo "-ffast-math without our CMake flags: stops with a clear message"
