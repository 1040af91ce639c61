#!/usr/bin/env bash
# Prints the exit status, the result and the JSON fields of each command, in a HOME that holds
# the files `pin` and `phrase`. results.txt is its output.
set -u

show() {
  pinctl "$@" --json >object 2>/dev/null
  echo "$*: $? $(jq -rs '.[] | "\(.result) \(.state)\n  " + (to_entries | map("\(.key):\(.value | type)") | sort | join(" "))' object)"
  cat object >>objects
}

echo 650183 >wrong
cheap=(--kdf-memory 19 --kdf-passes 2)
show status
show verify --pin-file pin
show verify --nonsense
show set-pin --wallet generated --generate-pin "${cheap[@]}"
show set-pin --seed-file phrase --new-pin-file pin --delay-after 1 --delay 3600 "${cheap[@]}"
show set-pin --pin-file pin --new-pin-file pin
show status
show status --all
show verify --pin-file pin
show verify --pin-file phrase
show secret set --allow-weak a --pin-file pin <phrase
show secret list --pin-file pin
show secret get a --pin-file pin
show secret get b --pin-file pin
show secret copy a --pin-file pin
show set-pin --check --new-pin-file pin
show payee add rent 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed --pin-file pin
show payee list --pin-file pin
show payee remove rent --pin-file pin
pinctl signer set a --expect text --pin-file pin -- cat '{}' '{tx}' 2>/dev/null
show signer list --pin-file pin
show signer show a --pin-file pin
jq -r '.signer | to_entries | map("\(.key):\(.value | type)") | join(" ")' object
echo '{"chainId":1,"nonce":0,"to":"0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed","value":1,"gasLimit":21000,"gasPrice":1}' >tx
pinctl signer set a --expect ethereum --pin-file pin -- true '{}' '{tx}' 2>/dev/null
pinctl sign a tx --memo rent --pin-file pin 2>/dev/null
show payments --pin-file pin
jq -r '.payments[0], .totals[0] | to_entries | map("\(.key):\(.value | type)") | join(" ")' object
show signer remove a --pin-file pin
show secret remove a --pin-file pin
show secret list --all --pin-file pin
jq -r '.earlier_values[0] | to_entries | map("\(.key):\(.value | type)") | join(" ")' object
show secret undo a --pin-file pin
show confirm phrase --pin-file pin
show confirm phrase --pin-file pin --output missing/signature
show inspect phrase
show addresses --account - <<<xpub6FL8FhxNNUVnG64YurPd16AfGyvFLhh7S2uSsDqR3Qfcm6o9jtcMYwh6DvmcBF9qozxNQmTCVvWtxLpKTnhVLN3Pgnu2D3pAoXYFgVyd8Yz
show public-key
show history --pin-file pin
jq -c '.events[0] | map_values(type)' object
show backup copy
show backup phrase
show backup --auto copy
show backup --auto off
show restore copy --check --seed-file phrase
show restore copy --wallet restored --seed-file phrase --new-pin-file pin
show rotate --pin-file pin --new-pin-file pin --seed-file phrase
show fingerprint enable --pin-file pin
show set-pin --pin-file pin --new-pin-file pin --backend keyring
(ulimit -v 1000000 && show set-pin --pin-file pin --new-pin-file pin --kdf-memory 4096)
show verify --pin-file wrong
show verify --pin-file pin
show reset-via-seed --check --seed-file - <<<"zoo zoo zoo zoo zoo zoo zoo zoo zoo zoo zoo wrong"
show reset-via-seed --seed-file phrase --new-pin-file pin --limit 1
show verify --pin-file wrong
show verify --pin-file pin
rm -r .local/state
show status --check
show destroy --yes --seed-file phrase
show completions bash
show audit --setup 'cat >pin' --try 'grep -qxf pin' --max-limit 1 --scenario sweep
jq -r '.scenarios[0] | to_entries | map("\(.key):\(.value | type)") | join(" ")' object
show simulate --scenario clock --max-limit 2
jq -c '.scenarios' object
