#!/usr/bin/env bash
# usage: package.sh [native] [portable] [windows]
# Makes those downloads, or all three, in build/packages/, with their checksums.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/foreign.sh
source "$root/scripts/foreign.sh"

packages=$root/build/packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cached() { sed -n "s/^$2:[A-Z]*=//p" "$root/$1/CMakeCache.txt"; }

# add_licences BUILD TREE [LIBRARY...]
add_licences() { python3 -B "$root/scripts/licences.py" "$root/$1" "$2/share/posewire/licences" "${@:3}"; }

# The .deb and the tarball: build/ as it is, and copies of the libraries that its programs load.
package_native() {
  need dpkg-dev file
  build_program all
  local bundle=$work/native private name file libraries=()
  private=$bundle/$(cached build CMAKE_INSTALL_LIBDIR)/posewire
  mkdir -p "$private"

  local programs=("$root/build/bin/posewire")
  if [[ -x $root/build/bin/posewire-fuzz ]]; then
    programs+=("$root/build/bin/posewire-fuzz")
    libraries+=("$(cached build POSEWIRE_LIBFUZZER)")
  fi
  while read -r name file; do
    [[ ! $name =~ ^lib(c|m|gcc_s|stdc\+\+)\.so ]] || continue
    file=$(realpath "$file")
    cp "$file" "$private/"
    [[ -e $private/$name ]] || ln -s "$(basename "$file")" "$private/$name"
    libraries+=("$file")
  done < <(ldd "${programs[@]}" | awk '$2 == "=>" { print $1, $3 }' | sort -u)
  add_licences build "$bundle" "${libraries[@]}"
  local cpack=(quietly cpack --config "$root/build/CPackConfig.cmake" -B "$work/cpack")
  "${cpack[@]}" -G TGZ -D "CPACK_INSTALLED_DIRECTORIES=$bundle;."
  "${cpack[@]}" -G DEB -D "CPACK_INSTALLED_DIRECTORIES=$bundle;usr"
  mv "$work"/cpack/posewire*.{deb,tar.gz} "$packages/"
}

# gather SYSTEM SUFFIX COMPILER RUNTIME...: builds the program alone, and lays it out in $work/$tree.
gather() {
  local system=$1 compiler=$3 runtime runtimes=()
  configure_for "$system" -DPOSEWIRE_BUILD_TESTS=OFF
  build_for "$system" posewire
  tree=posewire-$(cached "build/$system" CMAKE_PROJECT_VERSION)-$2
  quietly cmake --install "$root/build/$system" --prefix "$work/$tree" --component program --strip
  for runtime in "${@:4}"; do runtimes+=("$("$compiler" "-print-file-name=$runtime")"); done
  add_licences "build/$system" "$work/$tree" "${runtimes[@]}"
}

package_portable() {
  need_old_glibc
  gather portable linux-x86_64-portable x86_64-conda-linux-gnu-g++ libstdc++.a libgcc.a crt1.o
  tar -czf "$packages/$tree.tar.gz" -C "$work" --owner=0 --group=0 "$tree"
}

package_windows() {
  need_mingw
  gather windows windows-x86_64 x86_64-w64-mingw32-g++-posix libstdc++.a libgcc.a libwinpthread.a libmingwex.a
  (cd "$work" && cmake -E tar cf "$packages/$tree.zip" --format=zip "$tree")
}

(($# > 0)) || set -- native portable windows
for kind; do
  if [[ ! $kind =~ ^(native|portable|windows)$ ]]; then
    say "there is no package \"$kind\"; choose native, portable or windows"
    exit 2
  fi
done
need python3
rm -rf "$packages"
mkdir -p "$packages"
for kind; do "package_$kind"; done
cd "$packages"
sha256sum posewire* >SHA256SUMS
say "made, in build/packages:" posewire* SHA256SUMS
