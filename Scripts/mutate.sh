#!/usr/bin/env bash
# Breaks the code on purpose, in a copy, and fails unless the tests catch each break.
# Usage: Scripts/mutate.sh [--check | PATTERN]
#   --check  only see that each edit applies, and that each claim in docs/security.md has one
#   PATTERN  only the mutants whose names match
set -euo pipefail
cd "$(dirname "$0")/.."

selection=${1-} tested=() chosen=() survivors=0
flags=(-debug-info-format none --disable-xctest -Xswiftc -index-ignore-system-modules)
if [[ $selection != --check ]]; then
  Scripts/dependencies.sh core helpers test
  Scripts/peers.sh
  # Without the peers, the tests that need them would be skipped.
  mkdir -p .build/mutant/.build
  ln -sfn "$PWD/.build/peers" .build/mutant/.build/peers
  # Only what differs is copied, and so built again.
  git ls-files | while read -r file; do
    cmp -s "$file" ".build/mutant/$file" || cp --parents --preserve=mode -t .build/mutant "$file"
  done
  cd .build/mutant
fi

build() { swift build --build-tests "${flags[@]}" >build.log 2>&1 || { cat build.log && exit 1; }; }
run_tests() { swift test --skip-build "${flags[@]}" "${@/#/--filter=}" >test.log 2>&1; }

# mutant NAME TEST SED_SCRIPT FILE...: the test must fail once the script has edited the files.
mutant() {
  local file files=("${@:4}")
  files=("${files[@]/#/Sources/}")
  tested+=("$2")
  for file in "${files[@]}"; do
    if cmp -s "$file" <(sed -E "$3" "$file"); then echo "$1: the edit does not apply to $file." >&2 && exit 1; fi
  done
  [[ $selection != --check && $1 =~ $selection ]] || return 0

  chosen+=("$2")
  sed -i.original -E "$3" "${files[@]}"
  build
  run_tests "$2" || true
  for file in "${files[@]}"; do cp "$file.original" "$file" && rm "$file.original"; done
  if grep -qE "^✘ Test $2\(.* failed after" test.log; then
    echo "$1: caught by $2"
  else
    echo "$1: NOT caught by $2" && survivors=$((survivors + 1))
  fi
}

# shellcheck source=Tests/mutants.sh
source Tests/mutants.sh

# A test that fails on this build anyway has caught nothing.
if ((${#chosen[@]} > 0)); then
  build
  run_tests "${chosen[@]}" || { grep -A3 '^✘' test.log; echo "These fail without a mutant too." >&2 && exit 1; }
fi

# A claim is a table row that ends in the names of its tests.
unbroken=$(grep -E '^\| .* \| .[a-zA-Z]{12,}`.* \|$' docs/security.md | grep -vF "${tested[@]/#/-e}") || true
[[ -z $unbroken ]] || { printf 'These claims have no mutant:\n%s\n' "$unbroken" >&2 && exit 1; }
((survivors == 0))
