#!/usr/bin/env bash
# Makes a set of fixtures with the pinctl on PATH, for a new format version. Released sets are never
# made again: they stand for what users have stored. Usage: Tests/Fixtures/make.sh NEW_FOLDER
# It takes root. Backups' paths are stored, so make the set in a folder whose path says nothing, and move it.
set -euo pipefail

# The system service gets a /run of its own.
[[ -n ${APART-} ]] || APART=1 exec unshare --mount "$0" "$@"
mount -t tmpfs none /run
mkdir "$1" && cd "$1"
scratch=$(mktemp -d)
services=()
trap 'kill "${services[@]}"; wait; rm -rf "$scratch" keyring/.cache keyring/keyring tpm-state/.lock tpm tpm.ctrl system/lock home/state/*/lock' EXIT
export PINCTL_HOME=$PWD/home DBUS_SESSION_BUS_ADDRESS=unix:path=$scratch/bus

mkdir -m 700 tpm-state keyring
swtpm socket --tpm2 --tpmstate dir=tpm-state --server type=unixio,path=tpm --ctrl type=unixio,path=tpm.ctrl \
  --flags not-need-init,startup-clear &
services+=($!)
pinctl-server serve --database pins.db --socket server.sock 2>/dev/null &
services+=($!)
mkdir /run/pinctl
systemd-socket-activate -l /run/pinctl/socket pinctl-system serve --state system --tpm swtpm:path=none 2>/dev/null &
services+=($!)
dbus-daemon --session --nofork --address "$DBUS_SESSION_BUS_ADDRESS" &
services+=($!)
sleep 1
HOME=$PWD/keyring XDG_RUNTIME_DIR=$scratch gnome-keyring-daemon --foreground --unlock --components=secrets \
  < <(printf password) >/dev/null &
services+=($!)
sleep 1

phrase='legal winner thank year wave sausage worth useful legal winner thank yellow'
echo '{"chainId":1,"nonce":0,"to":"0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed","value":1,"gasLimit":21000,"gasPrice":1}' >"$scratch/tx"

# wallet NAME PIN FAILURES OPTIONS...
wallet() {
  export PINCTL_WALLET=$1
  pinctl set-pin --kdf-memory 19 --kdf-passes 2 --seed-file <(echo "$phrase") <<<482915
  # A signer stores its folder. So it is set from /, before a backend with a relative address is chosen.
  printf '%s\nlocked\n' 482915 | pinctl secret set --allow-weak payer --pin-file -
  pinctl payee add rent 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed --pin-file - <<<482915
  (cd / && HOME=/ pinctl signer set payer --expect ethereum --chain 1 --known-payees --max-amount '1 ETH' \
    --max-per-day '2 ETH' --lock --seed-file <(echo "$phrase") --pin-file - -- /bin/cat '{}' '{tx}' <<<482915)
  printf '482915\n%s\n' "$2" | pinctl set-pin --delay 0 --limit 4 --allow-weak "${@:4}"
  for value in earlier hunter2; do
    printf '%s\n' "$2" $value | pinctl secret set --allow-weak password --force --pin-file -
  done
  printf '%s\n\0\377\n' "$2" | pinctl secret set --allow-weak binary --raw --pin-file -
  pinctl sign payer "$scratch/tx" --memo 'Rent for May' --pin-file - <<<"$2" >/dev/null
  pinctl fingerprint enable --pin-file - <<<"$2"
  pinctl public-key >"$1.pub"
  printf "%s\n" "$2" | pinctl secret get password --pin-file - >/dev/null
  pinctl backup "$1.backup"
  for _ in $(seq "$3"); do pinctl verify <<<00000000 || true; done
}

# Addresses are stored, so these are relative to wherever the fixture is unpacked.
wallet file 482915 2 --policy backoff --on-limit wipe
wallet passcode 'café au lait' 2 --passcode
wallet blocked 482915 4
wallet keyring 482915 2 --backend keyring
pinctl backup --auto keyring.backup
wallet system 482915 2 --backend system
wallet tpm 482915 2 --backend tpm --tpm swtpm:path=tpm
wallet server 482915 2 --backend server --server unix:/proc/self/cwd/server.sock \
  --invite-file <(pinctl-server invite --database pins.db --label fixture)
