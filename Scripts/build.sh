#!/usr/bin/env bash
# Builds the static, tuned .build/release/pinctl, with the other programs beside it.
# With --core it builds pinctl alone, which needs none of their libraries.
set -euo pipefail
cd "$(dirname "$0")/.."

groups=(core helpers) options=()
if [[ ${1-} == --core ]]; then
  groups=(core) options=(--product pinctl)
  shift
fi
Scripts/require-swift.sh
Scripts/dependencies.sh "${groups[@]}"

# The linker warns about dlopen, user look-ups and mktemp in parts of Swift's runtime that pinctl
# never calls. A cached manifest would overlook a Botan 3 that was installed since. lld comes with Swift,
# and keeps the read-only relocations (RELRO) that Debian 13's own linker leaves out.
PINCTL_TUNED=1 swift build -c release --static-swift-stdlib --manifest-cache none -debug-info-format none \
  -Xswiftc -use-ld=lld "${options[@]}" "$@" 2>&1 |
  sed -E '/warning: (Using .* in statically linked|the use of .mktemp|prohibited flag)/d' >&2
