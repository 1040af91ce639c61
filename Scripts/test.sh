#!/usr/bin/env bash
# Lints, builds, and runs every test against the release binaries, installing what is missing.
#   Scripts/test.sh --quick         lint and the unit tests, with no release build
#   Scripts/test.sh --providers     the keyring backend on KeePassXC and KWallet, which it installs
#   Scripts/test.sh --filter TPM    other arguments go to `swift test`, and skip the other steps
set -euo pipefail
cd "$(dirname "$0")/.."

Scripts/require-swift.sh
Scripts/dependencies.sh core helpers test package
Scripts/peers.sh
strict=(-Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error)

lint() {
  swift format lint --strict --parallel --recursive Package.swift Sources Tests
  find .ci/run Scripts Tests -type f \( -name run -o -name '*.sh' \) -exec shellcheck {} +
  .build/peers/bin/ruff check --quiet --no-cache Tests
}

if [[ ${1-} == --quick ]]; then
  lint
  swift build --build-tests "${strict[@]}"
  # Beside the end-to-end tests, this leaves out those that try thousands of PINs or start services.
  exec swift test --skip-build --skip 'EndToEndTests|BackendTests|survivesEveryFlipped|WithTheModel|AllSixDigitPins'
fi

if [[ ${1-} == --providers ]]; then
  Scripts/dependencies.sh providers
  export PINCTL_TEST_PROVIDERS=1
  set -- --filter KeyringProviderTests
fi

(($# > 0)) || lint
Scripts/build.sh "${strict[@]}"
swift build --build-tests "${strict[@]}"

if (($# == 0)); then
  PATH=$PWD/.build/release:$PATH Scripts/brute-force.sh
  .build/release/pinctl simulate --max-limit 10 --max-guesses 10 --junit .build/simulate.xml
  Scripts/fuzz.sh --quick
fi

PINCTL_TEST_BINARIES=$PWD/.build/release swift test --skip-build "$@"
