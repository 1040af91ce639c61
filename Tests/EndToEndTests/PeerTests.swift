import Foundation
import TestSupport
import Testing

/// Scripts/peers.sh installs it.
let python = projectRoot + "/.build/peers/bin/python"
let hasPeers = FileManager.default.fileExists(atPath: python)
private let electrum = "electrum --offline --regtest"
private let stranger = "bcrt1qqurswpc8qurswpc8qurswpc8qurswpc8dxm0gk"

/// Shell lines with which a made-up parent pays 1 BTC to the first address of the wallet that `ask` asks.
private let funding = """
  address=$(ask listaddresses | jq -r '.[0]')
  script=$(/usr/bin/python3 -c "from electrum import bitcoin, constants; print(bitcoin.address_to_script('$address', net=constants.BitcoinRegtest))")
  ask addtransaction 0200000001$(printf '%064x' 1)000000000151ffffffff0100e1f50500000000$(printf %x $((${#script} / 2)))${script}00000000 >/dev/null
  """

@Suite struct Peers {
  @Test(.enabled(if: hasPeers), arguments: ["bitcoin", "ethereum"])
  func randomTransactionsDecodeToTheSameFields(chain: String) throws {
    let box = try Sandbox()
    let run = try box.must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/\(chain).py random 1 60
      for n in {0..59}; do
        options=(); test ! -e $n.account || options=(--account $n.account --network $(jq -r .network $n.expected))
        pinctl inspect $n.tx "${options[@]}" --json | jq -cS '.transaction | del(.fee_rate)' >> got
      done
      jq -cS . {0..59}.expected | diff - got; wc -l < got
      """)
    #expect(run.out == "60\n")
  }

  @Test(.enabled(if: hasPeers)) func randomTypesGiveTheSameHashesAndArguments() throws {
    let run = try Sandbox().must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/messages.py random 1 100
      for n in {0..99}; do
        pinctl inspect $n.message --expect typed-data --json; pinctl inspect $n.call --abi $n.abi --json
      done | jq -c '.transaction | .call.arguments // (.typed_data | [.domain_hash, .message_hash, .signing_hash])' > got
      jq -c . {0..99}.expected | diff - got; wc -l < got
      """)
    #expect(run.out == "200\n")
  }

  @Test(.enabled(if: hasPeers)) func ethAccountSignsWhatWasShownEvenIfTheFileChanges() throws {
    let box = try Sandbox(wallet: "")
    try box.write("tx.json", payment)
    let run = try box.must(
      """
      printf '%064x' 7 | pinctl secret set key --pin-file pin; mkfifo later
      pinctl exec key --confirm tx.json --strict --pin-file later -- \(python) -B \(projectRoot)/Tests/Peers/ethereum.py sign {} {tx} &
      exec 3>later; sed -i s/25/99/ tx.json; cat pin >&3; wait $!
      """)
    #expect(
      run.out == "\(recipient) 250000000000000000\n" && run.err.contains("Value:    0.25 ETH"))
  }

  @Test func electrumPaysThroughExecAndFalseChangeIsCalledOut() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      """
      pinctl secret set electrum --pin-file pin <<< hunter2
      \(electrum) create -w wallet >/dev/null
      ask() { \(electrum) "$@" -w wallet; }
      ask getmpk > account
      \(funding)
      ask payto \(stranger) 0.25 --fee 0.0001 --unsigned > tx.psbt
      """)
    let options = "--expect psbt --account account --network regtest --strict"
    let shown = try box.must(
      "pinctl inspect tx.psbt \(options) --json | jq -r '.transaction | .fee, .fee_basis, (.outputs | sort_by(.change)[] | .change, .amount)'"
    )
    #expect(shown.out == "10000\nproven\nno\n25000000\nverified\n74990000\n")

    let signed = try box.must(
      """
      pinctl exec electrum --pin-file pin --stdin -- \(electrum) password -w wallet --password '' --new_password - >/dev/null
      base64 -d tx.psbt > tx.binary
      pinctl exec electrum --confirm tx.binary \(options) --pin-file pin --stdin -- \(electrum) signtransaction -w wallet --password - {tx:text} > signed
      \(electrum) deserialize $(cat signed) | jq -r '(.inputs[0].witness | length > 100), (.outputs[] | select(.value_sats == 25000000).address)'
      """)
    #expect(signed.out == "true\n\(stranger)\n" && signed.err.contains("bcrt 1q"), "\(signed)")

    // Electrum's own size of what it signed, and its own base43.
    let compared = try box.must(
      """
      /usr/bin/python3 -c "
      from electrum.transaction import tx_from_any
      print(tx_from_any(open('signed').read()).estimated_size())
      code = tx_from_any(open('tx.psbt').read()).to_qr_data()
      # Debian 13's Electrum also returns whether the code is complete.
      open('tx.qr', 'w').write(code if isinstance(code, str) else code[0])"
      pinctl inspect tx.qr --expect psbt --json | jq -r '.transaction | .fee, .fee_rate'
      """
    ).out.split(separator: "\n").compactMap { Double($0) }
    #expect(compared[1] == 10000)
    #expect(abs(compared[1] / compared[0] - compared[2]) < 1)

    let script = try box.must(
      "pinctl inspect tx.psbt --json | jq -j '.transaction.outputs[] | select(.change != \"no\").script'"
    ).out
    let forged = try box.sh(
      "od -An -v -tx1 tx.binary | tr -d ' \\n' | sed s/\(script)/0014$(printf %040d 5)/ | pinctl inspect - \(options)"
    )
    #expect(forged.ended(65, "false-change") && forged.out.contains("IS NOT"), "\(forged)")
  }

  /// The recipe of docs/recipes.md, through a month: the PIN is needed only to sign.
  @Test func electrumPaysThroughSignWithinTheRules() throws {
    let box = try Sandbox(wallet: "")
    let other = "bcrt1qw508d6qejxtdg4y5r3zarvary0c5xw7kygt080"
    let run = try box.must(
      """
      pinctl secret set electrum --pin-file pin <<< hunter2
      \(electrum) create -w wallet >/dev/null
      pinctl exec electrum --pin-file pin --stdin -- \(electrum) password -w wallet --password '' --new_password - --encrypt_file false >/dev/null
      ask() { \(electrum) "$@" -w wallet; }
      ask getmpk > account
      \(funding)
      ask getbalance | jq '[.[] | tonumber] | add'; ask getunusedaddress | cut -c1-6
      pinctl payee add rent \(stranger) --pin-file pin; pinctl payee add power \(other) --pin-file pin
      pinctl signer set electrum --expect psbt --account account --network regtest --stdin --known-payees \
        --max-per-day '0.6 BTC' --lock --seed-file phrase --pin-file pin -- \(electrum) signtransaction -w wallet --password - {tx:text}
      rm account
      ask payto \(stranger) 0.25 --fee 0.0001 --unsigned > single
      ask paytomany '[["\(stranger)",0.1],["\(other)",0.2]]' --fee 0.0001 --unsigned > batch
      ask payto \(stranger) 0.05 --fee 0.0001 --unsigned > more
      for file in single batch; do pinctl sign electrum $file --pin-file pin > $file.signed; done
      /usr/bin/python3 -c "from electrum.transaction import tx_from_any as read; print(read(open('batch.signed').read()).txid())"
      pinctl history --json --pin-file pin | jq -r '.events[-2].approval | .transaction_id, .fee, ([.recipients[] | .payee + " " + .amount] | sort[])'
      """)
    let lines = run.out.split(separator: "\n")
    #expect(
      lines == ["1", "bcrt1q", lines[2], lines[2], "10000", "power 20000000", "rent 10000000"])
    #expect(lines[2].count == 64)
    #expect(run.err.contains("your payee 'rent'"))
    let refused = try box.sh("pinctl sign electrum more --pin-file pin")
    #expect(refused.ended(125, "0.0501 BTC can leave, and 0.0498 of 0.6 BTC is left"), "\(refused)")
  }

  @Test func electrumSignsAPSBTThatNoArgumentHolds() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      """
      pinctl secret set electrum --pin-file pin <<< hunter2
      \(electrum) create -w wallet --password hunter2 --encrypt_file false >/dev/null
      ask() { \(electrum) "$@" -w wallet; }
      \(funding)
      ask payto \(stranger) 0.25 --fee 0.0001 --unsigned | /usr/bin/python3 -c "
      from electrum.transaction import tx_from_any
      tx = tx_from_any(input()); tx._unknown[b'\\xf0'] = bytes(150000); print(tx.serialize())" > large
      """)
    let exec = "pinctl exec electrum --confirm large --expect psbt --pin-file pin"
    #expect(try box.sh("\(exec) --stdin -- true {tx:text}").ended(125, "Recipes"))
    let signed = try box.must(
      """
      \(exec) -- sh -c '{ cat "$1"; echo; cat "$2"; } | \(electrum) signtransaction -w wallet --password "?" - | sed "s/^Enter argument://"' sh {} {tx} > signed
      \(electrum) deserialize $(cat signed) | jq '.inputs[0].witness | length > 100'
      """)
    #expect(signed.out == "true\n")
  }

  @Test(.enabled(if: hasPeers)) func web3SignsAQuotedNumberOtherwiseAndExpectStopsThat() throws {
    let box = try Sandbox(wallet: "")
    try box.write(
      "tx.json", payment.replacing("250000000000000000", with: #""1000000000000000000""#))
    try box.must("printf '%064x' 7 | pinctl secret set key --pin-file pin")
    let exec = "pinctl exec key --confirm tx.json --strict --pin-file pin"
    let web3 = "-- \(python) -B \(projectRoot)/Tests/Peers/ethereum.py web3 {} {tx}"
    let noted = try box.must("\(exec) \(web3)")
    #expect(noted.out == "4722366482869645213696\n")
    #expect(noted.err.contains("Note: Signers read this JSON differently"))
    #expect(try box.sh("\(exec) --expect ethereum \(web3)").ended(125, "signer-may-differ"))
  }

  @Test(.enabled(if: hasPeers)) func randomMultisigsGiveTheSameAddressesAndOnlyTrueChange() throws {
    let run = try Sandbox().must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/multisig.py random 1 20
      for n in {0..19}; do
        pinctl addresses --account $n.account --count 3 --json | jq -r '.accounts[].addresses[].address' | diff - $n.addresses
        pinctl inspect $n.tx --account $n.account --json |
          jq -c '[.warnings, .transaction.outputs[1].path, .transaction.signatures]' | diff - <(jq -c . $n.expected)
        pinctl inspect $n.forged --account $n.account --json | jq -r '.warnings[].code'
      done
      """)
    #expect(run.out == String(repeating: "false-change\n", count: 20))
  }

  @Test func twoWalletsEachReleaseOneCosignersPasswordOfAnElectrumMultisig() throws {
    let box = try Sandbox()
    try box.write(
      "make.py",
      """
      import json
      from electrum import bip32, constants, keystore
      from electrum.crypto import pw_encode
      constants.set_regtest()
      roots = [bip32.BIP32Node.from_rootseed(bytes([n]) * 32, xtype="p2wsh") for n in range(3)]
      for own, name in enumerate(["alice", "bob"]):
          wallet = {"wallet_type": "2of3", "use_encryption": True, "seed_version": 17}
          for n, root in enumerate(roots):
              secret = pw_encode(root.to_xprv(), name + "'s", version=1) if n == own else None
              wallet[f"x{n + 1}/"] = {"type": "bip32", "xpub": root.to_xpub(), "xprv": secret}
          json.dump(wallet, open(name, "w"))
      """)
    let run = try box.must(
      """
      /usr/bin/python3 make.py
      ask() { \(electrum) "$@" -w alice; }
      \(funding)
      pinctl addresses --account bob --network regtest --count 1 | grep -c $address
      ask payto \(stranger) 0.01 --fee 0.0001 --unsigned --password "alice's" > tx
      for name in alice bob; do
        pinctl set-pin --wallet $name --seed-file phrase \(cheap) < pin
        pinctl secret set electrum --wallet $name --pin-file pin <<< "$name's"
        pinctl exec electrum --wallet $name --pin-file pin --stdin --confirm tx --expect psbt --strict \\
          --account $name --network regtest -- \(electrum) signtransaction -w $name --password - {tx:text} > signed
        mv signed tx
      done
      \(electrum) deserialize $(cat tx) | jq '.inputs[0].witness | length > 400'
      """)
    #expect(run.out == "1\ntrue\n")
    for words in [
      "0 signatures of the 2 needed", "1 signature of the 2 needed", "Leaves:   0.01010000 BTC",
      "2 of 3 (wsh, sortedmulti), by your account",
    ] { #expect(run.err.contains(words), "\(run.err)") }
  }
}
