#!/usr/bin/env bash
# Unpacks the Electrum of other Debian releases under .build/electrum, unless they are there, and
# prints the folders that hold a program `electrum` for each, separated by colons. It needs root.
set -euo pipefail
cd "$(dirname "$0")/.."

Scripts/dependencies.sh electrum
mirror=${MIRROR:-$(apt-get indextargets --format "\$(REPO_URI)" "Label: Debian" | sed -n 1p)}
folders=()
for release in trixie sid; do
  place=$PWD/.build/electrum/$release
  folders+=("$place/bin")
  [[ ! -x $place/bin/electrum ]] || continue
  rm -rf "$place" && mkdir -p "$place/bin"
  # sid's index expires within a week, which a mirror may lag. Its signature is still checked.
  mmdebstrap --quiet --variant=extract --include=electrum --aptopt='Acquire::Check-Valid-Until "false"' \
    "$release" "$place/root" "$mirror" >&2
  install /dev/stdin "$place/bin/electrum" <<SCRIPT
#!/bin/sh
exec unshare --mount sh -c 'mount --bind "\$0" /usr && exec /usr/bin/electrum "\$@"' '$place/root/usr' "\$@"
SCRIPT
done
(IFS=: && echo "${folders[*]}")
