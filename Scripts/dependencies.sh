#!/usr/bin/env bash
# Installs whatever is missing of the given groups in packages.txt.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "Not Debian or Ubuntu: install the equivalents of Scripts/packages.txt ($*) yourself." >&2
  exit 0
fi

missing=()
while read -r group packages; do
  [[ " $* " == *" $group "* ]] || continue
  for package in $packages; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done <"$(dirname "$0")/packages.txt"
((${#missing[@]} > 0)) || exit 0

echo "Installing: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
