# Builds a release archive for each platform. Each has the Godot addon's library for all three.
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
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.os }}
          if-no-files-found: error
          path: |
            engines/godot/extension/target/release/libanimtune_godot.so
            engines/godot/extension/target/release/libanimtune_godot.dylib
            engines/godot/extension/target/release/animtune_godot.dll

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
