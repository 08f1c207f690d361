#!/usr/bin/env bash
# usage: macos.sh [TARGET...]
# Compiles and links the program, the C example and the tests for macOS on arm64, with Zig, in
# build/macos/. Nothing is run.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/foreign.sh
source "$root/scripts/foreign.sh"

conda_prefix zig zig=0.13
need file python3
# CMake wants each tool to be one file.
for tool in cc c++ ar ranlib; do
  target=
  [[ $tool != c* ]] || target="-target aarch64-macos.13.3 -fno-sanitize=undefined -g0"
  # shellcheck disable=SC2016  # for the wrapper to expand; Zig makes no bundles
  printf '#!/usr/bin/env bash\nexec %q %s %s "${@/#-bundle/-shared}"\n' \
    "$kept/zig/bin/zig" "$tool" "$target" >"$kept/zig/bin/macos-$tool"
  chmod +x "$kept/zig/bin/macos-$tool"
done
export PATH=$PATH:$kept/zig/bin

(($# > 0)) || set -- posewire example_codec reference_tests conformance_tests
test_libraries=libgtest-dev configure_for macos -DPOSEWIRE_BUILD_TESTS=ON -DPOSEWIRE_INSTALL=OFF \
  -DCMAKE_CXX_FLAGS_RELEASE=-O0
build_for macos "$@"
file "$root/build/macos/bin/posewire" | grep 'Mach-O 64-bit arm64'
