#!/usr/bin/env bash
# Stops unless Swift is as new as Package.swift asks, before anything is installed or built.
set -euo pipefail

needed=$(sed -n '1s/.*swift-tools-version: *//p' "$(dirname "$0")/../Package.swift")
found=$(swift --version 2>/dev/null | sed -nE 's/.*Swift version ([0-9.]+).*/\1/p') || true

if ! printf '%s\n' "$needed" "${found:-0}" | sort --version-sort --check=quiet; then
  echo "pinctl needs Swift $needed or later, and found ${found:-none that runs}. See https://www.swift.org/install/linux/" >&2
  exit 1
fi
