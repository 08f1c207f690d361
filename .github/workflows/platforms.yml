name: Platforms
on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: '47 3 * * *'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-2022, preset: msvc, bootstrap: bat }
          - { system: macos-15, preset: vcpkg, bootstrap: sh }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    env:
      POSEWIRE_POWERSHELL: pwsh
      VCPKG_ROOT: ${{ github.workspace }}/build/vcpkg-tool
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          repository: microsoft/vcpkg
          ref: '2025.06.13'
          fetch-depth: 0  # a baseline is looked up in the history
          path: build/vcpkg-tool
      - uses: actions/setup-python@v6
        with:
          python-version: '3.11'
      - if: runner.os == 'macOS'
        run: brew install pkgconf
      - run: ./build/vcpkg-tool/bootstrap-vcpkg.${{ matrix.bootstrap }} -disableMetrics
      - run: cmake --preset ${{ matrix.preset }}
      - run: cmake --build build/vcpkg --config Release -j 3
      - run: ctest --test-dir build/vcpkg -C Release -j 3 --output-on-failure --no-tests=error

  cross:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        command: [windows, macos]
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: ./dev ${{ matrix.command }}
