#!/usr/bin/env bash
# Builds pinctl and installs it with its helpers, server, signer, manual pages and completions.
# Usage: Scripts/install.sh [--system | --prefix DIR] [--core] [--uninstall]
#   --system      for all users, in /usr/local, with the service that makes a short PIN safe; uses sudo
#   --prefix DIR  where to install, without that service (default ~/.local)
#   --core        pinctl alone, without the helpers, the server and the signer
#   --uninstall   remove what was installed; wallets and the service's data are left alone
set -euo pipefail

scripts=$(dirname "$0")
prefix=$HOME/.local uninstall=false system=false build=() as_owner=()
parts=(pinctl pinctl-server pinctl-sign-ethereum pinctl-fingerprint pinctl-backend-{tpm,keyring,server})

usage() { sed -n '3,7s/^# //p' "$0"; }

while (($# > 0)); do
  case $1 in
    --prefix) prefix=${2:?--prefix takes a folder} && shift ;;
    --prefix=?*) prefix=${1#*=} ;;
    --system) system=true ;;
    --core) build=(--core) parts=(pinctl) ;;
    --uninstall) uninstall=true ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 64 ;;
  esac
  shift
done

if $system; then
  [[ $prefix == "$HOME/.local" && ${#build[@]} == 0 ]] || { usage >&2 && exit 64; }
  if [[ ! -d /run/systemd/system ]]; then
    echo "The system service needs systemd, which does not run here. Leave out --system." >&2 && exit 69
  fi
  prefix=/usr/local parts+=(pinctl-system)
  ((EUID == 0)) || as_owner=(sudo)
fi

if $uninstall; then
  if $system && [[ -e $prefix/bin/pinctl-system ]]; then
    "${as_owner[@]}" systemctl disable --now pinctl-system.socket
    "${as_owner[@]}" systemctl stop pinctl-system.service
    users=$("${as_owner[@]}" "$prefix/bin/pinctl-system" users | paste -sd ' ')
    "${as_owner[@]}" rm -f /run/pinctl/socket "$prefix"/{bin/pinctl-system,share/man/man1/pinctl-system.1.gz} \
      "$prefix"/lib/{systemd/system/pinctl-system.{socket,service},sysusers.d/pinctl-system.conf} \
      {/etc,"$prefix"/share}/polkit-1/rules.d/pinctl-system.rules
    "${as_owner[@]}" systemctl daemon-reload
    [[ -z $users ]] || echo "Until the service is back, these users' PINs do not work: $users"
  fi
  # File by file: with the default prefix, share/pinctl is where the wallets are.
  "${as_owner[@]}" rm -f "$prefix"/bin/pinctl{,-server,-sign-ethereum} \
    "$prefix"/share/man/man1/pinctl{,-server,-sign-ethereum}.1.gz \
    "$prefix"/libexec/pinctl/pinctl-{fingerprint,backend-{tpm,keyring,server}} \
    "$prefix"/share/{bash-completion/completions/pinctl,zsh/site-functions/_pinctl} \
    "$prefix"/share/fish/vendor_completions.d/pinctl.fish "$prefix"/share/doc/pinctl/pinctl.schema.json
  [[ ! -d $prefix/libexec/pinctl ]] || "${as_owner[@]}" rmdir --ignore-fail-on-non-empty "$prefix/libexec/pinctl"
  echo "Removed pinctl from $prefix. Wallets were left alone."
  exit
fi

"$scripts/build.sh" "${build[@]}"
for part in "${parts[@]}"; do "${as_owner[@]}" "$scripts/stage.sh" "$part" "$prefix"; done
if $system; then
  # The polkit of Debian 12 does not look in /usr/local.
  "${as_owner[@]}" install -D -m 644 {"$prefix"/share,/etc}/polkit-1/rules.d/pinctl-system.rules
  "${as_owner[@]}" systemd-sysusers "$prefix/lib/sysusers.d/pinctl-system.conf"
  "${as_owner[@]}" systemctl daemon-reload
  "${as_owner[@]}" systemctl enable --now pinctl-system.socket
  "${as_owner[@]}" systemctl try-restart pinctl-system.service
fi
echo "Installed pinctl in $prefix."
if [[ :$PATH: != *":$prefix/bin:"* ]]; then
  echo "Add $prefix/bin to your PATH."
elif [[ ! $(command -v pinctl) -ef $prefix/bin/pinctl ]]; then
  echo "$(command -v pinctl) comes first on your PATH. Remove it, or you will go on running that one."
fi
