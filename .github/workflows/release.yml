name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Make each download, unpack it and use it
        run: scripts/packaging.sh
      - name: The tag names this version
        run: build/bin/posewire --version | grep -F "posewire ${GITHUB_REF_NAME#v} "
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: build/packages

  real-windows:
    needs: package
    runs-on: windows-2022
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - uses: actions/setup-python@v6
        with:
          python-version: '3.11'
      - run: |
          Expand-Archive posewire-*.zip -DestinationPath unpacked
          Add-Content $env:GITHUB_PATH (Resolve-Path unpacked/*/bin).Path
      - run: posewire init python --example 'my port'
      - run: posewire check -- python 'my port/adapter.py'

  publish:
    needs: real-windows
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - run: sha256sum -c SHA256SUMS
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload --clobber "$GITHUB_REF_NAME" posewire* SHA256SUMS
