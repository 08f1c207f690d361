#!/usr/bin/env bash
# Runs each kit as its user would: the starters, the example, the language's linter and type checker,
# and the tests of its loop in conformance/kits/tests. POSEWIRE names a program to use as it is.
#   scripts/kits.sh [c | csharp | python | rust | typescript]...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
tests=$root/conformance/kits/tests

fetch() {
  from_conda "$@" && return
  say "there is no $1, and no micromamba to install it with"
  exit 2
}

# Runs a command, which must exit with that status and print that text.
expect() {
  local status=$1 text=$2 got=0
  shift 2
  "$@" >output.log 2>&1 || got=$?
  ((got == status)) && grep -F -- "$text" output.log && return
  cat output.log
  say "expected status $status and '$text' from: $*"
  exit 1
}

# The command must print that verdict, with life after a refusal judged.
conforming() {
  expect 0 "$@"
  grep -F RCV-12 output.log || return 0
  say "a receiver stops at a refusal in: ${*:2}"
  exit 1
}

# Writes both projects, and runs the commands that `init` prints. $2 is the example's further parts.
starter_and_example() {
  expect 1 'still to do: pack, unpack' bash -c "$(posewire init "$1" starter | tail -n 1)"
  conforming "$conforms${2:-}" bash -c "$(posewire init "$1" --example example | tail -n 1)"
}
conforms='CONFORMS at level exact: core, selection, receiver, sender'

# Fills in the one-hook starter, hook/$2, and runs the commands that `init` prints. It takes the place
# of the example's main file, $3, since the rest is built there already.
one_hook() {
  local commands
  commands=$(posewire init "$1" --role decoder hook | tail -n 1)
  sed -f "$tests/fill/$1.sed" "hook/$2" >"example/${3:-$2}"
  commands=${commands/cd hook/cd example}
  commands=${commands/npm install && /}
  # C#'s other projects have tried its standard streams.
  [[ $1 != csharp ]] || commands="${commands/ -- / --socket -- } --port {port}"
  conforming "$client_conforms" bash -c "${commands/--role decoder --table full/${as_a_client[*]}}"
}
as_a_client=(--role decoder --table '10x4,8x4,6x16' --cases 5)
client_conforms='CONFORMS at level exact as a decoder'

exchange() { python3 "$tests/exchange.py" "$@"; }

kit_c() {
  need gcc make clang-tidy
  CPPFLAGS=-Werror starter_and_example c ', lanes, transform, mixed'
  CPPFLAGS=-Werror one_hook c codec.c plugin.c
  expect 2 'DOES NOT CONFORM' env -u POSEWIRE make -C hook check CPPFLAGS=-Werror
  local kit=$root/conformance/kits/c
  cp "$kit/example_hook.c" example/plugin.c
  make -s -C example "CPPFLAGS=-Werror -I$kit"
  conforming "$client_conforms" posewire check "${as_a_client[@]}" --plugin example/libcodec.so
  clang-tidy --quiet "--config-file=$root/.clang-tidy" "$kit"/{starter/,example/,}*.c -- -std=c99 -Istarter \
    2> >(sed '/ warnings\? generated\.$/d' >&2)
}

kit_csharp() {
  # SDK 8 is the oldest that the kit supports, and comes with .NET Standard 2.1; 10 downloads it.
  fetch dotnet dotnet-sdk=8
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 \
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
  starter_and_example csharp
  dotnet format whitespace --folder --verify-no-changes .
  one_hook csharp Codec.cs ExampleCodec.cs
  cp starter/Codec.cs example/ExampleCodec.cs
  sed 's/\bCodec\b/Hook/' hook/Codec.cs >example/Hook.cs
  expect 0 netstandard2.1/Adapter.dll dotnet build example -c Unity -p:EnableNETAnalyzers=true -p:AnalysisMode=Recommended
  expect 0 probe/Released.dll dotnet build "$tests/csharp-1.0.0" -o probe --artifacts-path artifacts
  exchange "$tests"/{loop,typed}.jsonl -- dotnet probe/Released.dll
  exchange "$tests/floats.jsonl" -- dotnet probe/Released.dll floats
}

kit_python() {
  need python3 flake8 mypy
  starter_and_example python
  flake8 --max-line-length 100 .
  mypy --strict --python-version 3.9 starter/*.py "$root/conformance/kits/python/hook_adapter.py"
  mypy --strict --python-version 3.9 example/*.py
  one_hook python adapter.py
  expect 1 'to do: give' posewire check "${as_a_client[@]}" --fail-fast -- python3 hook/adapter.py
  PYTHONPATH=starter exchange "$tests/floats.jsonl" -- python3 "$tests/float_probe.py"
  # As under a Windows code page.
  PYTHONPATH=starter PYTHONIOENCODING=cp1252 exchange "$tests/loop.jsonl" -- python3 "$tests/probe.py"
}

kit_rust() {
  fetch cargo rust
  starter_and_example rust
  conforming "$conforms" posewire check --plugin example/target/release/libcodec.so
  local project
  for project in starter example; do
    (cd $project && cargo fmt --all --check && cargo clippy --quiet --workspace -- -D warnings)
  done
  one_hook rust src/lib.rs
  cp hook/src/lib.rs starter/src
  (cd starter && cargo fmt --check && cargo clippy --quiet -- -D warnings)
  cp "$tests/float_probe.rs" starter/src/lib.rs
  (cd starter && cargo build --quiet --release)
  exchange "$tests/floats.jsonl" -- starter/target/release/adapter
  exchange "$tests/floats.jsonl" -- posewire serve --plugin starter/target/release/libcodec.so
  cp "$tests/probe.rs" starter/src/lib.rs
  (cd starter && cargo build --quiet --release)
  exchange "$tests"/{loop,typed}.jsonl -- starter/target/release/adapter
  exchange "$tests/typed.jsonl" -- posewire serve --plugin starter/target/release/libcodec.so
  expect 1 'no id for' posewire check --only identity --plugin starter/target/release/libcodec.so
}

kit_typescript() {
  fetch npm nodejs
  export npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false npm_config_prefer_offline=true
  starter_and_example typescript
  say "installing eslint from npm"
  cp "$tests/eslint.config.js" example
  cp starter/src/codec.ts example/src/starter.ts
  cp "$root/conformance/kits/typescript/hook/codec.ts" starter/src/hook.ts
  cp starter/src/hook.ts example/src
  cp "$tests"/{,float_}probe.ts example/src
  (cd example && npm install --silent --no-save eslint@9 @eslint/js@9 typescript-eslint@8 && npx eslint src)
  one_hook typescript src/codec.ts
  cp "$tests/probe.ts" starter/src/codec.ts
  cp "$tests/float_probe.ts" starter/src
  (cd starter && npm run --silent build)
  exchange "$tests"/{loop,typed}.jsonl -- node starter/out/adapter.js
  exchange "$tests/floats.jsonl" -- node starter/out/float_probe.js
}

(($# > 0)) || set -- c csharp python rust typescript
for language; do
  declare -F "kit_$language" >/dev/null || { say "there is no kit for $language" && exit 2; }
done
[[ -n ${POSEWIRE:-} ]] || build_program posewire
need python3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin"
ln -s "$(realpath "${POSEWIRE:-$root/build/bin/posewire}")" "$work/bin/posewire"
PATH=$work/bin:$PATH
TIMEFORMAT='dev: it took %0U s of user time and %0S s of system time'
for language; do
  say "the $language kit"
  mkdir "$work/$language"
  cd "$work/$language"
  time "kit_$language"
done
