name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # On macOS the daemon is built against the real EventKit, on Linux against the stand-in.
      REQUIRED_PROGRAMS: jsc swiftc
      LONG_TESTS: 1
    steps:
      - uses: actions/checkout@v5
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes libjavascriptcoregtk-bin
      - if: runner.os == 'macOS'
        run: echo /System/Library/Frameworks/JavaScriptCore.framework/Versions/Current/Helpers >> "$GITHUB_PATH"
      - run: deno task check
      - run: deno task test
      - run: deno task test:shipping
      - run: deno task compile
      - run: deno task smoke dist/apple-notes-reminders-mcp
