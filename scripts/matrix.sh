#!/usr/bin/env bash
# usage: matrix.sh [TOOLCHAIN...]
# Builds with warnings as errors, and runs the tests, under oldest-gcc, newest-gcc and newest-clang.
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
  conda_prefix newest gcc gxx asio fmt simdjson cli11 xxhash utfcpp fast_float pugixml zlib \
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
