#!/usr/bin/env bash
# Breaks the code on purpose, in a copy, and fails unless the tests catch each break.
set -euo pipefail
cd "$(dirname "$0")/.."

Scripts/dependencies.sh core helpers test
mkdir -p .build/mutant
git ls-files -z | xargs -0 cp --parents --preserve=mode -t .build/mutant
cd .build/mutant

# mutate NAME TESTS SED_SCRIPT FILE...
mutate() {
  local file caught
  sed -i.original -E "$3" "${@:4}"
  for file in "${@:4}"; do
    if cmp -s "$file" "$file.original"; then echo "$1: the edit does not apply to $file." >&2 && exit 1; fi
  done
  swift build --build-tests >build.log 2>&1 || { cat build.log && exit 1; }
  swift test --skip-build --filter "$2" >test.log 2>&1 || true
  for file in "${@:4}"; do cp "$file.original" "$file" && rm "$file.original"; done
  caught=$(sed -nE 's/^✘ Test (\w+)\(.* failed after.*/\1/p' test.log | sort -u | xargs)
  echo "$1: caught by ${caught:?nothing}"
}

# Both pinctl and the backend count first, so it takes two edits to answer an uncounted guess.
mutate "compare before counting" 'anUncountedGuess|theAttemptIsSaved' '
  /if let entry = decision.entry \{ try save/ s/decision.entry/&, entry == .clear/
  s/^    case .wrong:/& try save(counted ?? before, of: current)/
  s/(countAttempt.*) save: store/\1 save: { _ in }/
  s/return (try attempt.compare.*) save: store\)/let verdict = \1 save: { _ in }); if case .wrong = verdict { try store(counter) }; return verdict/
' Sources/Core/Wallet/Check/PinCheck.swift Sources/Core/Backend/CountingBackend.swift
mutate "no lock" 'sixtyFourAtOnceGetThree|withoutLocking' \
  's/flock\(file.number, .*LOCK_NB\)/Int32(0)/' Sources/Core/Platform/FileLock.swift
mutate "the date as clock" theDateDoesNot 's/CLOCK_BOOTTIME/CLOCK_REALTIME/' Sources/Core/Platform/Clock.swift
