#!/usr/bin/env bash
# Measures speed and memory as ratios within one run, and prints the table in docs/performance.md.
# Usage: Scripts/benchmark.sh [core] [pad] [secrets] [backup] [sweep] [transactions] [signing] [ledger] [alarms] [backends] [system] [server]
set -euo pipefail
cd "$(dirname "$0")/.."

parts=("$@")
(($# > 0)) || parts=(core pad secrets backup sweep transactions signing ledger alarms backends system server)
Scripts/dependencies.sh bench
Scripts/peers.sh
Scripts/build.sh
project=$PWD

# Not in /tmp, which may be memory and would make each fsync free.
work=$(mktemp -d "$PWD/.build/bench.XXXXXX")
services=()
trap '((${#services[@]} == 0)) || kill "${services[@]}"; wait; rm -rf "$work"' EXIT
for program in pwhash scrypt load invites pad small-pages; do
  cc -O2 -o "$work/$program" "Scripts/benchmark/$program.c" -l:libsodium.a -lsqlite3
done
# The programs are measured as they are installed.
for part in pinctl{,-server,-system,-sign-ethereum,-backend-{tpm,keyring,server}}; do Scripts/stage.sh "$part" "$work"; done
export PATH=$work:$work/bin:$PATH:/usr/sbin PINCTL_HOME=$work/home
cd "$work"
echo 482915 >pin
cheap=(--kdf-memory 19 --kdf-passes 2)

wallet() { pinctl set-pin --wallet "$@" <pin >/dev/null 2>&1; }
verify() { echo "pinctl verify --pin-file pin --wallet $1"; }
peer() { "$project/.build/peers/bin/python" -B "$project/Tests/Peers/$1.py" "${@:2}"; }
row() { printf '| %s | %s | %s |\n' "$@"; }
calculate() { awk "BEGIN { printf \"%.${2:-2}f\", $1 }"; }
peak() { /usr/bin/time -qf %M -o peak "$@" >/dev/null 2>&1 && calculate "$(cat peak) / 1024" 1; }
wait_for() { for _ in {1..100}; do "$@" >/dev/null 2>&1 && return || sleep 0.1; done && return 1; }

# Sets ms[] to each command's median. They take turns five times, so that drift hits all alike.
measure() {
  local runs=$1 round
  shift
  for round in 1 2 3 4 5; do
    hyperfine -N -i --output=pipe --warmup $((runs / 5)) --runs "$runs" --export-json "round$round.json" "$@" >/dev/null 2>&1
  done
  # Status 2 is the refused verify; any other failure would time an error path.
  jq -se 'all(.[].results[].exit_codes[]; . == 0 or . == 2)' round?.json >/dev/null
  mapfile -t ms < <(jq -s 'map(.results) | transpose[] | map(.times[]) | sort | .[length / 2 | floor] * 1000' round?.json)
}

# ratio LABEL TIME BASELINE TARGET
ratio() { row "$1" "$(calculate "$2 / ($3)")× ($(calculate "$2" 1) ms against $(calculate "$3" 1))" "$4"; }

bench_core() {
  wallet plain --if-missing
  wallet waiting --delay-after 1 --delay 3600
  pinctl verify --wallet waiting <<<000000 2>/dev/null || true
  measure 3 'pwhash 256 3 1' "$(verify plain)" "sh -c 'argon2 saltsaltsaltsalt -id -t 3 -m 18 -p 1 -r <pin'"
  ratio 'verify, to a bare crypto_pwhash' "${ms[1]}" "${ms[0]}" '0.70×'
  ratio 'the argon2 command, to the same' "${ms[2]}" "${ms[0]}" ''
  measure 3 'small-pages pwhash 256 3 1' "small-pages $(verify plain)"
  ratio 'verify, to the bare call, both with huge pages off' "${ms[1]}" "${ms[0]}" '1.05×'
  measure 200 "faillock --user $(id -un)" 'pinctl status --wallet plain' "$(verify waiting)" 'pinctl status --wallet plain --json'
  ratio 'status, to faillock --user' "${ms[1]}" "${ms[0]}" '2.5×'
  ratio 'a refused verify, to the same' "${ms[2]}" "${ms[0]}" '2.5×'
  ratio 'status --json, to the same' "${ms[3]}" "${ms[0]}" '2.5×'
  row 'peak memory of verify' "$(peak pinctl verify --wallet plain --pin-file pin) MiB" '272 MiB'
  row 'peak memory of status' "$(peak pinctl status --wallet plain) MiB" '10 MiB'
}

median() { sort -n "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'; }

# time_once FILE IDLE COMMAND: adds the milliseconds of one run after IDLE seconds.
time_once() {
  hyperfine -N --runs 1 --prepare "sleep $2" --export-json once.json "$3" >/dev/null
  jq '.results[0].mean * 1000' once.json >>"$1"
}

bench_pad() {
  wallet plain --if-missing
  pinctl set-pin --wallet eight <<<48291573 >/dev/null 2>&1
  rm -f {bare,file,pad,fast,late}.ms
  for _ in {1..7}; do
    # The bare call must not pay for the seconds at the pad.
    pwhash 256 3 1
    time_once bare.ms 0 'pwhash 256 3 1'
    pad 200 500 482915 pinctl verify --wallet plain >>pad.ms
    pad 100 100 48291573 pinctl verify --wallet eight >>fast.ms
    # Under a memory limit, nothing is hashed before Enter.
    pad 100 100 48291573 prlimit --as=$((8 << 30)) pinctl verify --wallet eight >>late.ms
  done
  ratio 'from Enter to the answer after half a second, to a bare crypto_pwhash' "$(median pad.ms)" "$(median bare.ms)" '0.15×'
  ratio 'the same for eight digits at ten keys a second, to hashing after Enter' "$(median fast.ms)" "$(median late.ms)" 'no slower'
  rm bare.ms
  for _ in {1..5}; do
    time_once bare.ms 6 'pwhash 256 3 1'
    time_once file.ms 6 "$(verify plain)"
  done
  ratio 'verify from a file, to a bare crypto_pwhash, each after six idle seconds' "$(median file.ms)" "$(median bare.ms)" ''
}

bench_secrets() {
  wallet plain --if-missing
  wallet full "${cheap[@]}" --seed-output full.phrase
  head -c 1024 /dev/urandom >value
  for number in {1..1000}; do pinctl secret set --allow-weak "s$number" --raw --wallet full --pin-file pin <value 2>/dev/null; done
  for _ in {1..1000}; do pinctl secret get s1 --wallet full --pin-file pin >/dev/null; done
  wallet full --pin-file pin --kdf-memory 256 --kdf-passes 3
  measure 3 "$(verify plain)" "$(verify full)" 'pinctl exec s500 --wallet full --pin-file pin --stdin -- true'
  ratio 'verify with 1,000 secrets and a full history, to none' "${ms[1]}" "${ms[0]}" 'no slower'
  ratio 'exec on that wallet, to its verify' "${ms[2]}" "${ms[1]}" '1.1×'
  local count commands=()
  for count in 100 1000; do
    commands+=("pinctl exec s1 --wallet full --pin-file pin --stdin $(seq -f '--with s%g' -s ' ' "$count") -- true $(seq -f '{s%g}' -s ' ' "$count")")
  done
  measure 2 "${commands[@]}"
  ratio 'exec with 1,000 secrets, to that with 100' "${ms[1]}" "${ms[0]}" 'under 10×'
  measure 200 'pinctl status --wallet plain' 'pinctl status --wallet full'
  ratio 'status of that wallet, to an empty one' "${ms[1]}" "${ms[0]}" 'no slower'
}

bench_backup() {
  local number as=(--wallet large --pin-file pin)
  wallet large "${cheap[@]}" --seed-output phrase
  head -c 65536 /dev/urandom >value
  for number in {1..500}; do pinctl secret set --allow-weak "s$number" --raw "${as[@]}" <value 2>/dev/null; done
  local written read size
  written=$(peak pinctl backup large.backup --wallet large)
  read=$(peak pinctl restore large.backup --wallet restored --seed-file phrase --new-pin-file pin)
  size=$(calculate "$(stat -c %s large.backup) / 1048576" 1)
  row 'peak memory of backup, to its file' "$(calculate "$written / $size")× ($written MiB against $size)" 'under 2×'
  row 'that of restore, without its hash' "$(calculate "($read - 19) / $size")× ($read MiB with the hash's 19)" 'under 2×'
}

bench_sweep() {
  seq -w 0 999999 >million
  for _ in {1..10}; do cat million; done >ten-million
  local list sweep=(pinctl simulate --scenario sweep --pins)
  for list in million ten-million; do
    measure 2 'pwhash 19 2 10' "env LC_ALL=C grep -cE ^[0-9]{4,16}$ $list" "${sweep[*]} $list"
    ratio "sweep of $list, to twice its 10 hashes plus grep" "${ms[2]}" "2 * ${ms[0]} + ${ms[1]}" '1×'
    row "peak memory of that sweep" "$(peak "${sweep[@]}" "$list") MiB" '35 MiB'
  done
}

bench_transactions() {
  local size
  for size in 1000 10000; do
    peer bitcoin large "$size"
    mv large.tx "$size.tx"
  done
  local inspect=(pinctl inspect --account large.account)
  measure 2 'pwhash 256 3 1' "${inspect[*]} 1000.tx" "${inspect[*]} 10000.tx"
  ratio 'inspect of 1,000 inputs and 1,000 change outputs, to one hash' "${ms[1]}" "${ms[0]}" 'under 1×'
  ratio 'inspect of ten times as many, to that' "${ms[2]}" "${ms[1]}" '12×'
  row 'peak memory of those two' "$(peak "${inspect[@]}" 1000.tx) and $(peak "${inspect[@]}" 10000.tx) MiB" ''

  peer multisig large 15 100
  measure 2 'pwhash 256 3 1' "${inspect[*]} large.tx"
  ratio 'inspect of 100 inputs of a 15-key multisig, to one hash' "${ms[1]}" "${ms[0]}" 'under 1×'

  peer messages batch 100 >batch.json
  measure 5 'pwhash 256 3 1' 'pinctl inspect batch.json'
  ratio "inspect of a Safe's batch of 100 transfers, to one hash" "${ms[1]}" "${ms[0]}" '0.1×'

  local file options
  peer hostile
  echo xpub6FL8FhxNNUVnG64YurPd16AfGyvFLhh7S2uSsDqR3Qfcm6o9jtcMYwh6DvmcBF9qozxNQmTCVvWtxLpKTnhVLN3Pgnu2D3pAoXYFgVyd8Yz >xpub
  for file in hostile/*; do
    for options in --json --full; do
      /usr/bin/time -qf "%e %M ${file#*/}" -ao costs pinctl inspect "$file" --account xpub "$options" >/dev/null
    done
  done
  row 'the slowest hostile file within the limits' "$(sort -n costs | awk 'END { print $1 " s (" $3 ")" }')" '2 s'
  row 'the most memory for one' "$(sort -nk2 costs | awk 'END { printf "%.0f MB (%s)", $2 * 1.024 / 1000, $3 }')" '200 MB'
}

bench_signing() {
  printf hunter2 >password
  peer signing keystore scrypt 262144 >main.json
  jq -n '{chainId: 1, nonce: 0, to: ("0x" + "11" * 20), value: 1, gas: 21000, gasPrice: 1}' >tx.json
  measure 2 scrypt 'pinctl-sign-ethereum --keystore main.json --password-file password tx.json' \
    "$project/.build/peers/bin/python -B $project/Tests/Peers/signing.py sign main.json tx.json"
  ratio 'pinctl-sign-ethereum, to a bare scrypt of the same cost' "${ms[1]}" "${ms[0]}" '1.1×'
  ratio 'the same, to a process that signs with eth-account' "${ms[1]}" "${ms[2]}" 'under 1×'

  local number as=(--wallet payer --pin-file pin)
  wallet payer "${cheap[@]}" --seed-output payer.phrase
  pinctl secret set --allow-weak main "${as[@]}" <password 2>/dev/null
  for number in {1..1000}; do pinctl payee add "p$number" "0x$(printf %040d "$number")" "${as[@]}" 2>/dev/null; done
  pinctl signer set main --expect ethereum --known-payees --max-per-day '1 ETH' --stdin "${as[@]}" -- true '{tx}' 2>/dev/null
  # Each payment differs, since the same bytes would count once.
  install /dev/stdin next-payment <<'SCRIPT'
#!/bin/sh
printf '{"chainId":1,"nonce":"0x%x","to":"0x%040d","value":1,"gasLimit":21000,"gasPrice":1}' "$(date +%s%N)" 7 >payment.json
SCRIPT
  for _ in {1..1000}; do next-payment && pinctl sign main payment.json "${as[@]}" 2>/dev/null; done
  wallet payer --pin-file pin --kdf-memory 256 --kdf-passes 3
  wallet plain --if-missing
  measure 3 --prepare next-payment "$(verify payer)" "pinctl sign main payment.json ${as[*]}" "$(verify plain)"
  ratio 'sign with 1,000 payees and 1,000 payments that day, to its verify' "${ms[1]}" "${ms[0]}" '1.1×'
  ratio 'that verify, to one without signers' "${ms[0]}" "${ms[2]}" 'no slower'
  measure 200 'pinctl status --wallet plain' 'pinctl status --wallet payer'
  ratio 'status of that wallet, to one without signers' "${ms[1]}" "${ms[0]}" 'no slower'
}

bench_ledger() {
  local count exports=()
  echo '{"chainId":1,"nonce":0,"to":"0x1111111111111111111111111111111111111111","value":1,"gasLimit":21000,"gasPrice":1}' >row.json
  for count in 10000 100000; do
    wallet "rows$count" --seed-output "rows$count.phrase"
    pinctl secret set --allow-weak main --wallet "rows$count" --pin-file pin <row.json 2>/dev/null
    pinctl signer set main --expect ethereum --max-per-day '1 ETH' --stdin --wallet "rows$count" --pin-file pin -- true '{tx}' 2>/dev/null
    peer ledger "home/data/rows$count" "rows$count.phrase" "$count"
    exports+=("pinctl payments --wallet rows$count --pin-file pin")
  done
  wallet plain --if-missing
  measure 3 "$(verify plain)" "$(verify rows100000)" 'pinctl sign main row.json --wallet rows100000 --pin-file pin'
  ratio 'sign with 100,000 rows in the ledger, to its verify' "${ms[2]}" "${ms[1]}" '1.15×'
  ratio 'that verify, to one without a ledger' "${ms[1]}" "${ms[0]}" 'no slower'
  measure 1 'pwhash 256 3 1' "$(verify rows100000)" "${exports[0]} --csv" "${exports[1]} --csv" "${exports[1]} --json"
  ratio 'payments --csv of those, beyond the PIN, to one hash' "$(calculate "${ms[3]} - ${ms[1]}")" "${ms[0]}" 'under 2×'
  ratio 'the same with --json' "$(calculate "${ms[4]} - ${ms[1]}")" "${ms[0]}" 'under 2×'
  ratio 'that --csv, to one of 10,000 rows' "$(calculate "${ms[3]} - ${ms[1]}")" "${ms[2]} - ${ms[1]}" '10×'
  for count in 10000 100000; do wallet "rows$count" --pin-file pin "${cheap[@]}"; done
  # shellcheck disable=SC2086
  row 'peak memory of those two, with a hash of 19 MiB' "$(peak ${exports[0]} --csv) and $(peak ${exports[1]} --csv) MiB" ''
}

# With a keystore as its signer, no file draws signer-may-differ.
bench_alarms() {
  local builder rate python file found
  "$project/Scripts/dependencies.sh" test
  for builder in bdk electrum web3 bdk-taproot; do
    python=$project/.build/peers/bin/python
    [[ $builder != electrum ]] || python=/usr/bin/python3
    for rate in 30 200; do
      rm -rf ordinary && mkdir ordinary
      (cd ordinary && "$python" -B "$project/Tests/Peers/ordinary.py" "$builder" 400 "$rate")
      found=$(for file in ordinary/*.tx; do pinctl inspect "$file" --account "${file%.tx}.account" --json; done |
        jq -rs 'map([.warnings[].code] - ["signer-may-differ"] | select(length > 0)) | "\(length) of 400 \(add // [] | unique | join(", "))"')
      row "false alarms on payments of $builder, at rates of 1 to $rate" "$found" "$( ((rate > 30)) || echo 'under 1%')"
    done
  done
}

bench_backends() {
  mkdir -m 700 tpm keyring
  swtpm socket --tpm2 --tpmstate dir=tpm --server type=unixio,path=tpm/s --ctrl type=unixio,path=tpm/s.ctrl \
    --flags not-need-init,startup-clear 2>/dev/null &
  services+=($!)
  export DBUS_SESSION_BUS_ADDRESS=unix:abstract=$work/bus
  dbus-daemon --session --nofork --address "$DBUS_SESSION_BUS_ADDRESS" 2>/dev/null &
  services+=($!)
  local ask=(dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner)
  wait_for "${ask[@]}" string:org.freedesktop.DBus
  HOME=$work/keyring XDG_RUNTIME_DIR=$work/keyring gnome-keyring-daemon --foreground --unlock --components=secrets \
    < <(printf password) >/dev/null 2>&1 &
  services+=($!)
  wait_for "${ask[@]}" string:org.freedesktop.secrets
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem 2>/dev/null
  pinctl-server serve --database tls.db --listen 127.0.0.1:0 --cert cert.pem --key key.pem 2>tls.log &
  services+=($!)
  wait_for grep -q event=start tls.log

  wallet plain --if-missing
  wallet tpm --backend tpm --tpm swtpm:path=tpm/s
  wallet keyring --backend keyring
  wallet server --backend server --server "$(sed -n 's/.*address=//p' tls.log)" --server-ca cert.pem \
    --invite-file <(pinctl-server invite --database tls.db)
  measure 3 "$(verify plain)" "$(verify keyring)" "$(verify tpm)" "$(verify server)"
  ratio 'verify with the keyring, to the file backend' "${ms[1]}" "${ms[0]}" '1.05×'
  ratio 'verify with swtpm, to the same' "${ms[2]}" "${ms[0]}" '1.05×'
  ratio 'verify over loopback HTTPS, to the same' "${ms[3]}" "${ms[0]}" '1.05×'
}

# It takes root, and a /run of its own in which the machine's service is out of reach.
bench_system() {
  if ((EUID != 0)); then
    row 'verify with the system service' 'not measured without root' ''
    return
  fi
  install /dev/stdin restart-service <<'SCRIPT'
#!/bin/bash
if [[ -e service.pid ]]; then
  kill "$(<service.pid)"
  while [[ -e /proc/$(<service.pid)/exe ]]; do sleep 0.01; done
  rm service.pid /run/pinctl/socket
fi
[[ $1 == start ]] || exit 0
systemd-socket-activate -l /run/pinctl/socket pinctl-system serve --state system --tpm swtpm:path=chip/s &>/dev/null &
echo $! >service.pid
until grep -q ' 00010000 .* /run/pinctl/socket$' /proc/net/unix; do sleep 0.01; done
SCRIPT
  wallet plain --if-missing
  export -f wallet verify row calculate ratio measure wait_for system_rows
  unshare --mount bash -euo pipefail -c system_rows
}

system_rows() {
  mount -t tmpfs none /run
  mkdir -m 755 /run/pinctl chip
  trap 'restart-service stop; jobs -p | xargs -r kill' EXIT
  restart-service start
  wallet system --backend system
  swtpm socket --tpm2 --tpmstate dir=chip --server type=unixio,path=chip/s --ctrl type=unixio,path=chip/s.ctrl \
    --flags not-need-init,startup-clear 2>/dev/null &
  wait_for test -S chip/s
  wallet chip --backend system
  pinctl status --wallet chip --json | jq -e .in_tpm >/dev/null
  measure 3 "$(verify plain)" "$(verify system)" "$(verify chip)"
  ratio 'verify with the system service, to the file backend' "${ms[1]}" "${ms[0]}" '1.05×'
  ratio 'the same with swtpm behind it' "${ms[2]}" "${ms[0]}" '1.05×'
  measure 3 --prepare 'restart-service start' "$(verify plain)" "$(verify system)"
  ratio 'the same without, when the service must start first' "${ms[1]}" "${ms[0]}" '1.15×'
}

# attempt_rows ENROLMENTS REMARK
attempt_rows() {
  local kind bare attempts
  for kind in wrong right; do
    bare=0 attempts=0
    for _ in 1 2 3; do
      bare=$((bare + $(load commits bare.db) / 3)) attempts=$((attempts + $(load "$kind" load.sock "$1") / 3))
    done
    row "$kind attempts over $1 enrolments$2, to bare commits" \
      "$(calculate "$attempts / $bare")× ($attempts a second against $bare)" 'at least 0.5×'
  done
}

bench_server() {
  pinctl-server serve --database load.db --socket load.sock 2>load.log &
  local server=$! enrolled=0 total
  services+=("$server")
  wait_for grep -q event=start load.log
  for total in 10000 100000; do
    invites load.db $((total - enrolled)) >invites.txt
    load enrol load.sock "$enrolled" $((total - enrolled)) <invites.txt >/dev/null
    enrolled=$total
    attempt_rows "$total" ''
  done
  coproc sqlite3 load.db
  echo 'BEGIN; SELECT count(*) FROM enrolments;' >&"${COPROC[1]}"
  read -r _ <&"${COPROC[0]}"
  # A destroyed share makes the server try for a checkpoint that the reader is in the way of.
  pinctl-server revoke --database load.db "$(sqlite3 load.db "SELECT id FROM enrolments ORDER BY rowid DESC LIMIT 1")" 2>/dev/null
  attempt_rows $((total - 100)) ' and a reader open'
  echo .quit >&"${COPROC[1]}"
  row 'peak memory of the server' "$(awk '/VmHWM/ { printf "%.1f", $2 / 1024 }' "/proc/$server/status") MiB" '64 MiB'
}

echo "$(nproc) cores of $(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo);" \
  "huge pages: $(grep -o '\[.*\]' /sys/kernel/mm/transparent_hugepage/enabled)"
row Measure Result Target
row --- --- ---
for part in "${parts[@]}"; do "bench_$part"; done
