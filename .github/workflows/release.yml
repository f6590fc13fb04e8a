name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/opensim
      - run: sudo apt-get update && sudo apt-get install --yes gcc-mingw-w64-x86-64
      - run: rustup target add x86_64-pc-windows-gnu aarch64-unknown-linux-gnu aarch64-apple-darwin x86_64-apple-darwin
      # A platform that is named cannot be skipped.
      - run: cargo xtask dist linux-x86_64 windows-x86_64 linux-arm64 macos-arm64 macos-x86_64
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  check:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: windows-x86_64, runner: windows-latest }
          - { platform: macos-arm64, runner: macos-latest }
          - { platform: macos-x86_64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: packaging/check-sdk dist/heft-*-sdk-${{ matrix.platform }}.*
        shell: bash

  publish:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
      - run: sha256sum heft-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes heft-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
