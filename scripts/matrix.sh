#!/usr/bin/env bash
# usage: matrix.sh [--quick | TOOLCHAIN...]
# Builds with warnings as errors, and runs the tests, under oldest-gcc, newest-gcc and newest-clang.
# --quick only builds the program, unoptimised, with the newest GCC, and runs it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/foreign.sh
source "$root/scripts/foreign.sh"
cd "$root"
export POSEWIRE_CMAKE_ARGS="${POSEWIRE_CMAKE_ARGS:-} -DPOSEWIRE_WARNINGS_AS_ERRORS=ON"
read -ra strict <<<"$POSEWIRE_CMAKE_ARGS"

configure_oldest_gcc() {
  need_libraries
  need g++-12 python3 librapidcheck-dev libgtest-dev libgmock-dev
  quietly cmake --preset default -B "build/$1" -DCMAKE_C_COMPILER=gcc-12 -DCMAKE_CXX_COMPILER=g++-12 "${strict[@]}"
}

# With the newest libraries too.
configure_newest_gcc() {
  local prefix=$kept/newest
  need_libraries
  need python3
  conda_prefix newest gcc gxx asio fmt simdjson cli11 xxhash utfcpp fast_float pugixml libpcap \
    glm rapidcheck gtest gmock
  quietly cmake --preset default -B "build/$1" "-DCMAKE_C_COMPILER=$prefix/bin/gcc" \
    "-DCMAKE_CXX_COMPILER=$prefix/bin/g++" "-DCMAKE_PREFIX_PATH=$prefix" "-DCMAKE_BUILD_RPATH=$prefix/lib" \
    -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON "${strict[@]}" "${@:2}"
}

# Packaged C++ libraries are for libstdc++, so these are built from source.
configure_newest_clang() {
  need python3
  conda_prefix clang clangxx libcxx-devel
  export PATH=$PATH:$kept/clang/bin
  test_libraries=libgtest-dev configure_for "$1" "-DCMAKE_BUILD_RPATH=$kept/clang/lib"
}

if [[ ${1:-} == --quick ]]; then
  configure_newest_gcc newest-quick -DPOSEWIRE_BUILD_TESTS=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O0
  quietly build_for newest-quick posewire
  build_program posewire
  for build in build build/newest-quick; do
    "$build/bin/posewire" check --seed 7 --cases 20 --record "$build/seed-7.jsonl" -- \
      build/bin/posewire serve | tail -n 1
  done
  cmp build/seed-7.jsonl build/newest-quick/seed-7.jsonl
  build/newest-quick/bin/posewire vectors verify vectors
  exit
fi

(($# > 0)) || set -- oldest-gcc newest-gcc newest-clang
for toolchain in "$@"; do
  if ! declare -F "configure_${toolchain//-/_}" >/dev/null; then
    say "there is no toolchain $toolchain; there are oldest-gcc, newest-gcc and newest-clang"
    exit 2
  fi
  "configure_${toolchain//-/_}" "$toolchain"
  say "$toolchain: $("$(sed -n 's/^set(CMAKE_CXX_COMPILER "\(.*\)")/\1/p' "build/$toolchain"/CMakeFiles/*/CMakeCXXCompiler.cmake)" --version | sed -n 1p)"
  build_for "$toolchain" all
  ctest --test-dir "build/$toolchain" --output-on-failure --no-tests=error -j "$(nproc)"
done
