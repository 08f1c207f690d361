name: Nightly
on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v6
      - uses: actions/cache/restore@v5
        with:
          path: build/corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-
      - run: ./dev fuzz 600
      - run: ./dev coverage
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: build/corpus
          key: corpus-${{ github.run_id }}
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: findings
          path: build/findings

  portability:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: ./dev cross
      - run: scripts/packaging.sh

  toolchains:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        toolchain: [oldest-gcc, newest-gcc, newest-clang]
    steps:
      - run: apt-get update && apt-get install -y ca-certificates
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: ./dev matrix ${{ matrix.toolchain }}

  newer-systems:
    runs-on: ubuntu-latest
    container: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: ['debian:13', 'ubuntu:24.04']
    steps:
      - uses: actions/checkout@v6
      - run: ./dev run
      - run: ./dev test

  evidence:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: ./dev evidence
      - run: ./dev live
      - run: ./dev browser

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          command: python3 conformance/kits/python/example_adapter.py

  exhaustive:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - run: ./dev build
      - run: >
          build/bin/posewire check --exhaustive --shard ${{ matrix.shard }}/4
          --json shard-${{ matrix.shard }}.json --plugin build/lib/libexample_codec.so
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  verdict:
    needs: exhaustive
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
      - run: ./dev run report shard-*.json
