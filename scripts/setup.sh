# shellcheck shell=bash
# Installing and building, for ./dev and the scripts beside this one. They set $root.
: "${root:?}"

say() { printf 'dev: %s\n' "$*" >&2; }

# Installs those of these Debian packages that are missing.
need() {
  if ! command -v dpkg-query >/dev/null; then
    say "this system has no apt, so it is up to you to install the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  # Two of these may run at once, and apt does not wait for its own locks.
  as_root=(flock "$root/dev")
  ((EUID == 0)) || as_root+=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists that are here"
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    say "could not install them; as root, run: apt-get install ${missing[*]}"
    exit 2
  fi
}

# Finds a program, or fetches it from conda-forge if micromamba is here. Fails if it can do neither.
from_conda() {
  local program=$1 package=$2 prefix=${XDG_CACHE_HOME:-$HOME/.cache}/posewire/$2
  export PATH=$PATH:$prefix/bin:$prefix/lib/dotnet
  command -v "$program" >/dev/null && return
  command -v micromamba >/dev/null || return 1
  say "installing $package from conda-forge, in $prefix"
  micromamba create -q -y -p "$prefix" -c conda-forge "$package" >/dev/null && command -v "$program" >/dev/null
}

need_libraries() {
  local libraries
  mapfile -t libraries <"$root/cmake/debian-packages.txt"
  need g++ cmake ninja-build ccache "${libraries[@]}"
}

need_clang() {
  need clang llvm
  local runtime
  runtime=libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev
  # Some releases have no such package, and ship the runtime with Clang itself.
  compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null || need "$runtime"
}

# Configures a preset's folder, unless that would change nothing. Tests, once on, stay on.
configure() {
  local preset=$1 folder=$2 tests=$3 had=
  [[ ! -f $folder/cmake_install.cmake ]] || had=$(sed -n 's/^POSEWIRE_BUILD_TESTS:BOOL=//p' "$folder/CMakeCache.txt")
  [[ $had != ON ]] || tests=ON
  [[ $had != "$tests" || -n ${POSEWIRE_CMAKE_ARGS:-} ]] || return 0
  local extra
  read -ra extra <<<"${POSEWIRE_CMAKE_ARGS:-}"
  (cd "$root" && CMAKE_GENERATOR=Ninja cmake --preset "$preset" "-DPOSEWIRE_BUILD_TESTS=$tests" "${extra[@]}") |
    sed -n 's/^-- \(posewire: \)/\1/p' >&2
}

# Shows the compiler's output only if there is something to compile.
compile() {
  cmake --build "$1" --target "$2" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" </dev/null |
    sed -u '/Built target/d; /no work to do/d; /Re-checking globbed/d; /Consolidate compiler/d' >&2
}

build_program() {
  need_libraries
  [[ -x $root/build/bin/posewire ]] || say "building; the first time takes a minute or two"
  configure default "$root/build" OFF
  compile "$root/build" "${1:-posewire}"
}

build_with_tests() {
  local preset=$1 folder=$root/build
  need_libraries
  need python3 librapidcheck-dev libgtest-dev libgmock-dev libbenchmark-dev
  if [[ $preset == sanitise ]]; then
    need_clang
    folder+=/sanitise
  fi
  configure "$preset" "$folder" ON
  compile "$folder" all
}
