#!/usr/bin/env bash
# Lints, builds, and runs the tests against the release binaries, installing what is missing.
#   Scripts/test.sh --quick         lint and the fast unit tests, with no release build
#   Scripts/test.sh --thorough      also the sweep with no state skipped, KeePassXC and KWallet,
#                                   later Electrums, libFuzzer with AddressSanitizer, and the mutants
#   Scripts/test.sh --providers     only the keyring backend on KeePassXC and KWallet
#   Scripts/test.sh --filter TPM    other arguments go to `swift test`, and skip the other steps
set -euo pipefail
cd "$(dirname "$0")/.."

strict=(-Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error)
times=()
trap 'printf "%s\n" "" "Seconds for each stage:" "${times[@]}" "$(printf "%6d  in all" "$SECONDS")"' EXIT

# stage NAME COMMAND...
stage() {
  local start=$SECONDS
  "${@:2}"
  times+=("$(printf '%6d  %s' $((SECONDS - start)) "$1")")
}

install_missing() {
  Scripts/require-swift.sh
  Scripts/dependencies.sh core helpers test "$@"
  Scripts/peers.sh
}

lint() {
  swift format lint --strict --parallel --recursive Package.swift Sources Tests
  find .ci/run Scripts Tests -type f \( -name run -o -name '*.sh' \) -exec shellcheck {} +
  .build/peers/bin/ruff check --quiet --no-cache Tests
  Scripts/mutate.sh --check
}

build_both() {
  stage "release build" Scripts/build.sh "${strict[@]}"
  stage "test build" swift build --build-tests "${strict[@]}"
}

# The two ways in which docs/ci.md has users gate their own CI.
gates() {
  PATH=$PWD/.build/release:$PATH Scripts/brute-force.sh
  .build/release/pinctl simulate --max-limit 10 --max-guesses 10 --junit .build/simulate.xml
}

run_tests() { PINCTL_TEST_BINARIES=$PWD/.build/release swift test --skip-build "$@"; }

# run_everything [PACKAGE_GROUP]
run_everything() {
  stage install install_missing "$@"
  stage lint lint
  build_both
  stage gates gates
  stage tests run_tests
}

case ${1-} in
  "") run_everything ;;
  --thorough)
    PINCTL_TEST_ELECTRUMS=$(Scripts/electrum.sh)
    export PINCTL_TEST_THOROUGH=1 PINCTL_TEST_PROVIDERS=1 PINCTL_TEST_ELECTRUMS
    run_everything providers
    unset PINCTL_TEST_THOROUGH
    stage fuzzing Scripts/fuzz.sh 20
    stage mutants Scripts/mutate.sh
    ;;
  --quick)
    stage install install_missing
    stage lint lint
    stage "test build" swift build --build-tests "${strict[@]}"
    # Beside the end-to-end tests, this leaves out those that try thousands of PINs or start services.
    stage tests swift test --skip-build --skip 'EndToEndTests|BackendTests|survivesEveryFlipped|WithTheModel|AllSixDigitPins'
    ;;
  --providers)
    stage install install_missing providers
    build_both
    PINCTL_TEST_PROVIDERS=1 stage tests run_tests --filter KeyringProviderTests
    ;;
  *)
    stage install install_missing
    build_both
    stage tests run_tests "$@"
    ;;
esac
