# Builds a release archive for each platform. Each has the Godot addon's library and the shared C library for all three.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  library:
    strategy:
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo build --release --locked --manifest-path engines/godot/extension/Cargo.toml
      - run: cargo build --release --locked --manifest-path engines/c/library/Cargo.toml
      - run: |
          mkdir libraries
          find engines/godot/extension/target/release engines/c/library/target/release -maxdepth 1 \
            \( -name '*.so' -o -name '*.dylib' -o -name '*.dll' -o -name '*.dll.lib' \) -exec cp {} libraries \;
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.os }}
          if-no-files-found: error
          path: libraries

  archive:
    needs: library
    strategy:
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: libraries
      - run: |
          rm -r "libraries/library-${{ matrix.os }}"
          .ci/release libraries/*/*
      - uses: actions/upload-artifact@v4
        with:
          name: animtune-${{ matrix.os }}
          if-no-files-found: error
          path: target/animtune-*.tar.gz
