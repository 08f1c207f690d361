#!/usr/bin/env bash
# usage: packaging.sh [--quick]
# Uses posewire from outside the checkout: each download, find_package and FetchContent. --quick
# leaves out the portable and Windows downloads, and FetchContent builds only the reference.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/foreign.sh
source "$root/scripts/foreign.sh"

packages=$root/build/packages
work=$(mktemp -d)
trap 'stop_wine; rm -rf "$work"' EXIT
cd "$work"

fail() {
  say "$@"
  exit 1
}

# expect_licences TREE NAME...: those, and the ones that every download needs.
expect_licences() {
  local name
  for name in asio cli11 fast-float fmtlib glm pugixml simdjson utfcpp xxhash zlib \
    common-licenses/Apache-2.0 "${@:2}"; do
    compgen -G "$1/share/posewire/licences/$name" >/dev/null || fail "$1 lacks the licence of $name"
  done
}

# expect_own_libraries TREE PATTERN: whatever it loads from elsewhere matches the pattern.
expect_own_libraries() {
  local others
  others=$(ldd "$1"/bin/* | grep -F '=>' | grep -vF "=> $1/" | grep -vE "^\s($2)\.so" || true)
  [[ -z $others ]] || fail "$1 needs libraries that it does not carry: $others"
}

# use_download TREE C_COMPILER LIBRARY PROGRAM...: what a new user does first.
use_download() {
  local tree=$1 compiler=$2 library=$3 posewire=("${@:4}")
  test -f "$tree/share/posewire/spec/rotation.md"
  "${posewire[@]}" vectors verify "$tree/share/posewire/vectors"
  "${posewire[@]}" init c --example "$tree/my port" >/dev/null
  (cd "$tree/my port" && "$compiler" -ffp-contract=off -shared -fPIC -I. -o "$library" ./*.c -lm &&
    "${posewire[@]}" check --cases 20 --plugin "$library" | grep CONFORMS)
}

unpack() { mkdir "$2" && tar -xzf "$1" -C "$2" --strip-components 1; }

try_native() {
  local tree
  unpack "$packages"/posewire-*-Linux.tar.gz "moved tree"
  dpkg-deb -x "$packages"/posewire_*.deb deb
  for tree in "$work/moved tree" "$work/deb/usr"; do
    expect_licences "$tree" 'llvm-toolchain-*'
    expect_own_libraries "$tree" 'libc|libm|libgcc_s|libstdc\+\+'
    use_download "$tree" cc libcodec.so "$tree/bin/posewire"
  done
}

try_portable() {
  local tree=$work/portable newest
  unpack "$packages"/posewire-*-portable.tar.gz "$tree"
  expect_licences "$tree" gcc/RUNTIME.LIBRARY.EXCEPTION GPL-3
  expect_own_libraries "$tree" 'libc|libm|libdl|libpthread|librt'
  newest=$({ echo GLIBC_2.17 && objdump -T "$tree/bin/posewire" | grep -o 'GLIBC_[0-9.]*'; } | sort -V | tail -1)
  [[ $newest == GLIBC_2.17 ]] || fail "the portable program needs $newest"
  use_download "$tree" cc libcodec.so "$tree/bin/posewire"
}

try_windows() {
  local tree=$work/windows
  cmake -E tar xf "$packages"/posewire-*.zip
  mv posewire-*-windows-* "$tree"
  expect_licences "$tree" gcc-mingw-w64 mingw-w64
  start_wine
  use_download "$tree" x86_64-w64-mingw32-gcc-posix codec.dll wine "$tree/bin/posewire.exe"
}

kinds=(native portable windows)
[[ ${1:-} != --quick ]] || kinds=(native)
need git
need_clang
"$root/scripts/package.sh" "${kinds[@]}"
(cd "$packages" && sha256sum -c --quiet SHA256SUMS)
for kind in "${kinds[@]}"; do "try_$kind"; done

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
workflows=(Linked Adapter Options Blind)
if [[ ${1:-} != --quick ]]; then
  need afl++ zip
  workflows+=(Afl ClusterFuzzLite)
  if from_conda cargo rust; then workflows+=(Rust); else say "SKIPPED: there is no cargo"; fi
fi
python3 -B "$root/fuzz/workflows.py" "$work/deb/usr" "${workflows[@]}"

if [[ ${1:-} == --quick ]]; then target=game tests=^reference$; fi
# What is committed is fetched. A game's own -ffast-math must not reach our code.
try_downstream FetchContent "-DPOSEWIRE_GIT=file://$root" "-DPOSEWIRE_TAG=$(git -C "$root" rev-parse HEAD)" \
  -DCMAKE_CXX_FLAGS=-ffast-math
[[ -z $(find FetchContent -name '*_tests*') ]] || fail "FetchContent would build our tests"
