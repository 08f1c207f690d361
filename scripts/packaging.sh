#!/usr/bin/env bash
# usage: packaging.sh [--quick]
# Uses posewire from outside the checkout: the tarball, the .deb, find_package and FetchContent.
# With --quick, FetchContent configures everything but builds only the reference.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

need git
need_clang
rm -f "$root"/build/posewire[-_]*.{deb,tar.gz}
"$root/dev" package >/dev/null
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir "moved tree"
tar -xzf "$root"/build/posewire-*.tar.gz -C "moved tree" --strip-components 1
dpkg-deb -x "$root"/build/posewire_*.deb deb
for prefix in "$work/moved tree" "$work/deb/usr"; do
  "$prefix/bin/posewire" vectors verify "$prefix/share/posewire/vectors"
  ldd "$prefix/bin/posewire" | grep -F "$prefix" | grep -c simdjson >/dev/null
  test -f "$prefix/share/posewire/spec/rotation.md"
done

cp -r "$root/cmake/tests/downstream" project
cp -r "$root/conformance/kits/c/example" project/codec
target=all tests=.
try_downstream() {
  local name=$1
  shift
  if ! (cmake -S project -B "$name" "$@" && cmake --build "$name" --target "$target" -j "$(nproc)" &&
    ctest --test-dir "$name" -R "$tests" -j "$(nproc)" --output-on-failure --no-tests=error) >"$name.log" 2>&1; then
    cat "$name.log"
    exit 1
  fi
  echo "$name: $(grep 'tests passed' "$name.log")"
}
clang -O1 -fPIC -ffp-contract=off -Ideb/usr/include -c project/codec/*.c
ar rcs libprebuilt.a ./*.o
CC=clang CXX=clang++ try_downstream find_package "-DCMAKE_PREFIX_PATH=$work/deb/usr" \
  "-DPREBUILT_CODEC=$work/libprebuilt.a"
python3 -B "$root/fuzz/planted_bugs.py" "$work/deb/usr"

if [[ ${1:-} == --quick ]]; then target=game tests=^reference$; fi
# What is committed is fetched. A game's own -ffast-math must not reach our code.
try_downstream FetchContent "-DPOSEWIRE_GIT=file://$root" "-DPOSEWIRE_TAG=$(git -C "$root" rev-parse HEAD)" \
  -DCMAKE_CXX_FLAGS=-ffast-math
if [[ -n $(find FetchContent -name '*_tests*') ]]; then
  say "FetchContent would build our tests"
  exit 1
fi
