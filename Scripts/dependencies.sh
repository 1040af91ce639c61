#!/usr/bin/env bash
# Installs whatever is missing of the given groups in packages.txt.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "Not Debian or Ubuntu: install the equivalents of Scripts/packages.txt ($*) yourself." >&2
  exit 0
fi

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# Prints the package to take for an entry such as A|B.
choose() {
  local package
  [[ $1 == *"|"* ]] || { echo "$1" && return; }
  for package in ${1//|/ }; do
    if is_installed "$package" || [[ -n $(apt-cache madison "$package") ]]; then break; fi
  done
  echo "$package"
}

find_missing() {
  local group entries entry package
  missing=()
  while read -r group entries; do
    [[ " $* " == *" $group "* ]] || continue
    for entry in $entries; do
      package=$(choose "$entry")
      is_installed "$package" || missing+=("$package")
    done
  done <"$(dirname "$0")/packages.txt"
}

find_missing "$@"
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq >&2
# Only now is it certain which of the alternatives there are.
find_missing "$@"
echo "Installing: ${missing[*]}" >&2
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
