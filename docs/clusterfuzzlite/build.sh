#!/bin/bash
# Builds the fuzzers of posewire_add_fuzzers(my_codec). Replace my_codec with your target's name.
set -euo pipefail
prefix=my_codec_fuzz

# The service may have put a fresh clone in place of the image's.
[[ ! -f .gitmodules ]] || git submodule update --init

# CMake reads $CC, $CXX, $CFLAGS and $CXXFLAGS, and posewire reads $LIB_FUZZING_ENGINE.
cmake -S . -B "$WORK/build" "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$WORK/bin"
cmake --build "$WORK/build" --target "${prefix}_all" --parallel "$(nproc)"

# If you gave a REGISTRY or KNOWN_FAILURES, copy those files to "$OUT" here.

for program in "$WORK/bin/$prefix"_*; do
  name=$(basename "$program")
  seeds=$WORK/seeds/$name
  "$program" "--write-seeds=$seeds"
  [[ -d $seeds ]] || continue  # the codec does not offer this part
  cp "$program" "$OUT"
  zip -qj "$OUT/${name}_seed_corpus.zip" "$seeds"/*
  printf '[libfuzzer]\nlen_control = 0\n' >"$OUT/$name.options"
done
