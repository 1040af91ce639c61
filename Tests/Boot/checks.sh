#!/usr/bin/env bash
# What Scripts/boot.sh runs in its machine, as root. TPM says whether that has one, and PHASE which boot this is.
set -Eeuo pipefail
trap '((BASH_SUBSHELL)) || { echo "Line $LINENO failed."; journalctl --no-pager -n 20 -u pinctl-system -u pinctl-server -u fprintd -u seated; }' ERR
export HOME=/root LANG=C.UTF-8
cheap=(--kdf-memory 19 --kdf-passes 2)

as() { setpriv --reuid "$1" --regid "$1" --clear-groups env -C / HOME="/home/$1" "${@:2}"; }
field() { as "$1" pinctl status --json | jq -r ".$2"; }
pid() { systemctl show --value -p MainPID "$1"; }

# expect WHAT GOT WANTED
expect() {
  [[ $2 == "$3" ]] || { echo "$1: got '$2', and not '$3'" && return 1; }
  echo "ok: $1"
}

# try USER PIN: prints the exit status.
try() { if as "$1" pinctl verify <<<"$2" 2>/dev/null; then echo 0; else echo $?; fi; }

# enrol USER OPTION...
enrol() {
  useradd --create-home "$1"
  as "$1" pinctl set-pin "${cheap[@]}" --seed-output "/home/$1/phrase" "${@:2}" <<<482915 2>/dev/null
}

# shellcheck source=Tests/Boot/finger.sh
source "$(dirname "$0")/finger.sh"

first() {
  userdel _pinctl
  if ! $TPM; then userdel tss && { ! getent group tss >/dev/null || groupdel tss; }; fi
  dpkg --install /dist/*.deb >/dev/null
  # A group that has gone since must not stop the service.
  $TPM || groupdel tss
  enrol alice --delay 0
  expect "the default backend" "$(field alice backend)" system
  expect "whether it is in the TPM" "$(field alice in_tpm)" "$TPM"
  expect "the service's user" "$(stat -c %U "/proc/$(pid pinctl-system)")" _pinctl
  as alice pinctl secret set a --pin-file /dev/fd/3 3<<<482915 <<<hunter2 2>/dev/null
  cp -a /home/alice /saved
  expect "two wrong PINs" "$(try alice 650183)$(try alice 650184)" 11
  rm -r /home/alice && cp -a /saved /home/alice
  expect "the count, with the whole home restored" "$(field alice failures)" 2
  expect "the lines of its log that are no event" "$(journalctl -q -o cat _COMM=pinctl-system | grep -v event= || true)" ""
  systemd-analyze security --threshold=19 pinctl-system.service | tail -n 1
  $TPM || finger_before_reboot
}

second() {
  expect "the count, after a reboot" "$(field alice failures)" 2
  $TPM || expect "a finger, after a reboot" "$(field carol fingerprint_unlock)" pin-needed
  systemctl enable --quiet --now pinctl-server
  before="$(pid pinctl-system) $(pid pinctl-server)"
  dpkg --install /dist/*.deb >/dev/null
  expect "the count, after an upgrade" "$(field alice failures)" 2
  expect "the processes that outlived it" "$(for old in $before; do [[ ! -d /proc/$old ]] || echo "$old"; done)" ""
  server
  dpkg --remove pinctl-system pinctl-server | grep -F "PINs do not work: alice"
  expect "the units, after a removal" "$(systemctl is-active pinctl-system.{socket,service} pinctl-server | sort -u || true)" inactive
  expect "a PIN without the service" "$(try alice 482915)" 69
  dpkg --install /dist/pinctl-{system,server}_*.deb >/dev/null
  expect "the count, installed again" "$(field alice failures)" 2
  expect "the secret" "$(as alice pinctl secret get a --pin-file - <<<482915 2>/dev/null)" hunter2
  dpkg --purge pinctl-system pinctl-server >/purge
  expect "whom a purge names" "$(grep -o 'ended the PINs of: alice\|laptop' /purge | sort | paste -sd ,)" "ended the PINs of: alice,laptop"
  clone
}

server() {
  local database=/var/lib/pinctl-server/pins.db
  until [[ -S /run/pinctl-server/socket ]]; do sleep 1; done
  pinctl-server invite --database $database --label laptop | install -m 644 /dev/stdin /invite
  enrol bob --backend server --server unix:/run/pinctl-server/socket --invite-file /invite
  pinctl-server backup --database $database /root/pins-backup.db
  systemctl reload pinctl-server
  # The steps in docs/server.md.
  systemctl stop pinctl-server
  rm -f $database-wal $database-shm
  install -m 600 /root/pins-backup.db $database
  chown --reference=/var/lib/pinctl-server/. $database
  systemctl start pinctl-server
  until [[ -S /run/pinctl-server/socket ]]; do sleep 1; done
  expect "a PIN on a restored server" "$(try bob 482915)" 0
}

clone() {
  dpkg --purge pinctl{,-fingerprint,-sign-ethereum,-backend-{tpm,keyring,server}} >/dev/null
  /clone/Scripts/install.sh --system
  expect "a PIN that the new service does not know" "$(try alice 482915)" 69
  as alice pinctl reset-via-seed --seed-file /home/alice/phrase <<<739204 2>/dev/null
  expect "the secret, after a reset" "$(as alice pinctl secret get a --pin-file - <<<739204 2>/dev/null)" hunter2
  expect "whether that is in the TPM" "$(field alice in_tpm)" "$TPM"
  /clone/Scripts/install.sh --system --uninstall
  expect "what is left in /usr/local" "$(find /usr/local -type f)" ""
}

echo "With TPM=$TPM, the $PHASE boot:"
"$PHASE"
echo "All checks passed."
