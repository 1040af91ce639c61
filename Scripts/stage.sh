#!/usr/bin/env bash
# Lays out one built part under a prefix, for install.sh and package.sh.
# Usage: Scripts/stage.sh PART PREFIX
set -euo pipefail

part=$1 prefix=$2
root=$(dirname "$0")/..
built=$root/.build/release/$part

# Saves standard input under the prefix.
put() { install -D -m 644 /dev/stdin "$prefix/$1"; }

case $part in
  pinctl | pinctl-server | pinctl-system)
    install -D -s "$built" "$prefix/bin/$part"
    "$built" manual | gzip -9n | put "share/man/man1/$part.1.gz"
    ;;
  pinctl-sign-ethereum)
    install -D -s "$built" "$prefix/bin/$part"
    "$built" --manual | gzip -9n | put "share/man/man1/$part.1.gz"
    ;;
  *) install -D -s "$built" "$prefix/libexec/pinctl/$part" ;;
esac

if [[ $part == pinctl ]]; then
  "$built" completions bash | put share/bash-completion/completions/pinctl
  "$built" completions zsh | put share/zsh/site-functions/_pinctl
  "$built" completions fish | put share/fish/vendor_completions.d/pinctl.fish
  put share/doc/pinctl/pinctl.schema.json <"$root/docs/pinctl.schema.json"
fi
if [[ $part == pinctl-system ]]; then
  for unit in socket service; do put "lib/systemd/system/$part.$unit" <"$root/Packaging/$part.$unit"; done
  put "lib/sysusers.d/$part.conf" <"$root/Packaging/$part.sysusers"
  put "share/polkit-1/rules.d/$part.rules" <"$root/Packaging/$part.rules"
fi
