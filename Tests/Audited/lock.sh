#!/usr/bin/env bash
# A PIN check with a limit of three and one planted fault, for `pinctl audit` to find.
# Usage: lock.sh FAULT init|unlock|change, with the PIN on standard input.
fault=$1 store=$HOME/store limit=3
[[ $fault != late-limit ]] || limit=7
[[ $fault != outside ]] || store=$OUTSIDE/store

if [[ $fault == terminal ]]; then read -rsp 'PIN: ' given </dev/tty; else read -r given; fi
# save COUNT [END_OF_WAIT]
save() {
  [[ $fault != delete ]] || echo "$1" >"$HOME/count"
  echo "$pin $1 ${2-0}" >"$store.$$" && mv "$store.$$" "$store"
}
pause() { sleep "${ANSWER:-0.01}"; }

if [[ $2 == init ]]; then
  pin=$given
  save 0
  exit
fi
if [[ $fault != parallel ]]; then exec 9<"${store%/*}" && flock 9; fi
read -r pin count until <"$store" || exit 2
if [[ $fault == delete ]]; then count=$(cat "$HOME/count" 2>/dev/null); fi
if [[ $fault == other-door && $2 == change ]]; then
  [[ $given == "$pin" ]]
  exit
fi

# "Wrong" and "locked" look alike, and hold markup.
refuse() { echo '<script>document.write("ran")</script> & **falsch**'; }
now=${EPOCHREALTIME/./}
case $fault in
  no-limit) ;;
  sliding-wait) ((now >= until)) || { save "$count" $((now + 1500000)) && refuse && exit 1; } ;;
  short-wait | kill-wait | clock) ((now >= until)) || { refuse && exit 1; } ;;
  *) ((count < limit)) || { refuse && exit 1; } ;;
esac
count=$((count + 1)) seconds=3600
[[ $fault != *-wait ]] || seconds=${WAIT:-1}
save_failure() { save "$count" $((count % limit == 0 ? ${EPOCHREALTIME/./} + seconds * 1000000 : 0)); }
[[ $fault == kill-* ]] || save_failure
pause
if [[ $given == "$pin" ]]; then
  save 0
  exit 0
fi
[[ $fault == kill-time ]] || refuse
if [[ $fault == kill-* ]]; then sleep "${SAVE:-0.1}" && save_failure; fi
exit 1
