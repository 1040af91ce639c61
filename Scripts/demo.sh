#!/usr/bin/env bash
# Builds pinctl, then takes a throwaway wallet through set, verify, lockout and recovery.
# With --installed it uses the pinctl on PATH instead.
set -euo pipefail

if [[ ${1-} != --installed ]]; then
  cd "$(dirname "$0")/.."
  Scripts/build.sh --core
  PATH=$PWD/.build/release:$PATH
fi
PINCTL_HOME=$(mktemp -d)
export PINCTL_HOME
trap 'rm -rf "$PINCTL_HOME"' EXIT
cd "$PINCTL_HOME"

# Shows a command, runs it, and stops the demo unless it exits with the expected status.
step() {
  local status=0
  printf '\n$ %s\n' "$2"
  bash -c "$2" 2>&1 || status=$?
  ((status == $1)) || { echo "Expected exit status $1, not $status." >&2 && exit 1; }
}

step 0 'echo 482915 | pinctl set-pin --delay 2 --limit 5 --seed-output phrase.txt'
step 0 'echo 482915 | pinctl verify'
for guess in 111111 123456 654321; do step 1 "echo $guess | pinctl verify"; done
step 2 'echo 482915 | pinctl verify'
for guess in 000000 121212; do step 1 "echo $guess | pinctl verify --wait"; done
step 3 'echo 482915 | pinctl verify'
step 0 'pinctl status'
step 0 'echo 739204 | pinctl reset-via-seed --seed-file phrase.txt'
step 0 'echo 739204 | pinctl verify'
