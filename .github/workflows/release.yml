name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A program built on the oldest Linux also runs on the newer ones.
        system: [ubuntu-24.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      # Windows would otherwise get CRLF in the files that are built into the program.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # The two builds have one path, so each is tried before the next replaces it. Only the full one has `trials`.
      - run: ./dev dist && target/release/shakedown trials Petrel
      - run: ./dev dist --light && target/release/shakedown stats Petrel
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum shakedown-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" shakedown-* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
