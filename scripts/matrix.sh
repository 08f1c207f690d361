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

# With an <array> whose iterators are classes, as MSVC's are, and not pointers.
configure_oldest_gcc() {
  local headers=$root/build/$1/class-iterators
  need_libraries
  need g++-12 python3 librapidcheck-dev libgtest-dev libgmock-dev
  mkdir -p "$headers"
  sed -E 's/typedef ((const )?value_type\*)\s+((const_)?iterator);/typedef __gnu_cxx::__normal_iterator<\1, array> \3;/' \
    /usr/include/c++/12/array >"$headers/array"
  grep -q __normal_iterator "$headers/array"
  quietly cmake --preset default -B "build/$1" -DCMAKE_C_COMPILER=gcc-12 -DCMAKE_CXX_COMPILER=g++-12 \
    "-DCMAKE_CXX_FLAGS=-isystem $headers" "${strict[@]}"
}

# As vcpkg has it: a library, with which its headers give only declarations.
precompile_cli11() {
  local from=$1 to=$2
  mkdir -p "$to"
  printf '#include "%s"\n' "$from"/include/CLI/impl/*.hpp |
    "$from/bin/g++" -std=c++20 -fPIC -DCLI11_COMPILE -isystem "$from/include" -c -x c++ - -o "$to/cli11.o"
  ar rcs "$to/libCLI11.a" "$to/cli11.o"
  cat >"$to/CLI11Config.cmake" <<CONFIG
add_library(CLI11::CLI11 STATIC IMPORTED)
set_target_properties(CLI11::CLI11 PROPERTIES IMPORTED_LOCATION "$to/libCLI11.a"
  INTERFACE_INCLUDE_DIRECTORIES "$from/include" INTERFACE_COMPILE_DEFINITIONS CLI11_COMPILE)
CONFIG
}

# With the newest libraries too.
configure_newest_gcc() {
  local prefix=$kept/newest
  need_libraries
  need python3
  conda_prefix newest gcc gxx asio fmt simdjson cli11 xxhash utfcpp fast_float pugixml zlib \
    glm rapidcheck gtest gmock
  precompile_cli11 "$prefix" "$root/build/$1/cli11"
  quietly cmake --preset default -B "build/$1" "-DCLI11_DIR=$root/build/$1/cli11" "-DCMAKE_C_COMPILER=$prefix/bin/gcc" \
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
