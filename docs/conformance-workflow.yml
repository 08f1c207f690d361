# Copy this to .github/workflows/ in your codec's repository. It expects posewire as a submodule in
# third_party/posewire. Replace `python3 adapter.py` with your adapter's command.
name: Pose format
on: [push, pull_request]
permissions:
  contents: read
jobs:
  conformance:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates python3 clang libclang-rt-14-dev
      - uses: actions/checkout@v6
        with:
          submodules: true
      - id: check
        uses: ./third_party/posewire
        with:
          command: python3 adapter.py
      - run: third_party/posewire/dev build
      - uses: actions/cache/restore@v5
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - name: Fuzz
        id: fuzz
        run: |
          third_party/posewire/build/bin/posewire-fuzz --write-seeds=corpus -- python3 adapter.py
          third_party/posewire/build/bin/posewire-fuzz -max_total_time=120 corpus -- python3 adapter.py
      # actions/cache alone would save nothing after a finding.
      - if: ${{ always() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/cache/save@v5
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: posewire
          path: |
            ${{ steps.check.outputs.reports }}
            finding-*
            crash-*
            timeout-*
            oom-*
            corpus
