#!/usr/bin/env bash
# Lints, builds, and runs every test against the release binaries, installing what is missing.
# Arguments go to `swift test` and skip the other steps, as in: Scripts/test.sh --filter TPM
set -euo pipefail
cd "$(dirname "$0")/.."

Scripts/dependencies.sh core helpers test package
strict=(-Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error)

if (($# == 0)); then
  swift format lint --strict --recursive Package.swift Sources Tests
  find .ci/run Scripts Tests -type f \( -name run -o -name '*.sh' \) -exec shellcheck {} +
fi

Scripts/build.sh "${strict[@]}"
swift build --build-tests "${strict[@]}"

if (($# == 0)); then
  PATH=$PWD/.build/release:$PATH Scripts/brute-force.sh
  .build/release/pinctl simulate --max-guesses 10 --junit .build/simulate.xml
  Scripts/fuzz.sh --quick
fi

PINCTL_TEST_BINARIES=$PWD/.build/release swift test --skip-build "$@"
