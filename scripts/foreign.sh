# shellcheck shell=bash
# Builds for systems that Debian has no libraries for: Windows, macOS, and Linux with an old glibc.
# The libraries are compiled from Debian's source packages, and kept in the user's cache.
# shellcheck source=scripts/setup.sh
source "${root:?}/scripts/setup.sh"

kept=${XDG_CACHE_HOME:-$HOME/.cache}/posewire

# Runs a command, and shows what it printed only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2 && return 1; }
}

# conda_prefix NAME ARGUMENT...: installs packages from conda-forge in $kept/NAME, once.
conda_prefix() {
  local prefix=$kept/$1
  shift
  [[ $(cat "$prefix/complete" 2>/dev/null) != "$*" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    say "this needs micromamba, to install from conda-forge: $*"
    exit 2
  fi
  say "installing $* from conda-forge, in $prefix"
  rm -rf "$prefix"
  quietly micromamba create -y -p "$prefix" -c conda-forge "$@"
  echo "$*" >"$prefix/complete"
}

# Unpacks the source of an installed Debian package in $kept/sources/PACKAGE. Apt gets lists of its
# own for this, so the system's stay as they are.
fetch_source() {
  local package=$1 apt=$kept/sources/apt
  [[ ! -d $kept/sources/$package ]] || return 0
  need dpkg-dev
  say "fetching the source of $package"
  local own=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache")
  if [[ -z ${source_lists_are_fresh:-} ]]; then
    mkdir -p "$apt"/{lists,cache}
    # shellcheck disable=SC2016  # apt fills these in
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
      'Created-By: Packages' | grep -E " $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)(-[a-z]+)? " |
      sort -u >"$apt/sources.list"
    # A third party's archive may have no sources. If Debian's fail, the next step says so.
    quietly apt-get "${own[@]}" update || true
    source_lists_are_fresh=1
  fi
  rm -rf "$apt/download" && mkdir "$apt/download"
  (cd "$apt/download" && quietly apt-get "${own[@]}" source \
    "$(dpkg-query -W -f '${source:Package}' "$package")")
  mv "$apt"/download/*/ "$kept/sources/$package"
}

# build_library PREFIX PACKAGE [CMAKE_ARGUMENT...]: installs a static library, once.
build_library() {
  local prefix=$1 package=$2 work=$1/work/$2 options=()
  shift 2
  [[ ! -f $prefix/$package.complete ]] || return 0
  need "$package"
  fetch_source "$package"
  say "building $package in $prefix"
  case $package in
    libfmt-dev) options=(-DFMT_TEST=OFF -DFMT_DOC=OFF) ;;
    libgtest-dev) options=(-DCMAKE_CXX_FLAGS_RELEASE=-O0) ;;
  esac
  rm -rf "$work"
  mkdir -p "$work"
  quietly cmake -B "$work" -S "$kept/sources/$package" "-DCMAKE_INSTALL_PREFIX=$prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release -DCMAKE_C{,XX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${options[@]}" "$@"
  quietly cmake --build "$work" --target install -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  rm -rf "$work"
  touch "$prefix/$package.complete"
}

# add_zlib SYSTEM PREFIX: being plain C, a packaged archive suits any compiler and any glibc.
add_zlib() {
  local from=/usr archive
  case $1 in
    windows) need libz-mingw-w64-dev && from=/usr/x86_64-w64-mingw32 ;;
    macos) conda_prefix macos-zlib --platform osx-arm64 --no-deps zlib && from=$kept/macos-zlib ;;
    *) archive=$(g++ -print-file-name=libz.a) ;;
  esac
  install -C -D -t "$2/lib" "${archive:-$from/lib/libz.a}"
  install -C -D -t "$2/include" "$from"/include/{zlib,zconf}.h
}

# configure_for SYSTEM [CMAKE_ARGUMENT...]: configures build/SYSTEM with cmake/toolchains/SYSTEM.cmake.
# $test_libraries names more packages to build.
configure_for() {
  local system=$1 prefix=$kept/libraries-$1 package extra
  shift
  need_libraries
  local toolchain=("-DCMAKE_TOOLCHAIN_FILE=$root/cmake/toolchains/$system.cmake" "-DCMAKE_FIND_ROOT_PATH=$prefix")
  for package in libfmt-dev libsimdjson-dev libpugixml-dev ${test_libraries:-}; do
    build_library "$prefix" "$package" "${toolchain[@]}"
  done
  add_zlib "$system" "$prefix"
  # The rest are headers alone.
  ln -sfn /usr/include/{asio,CLI,fast_float,glm,utf8,utf8.h,xxhash.h} "$prefix/include/"
  install -D -t "$prefix/share/cmake/CLI11" /usr/share/cmake/CLI11/*
  read -ra extra <<<"${POSEWIRE_CMAKE_ARGS:-}"
  (cd "$root" && quietly cmake --preset default -B "build/$system" "${toolchain[@]}" \
    "-DCMAKE_PREFIX_PATH=$prefix" "$@" "${extra[@]}")
}

# build_for SYSTEM TARGET...
build_for() {
  cmake --build "$root/build/$1" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}" </dev/null >&2
}

need_mingw() { need g++-mingw-w64-x86-64-posix; }

need_old_glibc() {
  conda_prefix glibc-2.17 gxx_impl_linux-64=14 sysroot_linux-64=2.17
  export PATH=$PATH:$kept/glibc-2.17/bin
}

# Wine gets a folder of its own, and a server that stays until this script ends.
start_wine() {
  need wine wine64
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'
  mkdir -p "$WINEPREFIX"
  stop_wine  # one may be left from a run that was killed
  wineserver -p
  # Its services would hold on to a pipe, and whoever read that would wait for ever.
  wine wineboot >"$WINEPREFIX/boot.log" 2>&1 </dev/null
}

stop_wine() { [[ ${WINEPREFIX:-} != "$root/build/wine" ]] || wineserver -k || true; }
