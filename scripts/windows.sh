#!/usr/bin/env bash
# usage: windows.sh [--quick | CTEST_ARGUMENT...]
# Builds build/windows/bin/posewire.exe with MinGW, and runs it and the tests under Wine.
# --quick only compiles the code that is particular to Windows.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/foreign.sh
source "$root/scripts/foreign.sh"

work=$(mktemp -d)
trap 'stop_wine; rm -rf "$work"' EXIT
exe=$root/build/windows/bin/posewire.exe
native=$root/build/bin/posewire
python=$kept/windows-python/python.exe

fail() {
  say "$@"
  exit 1
}

compile_the_windows_half() {
  need libasio-dev libfmt-dev
  ln -s /usr/include/{asio,fmt} "$work/"
  printf '#include "%s"\n' "$root"/conformance/base/platform/{socket,error_tail,windows/*}.cpp |
    x86_64-w64-mingw32-g++-posix -std=c++20 -Wall -Wextra -Wpedantic -Wshadow -Werror -DNOMINMAX -D_WIN32_WINNT=0x0A00 \
      "-I$root/conformance/base" -isystem "$work" -fsyntax-only -x c++ -
  echo "the Windows half of platform/ compiles"
}

needs_only_the_systems_dlls() {
  local others
  others=$(x86_64-w64-mingw32-objdump -p "$exe" | sed -n 's/.*DLL Name: //p' |
    grep -viE '^(advapi32|kernel32|msvcrt|mswsock|ws2_32)\.dll$' || true)
  [[ -z $others ]] || fail "posewire.exe needs $others"
}

generates_the_same_vectors() {
  local file
  wine "$exe" vectors generate vectors >/dev/null
  for file in vectors/*; do cmp "$file" "$root/$file"; done
}

sends_the_same_requests() {
  local options=(check --seed 7 --cases 20)
  "$native" "${options[@]}" --record linux.jsonl -- "$native" serve >/dev/null
  wine "$exe" "${options[@]}" --record windows.jsonl -- "$exe" serve >/dev/null
  cmp linux.jsonl windows.jsonl
}

# Those that were started from this folder. Wine's processes are Linux's too.
pythons_running() {
  local process count=0
  for process in /proc/[0-9]*; do
    if [[ $process/cwd -ef . ]] && grep -qs '^python.exe$' "$process/comm"; then count=$((count + 1)); fi
  done
  echo "$count"
}

# Wine turns SIGINT into Ctrl-C.
ctrl_c_writes_the_report_and_leaves_no_process() {
  local status=0 check
  set -m  # or a background job would ignore SIGINT
  wine "$exe" check --timeout 600 --json report.json -- "$python" \
    "$root/conformance/tests/fixtures/unruly_adapter.py" hangs-with-children pids >interrupted.txt &
  check=$!
  set +m
  until [[ -s pids ]]; do kill -0 "$check" && sleep 0.1; done
  (($(pythons_running) == 3)) || fail "the adapter and its two helpers were not seen"
  kill -INT "$check"
  wait "$check" || status=$?
  ((status == 2)) || fail "the status was $status"
  grep -q 'INCOMPLETE: interrupted' interrupted.txt
  test -s report.json
  (($(pythons_running) == 0)) || fail "the adapter or its helpers were left running"
}

need_mingw
if [[ ${1:-} == --quick ]]; then
  compile_the_windows_half
  exit
fi
conda_prefix windows-python --platform win-64 python=3.11
test_libraries=libgtest-dev configure_for windows "-DPython3_EXECUTABLE=$python" \
  -DPOSEWIRE_BUILD_TESTS=ON
build_for windows all
build_program posewire
start_wine
cd "$work"
for check in needs_only_the_systems_dlls generates_the_same_vectors sends_the_same_requests \
  ctrl_c_writes_the_report_and_leaves_no_process; do
  say "posewire.exe: ${check//_/ }"
  "$check"
done
ctest --test-dir "$root/build/windows" --output-on-failure --no-tests=error -j "$(nproc)" "$@"
