#!/usr/bin/env bash
# Lints, builds, and runs the tests against the release binaries, installing what is missing.
#   Scripts/test.sh --quick         lint and the fast unit tests, with no release build
#   Scripts/test.sh --thorough      also the sweep with every fault at every call, KeePassXC and KWallet,
#                                   later Electrums, 20 audits of each planted fault, the packages under systemd, libFuzzer, and the mutants
#   Scripts/test.sh --providers     only the keyring backend on KeePassXC and KWallet
#   Scripts/test.sh --filter TPM    other arguments go to `swift test`, and skip the gates
set -euo pipefail
cd "$(dirname "$0")/.."

# The test build has all the code, so the release build needs none of these, and serves install.sh as it is.
strict=(-Xswiftc -warnings-as-errors --explicit-target-dependency-import-check error)
# A folder of its own lets the test build run beside the release build.
testing=(-debug-info-format none --disable-xctest -Xswiftc -index-ignore-system-modules --scratch-path .build/tests)
# From nothing, whole modules compile in half the time. After a change, single files do.
whole_modules=(--scratch-path .build/all-tests -Xswiftc -whole-module-optimization -Xswiftc -disable-batch-mode
  -Xswiftc -no-emit-module-separately-wmo -Xswiftc -num-threads -Xswiftc 1)
mkdir -p .build && : >.build/times
trap 'printf "\nSeconds for each stage:\n%s\n%6d  in all\n" "$(<.build/times)" "$SECONDS"' EXIT

# stage NAME COMMAND...
stage() {
  local start=$SECONDS
  "${@:2}"
  printf '%6d  %s\n' $((SECONDS - start)) "$1" >>.build/times
}

# wait_for JOB...: fails if any of them did, once all have ended.
wait_for() {
  local job status=0
  for job in "$@"; do wait "$job" || status=$?; done
  return "$status"
}

lint() {
  swift format lint --strict --parallel --recursive Package.swift Sources Tests
  find .ci/run Scripts Packaging Tests -type f \( -name run -o -name '*.sh' -o -name '*.postinst' -o -name '*.prerm' -o -name '*.postrm' \) -exec shellcheck -x {} +
  .build/peers/bin/ruff check --quiet --no-cache Tests Examples Scripts
  .build/peers/bin/mypy --strict --no-error-summary --cache-dir .build/mypy Examples Scripts
  Scripts/mutate.sh --check
}

# tools [PACKAGE_GROUP]
tools() {
  Scripts/dependencies.sh test "$@"
  Scripts/peers.sh
  lint
}

# prepare RELEASE_BUILD [PACKAGE_GROUP]: each of the three leaves a core idle for long, so they run together.
prepare() {
  local jobs=()
  Scripts/require-swift.sh
  stage "installing the libraries" Scripts/dependencies.sh core helpers
  stage "beside each other: the tests' tools, and lint" tools "${@:2}" &
  jobs+=($!)
  stage "beside each other: the test build" swift build --build-tests "${testing[@]}" "${strict[@]}" &
  jobs+=($!)
  if $1; then
    stage "beside each other: the release build" Scripts/build.sh &
    jobs+=($!)
  fi
  wait_for "${jobs[@]}"
}

# The two ways in which docs/ci.md has users gate their own CI.
gates() {
  PATH=$PWD/.build/release:$PATH Scripts/brute-force.sh
  apart .build/release/pinctl simulate --max-limit 10 --junit .build/simulate.xml
}

# No test may reach this machine's own system service, which new wallets would take.
apart() {
  if [[ ! -e /run/pinctl ]]; then
    "$@"
    return
  fi
  local in=(--map-root-user) back=(unshare --map-user="$EUID" --map-group="$(id -g)")
  ((EUID != 0)) || in=() back=()
  unshare "${in[@]}" --mount sh -c 'mount -t tmpfs none /run/pinctl && exec "$@"' sh "${back[@]}" "$@"
}

run_tests() { PINCTL_TEST_BINARIES=$PWD/.build/release apart swift test --skip-build "${testing[@]}" "$@"; }

# A runner has one thread for each core, and starts a test's cases only between all the others. So the mostly idle
# suites get one of their own, or they would end long after the rest. The sweep's fills the cores whenever a test waits.
run_all_tests() {
  local waiting='EndToEndTests.(Auditing|Manual)/' sweep=EndToEndTests.CrashSweep/ jobs=() status=0
  run_tests --ignore-lock --filter "$waiting" >.build/waiting.log 2>&1 &
  jobs+=($!)
  run_tests --ignore-lock --filter "$sweep" >.build/sweep.log 2>&1 &
  jobs+=($!)
  run_tests --ignore-lock --skip "$waiting|$sweep" || status=$?
  wait_for "${jobs[@]}" || status=$?
  cat .build/waiting.log .build/sweep.log
  return "$status"
}

# run_everything [PACKAGE_GROUP]
run_everything() {
  testing+=("${whole_modules[@]}")
  prepare true "$@"
  stage gates gates
  : >.build/objects
  PINCTL_TEST_OBJECTS=$PWD/.build/objects stage tests run_all_tests
  stage "the schema" .build/peers/bin/python Scripts/check_objects.py .build/objects
}

case ${1-} in
  "")
    # In memory, the tests' fsyncs cost nothing. A container's /dev/shm is small, and runs no programs. --thorough stays on the disk.
    if [[ $(findmnt --noheadings --output OPTIONS --target /dev/shm) != *noexec* ]]; then export TMPDIR=${TMPDIR:-/dev/shm}; fi
    run_everything
    ;;
  --thorough)
    PINCTL_TEST_ELECTRUMS=$(Scripts/electrum.sh)
    export PINCTL_TEST_THOROUGH=1 PINCTL_TEST_PROVIDERS=1 PINCTL_TEST_ELECTRUMS
    Scripts/dependencies.sh audited
    run_everything providers
    unset PINCTL_TEST_THOROUGH
    stage packaging Scripts/package.sh
    stage booting Scripts/boot.sh
    stage "beside each other: fuzzing" Scripts/fuzz.sh 20 &
    fuzzing=$!
    stage "beside each other: the mutants" Scripts/mutate.sh &
    wait_for "$fuzzing" $!
    ;;
  --quick)
    prepare false
    # Beside the end-to-end tests, this leaves out those that try thousands of PINs or start services.
    stage tests apart swift test --skip-build "${testing[@]}" \
      --skip 'EndToEndTests|BackendTests|survivesEveryFlipped|WithTheModel|AllSixDigitPins'
    ;;
  --providers)
    prepare true providers
    PINCTL_TEST_PROVIDERS=1 stage tests run_tests --filter KeyringProviderTests
    ;;
  *)
    prepare true
    stage tests run_tests "$@"
    ;;
esac
