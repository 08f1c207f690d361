#!/usr/bin/env bash
# The one step of action.yml.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

[[ -n ${POSEWIRE_PROGRAM:-} ]] || build_program posewire
reports=$(mktemp -d "${RUNNER_TEMP:?}/posewire.XXXXXX")
options=() adapter=()
eval "options=(${POSEWIRE_OPTIONS:-}
) adapter=(${POSEWIRE_COMMAND:-}
)"

# An adapter's text is in the log, and must not be taken for commands to the runner.
token=$(od -An -N16 -tx8 /dev/urandom | tr -d ' ')
echo "::stop-commands::$token"
status=0
"${POSEWIRE_PROGRAM:-$root/build/bin/posewire}" check --json "$reports/posewire.json" \
  --junit "$reports/posewire.xml" --html "$reports/posewire.html" --markdown "$reports/posewire.md" \
  ${options[@]+"${options[@]}"} -- ${adapter[@]+"${adapter[@]}"} 2>&1 || status=$?
echo "::$token::"

verdict=could-not-run
if [[ -f $reports/posewire.md ]]; then
  cat "$reports/posewire.md" >>"${GITHUB_STEP_SUMMARY:?}"
  verdict=$(sed -n 's/^"verdict":"\([a-z-]*\)".*/\1/p' "$reports/posewire.json")
fi
printf 'verdict=%s\nreports=%s\n' "$verdict" "$reports" >>"${GITHUB_OUTPUT:?}"
exit "$status"
