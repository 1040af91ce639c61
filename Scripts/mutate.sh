#!/usr/bin/env bash
# Breaks the code on purpose, in a copy, and fails unless the tests catch each break.
set -euo pipefail
cd "$(dirname "$0")/.."

Scripts/dependencies.sh core helpers test
mkdir -p .build/mutant
git ls-files -z | xargs -0 cp --parents --preserve=mode -t .build/mutant
cd .build/mutant

# mutate NAME TESTS FILE SED_SCRIPT
mutate() {
  cp "$3" original
  sed -i -E "$4" "$3"
  if cmp -s "$3" original; then echo "$1: the edit does not apply any more." >&2 && exit 1; fi
  swift build --build-tests >build.log 2>&1 || { cat build.log && exit 1; }
  swift test --skip-build --filter "$2" >test.log 2>&1 || true
  cp original "$3"
  caught=$(sed -nE 's/^✘ Test (\w+)\(.* failed after.*/\1/p' test.log | sort -u | xargs)
  echo "$1: caught by ${caught:?nothing}"
}

mutate "compare before counting" 'anUncountedGuess|theAttemptIsSaved' Sources/Wallet/PinCheck.swift \
  '/try tracker.save\(counted\)/d; s/^    case .wrong:/&\n      try tracker.save(counted)/'
mutate "no lock" 'sixtyFourAtOnceGetThree|withoutLocking' Sources/Platform/FileLock.swift \
  's/flock\(file.number, .*LOCK_NB\)/Int32(0)/'
mutate "the date as clock" 'theDateDoesNot|aClockThatWentBackGives' Sources/Platform/Clock.swift \
  's/CLOCK_BOOTTIME/CLOCK_REALTIME/'
