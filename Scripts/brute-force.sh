#!/usr/bin/env bash
# Guesses at a throwaway wallet until it blocks, and fails unless exactly LIMIT guesses were checked.
# It needs only pinctl on PATH, so you can copy it into your own CI.
set -euo pipefail

limit=${1:-10}
PINCTL_HOME=$(mktemp -d)
export PINCTL_HOME
trap 'rm -rf "$PINCTL_HOME"' EXIT

echo 482915 | pinctl set-pin --limit "$limit" --delay 0 --kdf-memory 19 --kdf-passes 2 >/dev/null 2>&1

checked=0
for guess in $(seq -f %06g 0 $((limit * 2))); do
  status=0
  echo "$guess" | pinctl verify 2>/dev/null || status=$?
  case $status in
    1) checked=$((checked + 1)) ;;
    3) break ;;
    *) echo "Unexpected exit status $status." >&2 && exit 1 ;;
  esac
done

echo "$checked guesses were checked; the limit is $limit."
((checked == limit && status == 3))
