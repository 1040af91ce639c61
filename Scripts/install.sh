#!/usr/bin/env bash
# Builds pinctl and installs it with its helpers, server, signer, manual pages and completions.
# Usage: Scripts/install.sh [--prefix DIR] [--core] [--uninstall]
#   --prefix DIR  where to install (default ~/.local)
#   --core        pinctl alone, without the helpers, the server and the signer
#   --uninstall   remove what was installed; wallets are left alone
set -euo pipefail

scripts=$(dirname "$0")
prefix=$HOME/.local uninstall=false build=()
parts=(pinctl pinctl-server pinctl-sign-ethereum pinctl-fingerprint pinctl-backend-{tpm,keyring,server})

usage() { sed -n '3,6s/^# //p' "$0"; }

while (($# > 0)); do
  case $1 in
    --prefix) prefix=${2:?--prefix takes a folder} && shift ;;
    --prefix=?*) prefix=${1#*=} ;;
    --core) build=(--core) parts=(pinctl) ;;
    --uninstall) uninstall=true ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 64 ;;
  esac
  shift
done

if $uninstall; then
  # File by file: with the default prefix, share/pinctl is where the wallets are.
  rm -f "$prefix"/bin/pinctl{,-server,-sign-ethereum} \
    "$prefix"/share/man/man1/pinctl{,-server,-sign-ethereum}.1.gz \
    "$prefix"/libexec/pinctl/pinctl-{fingerprint,backend-{tpm,keyring,server}} \
    "$prefix"/share/{bash-completion/completions/pinctl,zsh/site-functions/_pinctl} \
    "$prefix"/share/fish/vendor_completions.d/pinctl.fish
  [[ ! -d $prefix/libexec/pinctl ]] || rmdir --ignore-fail-on-non-empty "$prefix/libexec/pinctl"
  echo "Removed pinctl from $prefix. Wallets were left alone."
  exit
fi

"$scripts/build.sh" "${build[@]}"
for part in "${parts[@]}"; do "$scripts/stage.sh" "$part" "$prefix"; done
echo "Installed pinctl in $prefix."
[[ :$PATH: == *":$prefix/bin:"* ]] || echo "Add $prefix/bin to your PATH."
