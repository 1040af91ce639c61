# shellcheck shell=bash
# The part of checks.sh that has the real polkit and logind judge the service's scans.

# touch_until FINGER PID: the reader's socket is there only during a scan.
touch_until() {
  while [[ -d /proc/$2 ]]; do
    socat -u - UNIX-CONNECT:/var/lib/fprint/reader < <(printf 'SCAN %s' "$1") 2>/dev/null || true
    sleep 2
  done
  wait "$2"
}

finger_before_reboot() {
  local enable=(pinctl fingerprint enable --unlock --pin-file /home/carol/pin)
  install -D /dev/stdin /etc/systemd/system/fprintd.service.d/virtual.conf <<'UNIT'
[Service]
Environment=FP_DRIVERS_WHITELIST=virtual_device FP_DRIVERS_ALLOWLIST=virtual_device FP_VIRTUAL_DEVICE=/var/lib/fprint/reader
UNIT
  systemctl daemon-reload
  enrol carol --delay 0
  echo 482915 >/home/carol/pin
  as carol pinctl secret set a --pin-file /home/carol/pin <<<hunter2 2>/dev/null
  timeout 120 fprintd-enroll carol >/dev/null &
  touch_until mine $!
  expect "a scan for a user who is not at the machine" "$(as carol "${enable[@]}" 2>&1 | grep -c 'active login')" 1

  systemd-run --quiet --unit seated --uid carol -p PAMName=login -p TTYPath=/dev/tty8 -p StandardInput=tty \
    -E XDG_SEAT=seat0 -E XDG_VTNR=8 sleep 3600
  until loginctl list-sessions --no-legend | grep -q 'carol.*seat0'; do sleep 1; done
  loginctl activate "$(loginctl list-sessions --no-legend | awk '/carol.*seat0/ { print $1 }')"
  sleep 2
  as carol timeout 120 "${enable[@]}" &
  touch_until mine $!
  as carol timeout 120 script -qec 'pinctl exec a --stdin -- cp /dev/stdin /home/carol/got' /dev/null < <(sleep 120) >/dev/null &
  touch_until mine $!
  expect "the secret, for a touch" "$(cat /home/carol/got)" hunter2
  expect "whether the service may delete fingers" "$(as _pinctl fprintd-delete carol 2>&1 | grep -c 'Not Authorized' || true)" 1
  expect "a finger, before a reboot" "$(field carol fingerprint_unlock)" ready
  systemctl stop seated
}
