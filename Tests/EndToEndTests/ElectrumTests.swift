import Foundation
import TestSupport
import Testing

/// The folders of the Electrums to test. `Scripts/test.sh --thorough` adds later ones.
private let electrums =
  ["/usr/bin"]
  + (ProcessInfo.processInfo.environment["PINCTL_TEST_ELECTRUMS"]?.components(separatedBy: ":")
    ?? [])
private let stranger = "bcrt1qqurswpc8qurswpc8qurswpc8qurswpc8dxm0gk"
private let regtest = "electrum --offline --regtest"
/// It starts as an option does, and has what JSON and a shell would take apart.
private let password = #"-v "12345678" ünd $more"#

/// By each Electrum, a wallet on regtest with a coin and no password, and a payment from it. Making them
/// takes four starts.
private let fundedWallets = Result {
  try electrums.map { folder in
    let box = try Sandbox(electrumIn: folder)
    try box.must("\(regtest) create -w ~/wallet >/dev/null")
    try box.fund("--regtest -w ~/wallet")
    let payment = try box.must(
      "\(regtest) payto \(stranger) 0.25 --fee 0.0001 --unsigned -w ~/wallet --password ''")
    return (folder: folder, wallet: try box.bytes("wallet"), payment: payment.bytes)
  }
}

extension Sandbox {
  fileprivate convenience init(electrumIn folder: String) throws {
    try self.init(wallet: "")
    try must("mkdir bin; ln -s \(folder)/electrum bin")
    environment["PATH"] = path + "/bin:" + (environment["PATH"] ?? "")
    try write("password", password)
  }

  /// A made-up parent pays 1 BTC to the first address of a wallet. `options` choose that.
  fileprivate func fund(_ options: String) throws {
    try must(
      """
      address=$(electrum --offline listaddresses \(options) | jq -r '.[0]')
      script=$(\(python) -c "from embit.script import address_to_scriptpubkey as s; print(s('$address').serialize().hex())")
      electrum --offline addtransaction \(options) 0200000001$(printf '%064x' 1)000000000151ffffffff0100e1f50500000000${script}00000000
      """)
  }

  /// It is offline, and serves on a socket in this folder.
  fileprivate func startElectrumDaemon() throws {
    try must("electrum --offline setconfig rpcsock unix")
    try start("electrum daemon --offline")
    try eventually("Electrum's daemon starts") { has(".electrum/daemon") }
  }

  /// Whether each input of the file `signed` has a witness, and its outputs of a whole 0.01 BTC.
  fileprivate func readSigned() throws -> String {
    try must(
      """
      \(python) -c "
      from embit.transaction import Transaction
      tx = Transaction.from_string(open('signed').read().removesuffix(chr(10)))
      print(all(i.witness.items for i in tx.vin), sorted(o.value for o in tx.vout if o.value % 10**6 == 0))"
      """
    ).out
  }

  /// A wallet on regtest whose keys alone are encrypted, its password as `electrum`, and its payment `tx`.
  fileprivate func addRegtestWallet(of folder: String) throws {
    let made = try #require(fundedWallets.get().first { $0.folder == folder })
    try write("wallet", made.wallet)
    try write("tx", made.payment)
    try must(
      """
      \(regtest) password -w ~/wallet --password '' --encrypt_file false "--new_password=$(<password)"
      pinctl secret set --allow-weak electrum --pin-file pin < password
      """)
  }

  fileprivate func addRegtestSigner(of folder: String = electrums[0]) throws {
    try addRegtestWallet(of: folder)
    try must("pinctl signer set electrum --electrum wallet --network regtest --pin-file pin")
  }
}

@Suite(.enabled(if: hasPeers)) struct ElectrumSigner {
  @Test(arguments: electrums) func theREADMEPaysAsItStands(folder: String) throws {
    let box = try Sandbox(electrumIn: folder)
    let blocks = try shellBlocks(of: "README.md", under: "## A payment")
    try box.must(#"electrum --offline create "--password=$(<password)" >/dev/null"#)
    var screen = try box.follow(blocks[0], password: password)
    try box.fund("-w ~/watching")
    try box.startElectrumDaemon()
    let before = try box.bytes(".electrum/wallets/default_wallet")
    screen += try box.follow(blocks[1])
    #expect(try box.readSigned() == "True [25000000]\n")
    #expect(screen.contains("back to you (change at 1/0, verified)"))
    #expect(!screen.contains("12345678"))
    #expect(try box.bytes(".electrum/wallets/default_wallet") == before)
    #expect(try box.sh("pinctl secret get electrum --pin-file pin").ended(65, "--max-per-day"))
  }

  @Test(arguments: electrums) func theRecipePaysAsItStands(folder: String) throws {
    let box = try Sandbox(electrumIn: folder)
    let blocks = try shellBlocks(of: "docs/paying.md", under: "## Electrum")
    try box.must("electrum --offline create >/dev/null")
    try box.follow(blocks[0])
    #expect(box.read(".electrum/wallets/default_wallet").hasPrefix("QklFM"))
    try box.fund("-w ~/watching")
    try box.startElectrumDaemon()
    try box.follow(blocks[1])
    #expect(try box.readSigned() == "True [10000000, 20000000]\n")
    let ids = try box.must(
      """
      \(python) -c "from embit.transaction import Transaction as T; print(T.from_string(input()).txid().hex())" < signed
      pinctl history --json --pin-file pin | jq -r '.events[-2].approval.transaction_id'
      """
    ).out.split(separator: "\n")
    #expect(ids[0] == ids[1])
  }

  @Test(arguments: electrums) func itSignsAnyLengthAndNeverPassesOffAFailure(folder: String) throws
  {
    let box = try Sandbox(electrumIn: folder)
    try box.addRegtestSigner(of: folder)
    let sign = { (file: String) in
      try box.sh("pinctl sign electrum \(file) --pin-file pin > signed")
    }
    try box.must(
      """
      \(python) -c "
      from embit.psbt import PSBT
      tx = PSBT.from_string(input()); tx.unknown[b'\\xf0'] = bytes(150000); open('large', 'wb').write(tx.serialize())" < tx
      """)
    #expect(try sign("large").status == 0)
    #expect(try box.readSigned() == "True [25000000]\n")

    try box.must(
      #"mv wallet own; \#(regtest) create -w ~/wallet "--password=$(<password)" >/dev/null"#)
    #expect(try sign("tx").ended(125, "added no signature"))
    #expect(box.read("signed") == "")

    try box.must(
      "mv own wallet; pinctl secret set --allow-weak electrum --force --pin-file pin", "not-the-one"
    )
    #expect(try sign("tx").ended(125, "does not open"))
    #expect(box.read("signed") == "")
    let again = "pinctl signer set electrum --electrum wallet --pin-file pin"
    #expect(try box.sh(again).ended(65, "does not open"))
  }

  /// Electrum 4.6 and later take the password for the transaction, and quote its first thirty characters.
  @Test(arguments: electrums) func theLineThatVersion12StoredShowsNoPassword(folder: String) throws
  {
    let box = try Sandbox(electrumIn: folder)
    try box.write("password", "Zm9vYmFy+correct/horse0battery9X")
    try box.addRegtestWallet(of: folder)
    let run = try box.sh(
      """
      pinctl signer set electrum --expect psbt --network regtest --stdin --pin-file pin -- \(regtest) signtransaction -w ~/wallet -W - {tx:text}
      pinctl sign electrum tx --pin-file pin
      """)
    #expect(run.out.hasPrefix("0200") || run.err.contains("********"), "\(run)")
    #expect(!(run.out + run.err).contains("correct/"))
  }

  @Test func pinctlReadsElectrumsPSBTAsElectrumDoes() throws {
    let box = try Sandbox(wallet: "")
    try box.write("password", password)
    try box.addRegtestSigner()
    try box.must(
      "\(regtest) getmpk -w ~/wallet > account; pinctl sign electrum tx --pin-file pin > signed")
    let options = "--expect psbt --account account --network regtest --strict"
    let shown = try box.must(
      "pinctl inspect tx \(options) --json | jq -r '.transaction | .fee, .fee_basis, (.outputs | sort_by(.change)[] | .change, .amount)'"
    )
    #expect(shown.out == "10000\nproven\nno\n25000000\nverified\n74990000\n")

    // Electrum's own size of what it signed, and its own base43.
    let compared = try box.must(
      """
      /usr/bin/python3 -c "
      from electrum.transaction import tx_from_any
      print(tx_from_any(open('signed').read()).estimated_size())
      code = tx_from_any(open('tx').read()).to_qr_data()
      # Debian 13's Electrum also returns whether the code is complete.
      open('tx.qr', 'w').write(code if isinstance(code, str) else code[0])"
      pinctl inspect tx.qr --expect psbt --json | jq -r '.transaction | .fee, .fee_rate'
      """
    ).out.split(separator: "\n").compactMap { Double($0) }
    #expect(compared[1] == 10000)
    #expect(abs(compared[1] / compared[0] - compared[2]) < 1)

    let script = try box.must(
      "pinctl inspect tx --json | jq -j '.transaction.outputs[] | select(.change != \"no\").script'"
    ).out
    let forged = try box.sh(
      "base64 -d tx | od -An -v -tx1 | tr -d ' \\n' | sed s/\(script)/0014$(printf %040d 5)/ | pinctl sign electrum - --pin-file pin"
    )
    #expect(forged.ended(125, "false-change"), "\(forged)")
  }

  /// Alice's file is encrypted as a whole, and Bob's only in its keys.
  @Test(arguments: electrums) func twoCosignersSignAMultisigInTurn(folder: String) throws {
    let box = try Sandbox(electrumIn: folder)
    try box.write(
      "make.py",
      """
      import json
      from electrum import bip32, constants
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
    try box.must("/usr/bin/python3 make.py")
    try box.fund("--regtest -w ~/alice")
    let run = try box.must(
      """
      \(regtest) payto \(stranger) 0.01 --fee 0.0001 --unsigned -w ~/alice --password "alice's" > tx
      \(regtest) password -w ~/alice --password "alice's" --new_password "alice's" --encrypt_file true >&2
      for name in alice bob; do
        pinctl secret set --allow-weak $name --pin-file pin <<< "$name's"
        pinctl signer set $name --electrum $name --network regtest --max-amount '0.02 BTC' --pin-file pin
      done
      pinctl sign alice tx --pin-file pin > half; pinctl sign bob half --pin-file pin > signed
      """)
    #expect(try box.readSigned() == "True [1000000]\n")
    for words in [
      "0 signatures of the 2 needed", "1 signature of the 2 needed", "Leaves:   0.01010000 BTC",
      "2 of 3 (wsh, sortedmulti), by your account",
    ] { #expect(run.err.contains(words), "\(run.err)") }
    #expect(try box.sh("pinctl sign alice half --pin-file pin").ended(125, "added no signature"))
  }

  @Test func aWalletThatCannotSignOrIsNotTheAccountsIsRefused() throws {
    let box = try Sandbox(wallet: "")
    try box.write("password", password)
    try box.addRegtestWallet(of: electrums[0])
    try box.must("\(regtest) create -w ~/open >/dev/null; \(regtest) getmpk -w ~/open > account")
    let set = "pinctl signer set electrum --network regtest --pin-file pin --electrum "
    #expect(try box.sh(set + "open").ended(65, "has no password, or only watches"))
    #expect(try box.sh(set + "wallet --account account").ended(65, "not that of the Electrum"))
  }

  @Test func anInterruptEndsElectrumAndRemovesTheCopy() throws {
    let box = try Sandbox(wallet: "")
    try box.write("wallet", #"{"use_encryption": true}"#)
    try box.write("slow", "#!/bin/sh\necho $$ $PWD > ~/place; sleep 60\n")
    try box.must("chmod +x slow; pinctl secret set --allow-weak a --pin-file pin", "value")
    let child = try box.start(
      "pinctl signer set a --electrum wallet --program ./slow --pin-file pin")
    try eventually("it starts") { box.read("place").hasSuffix("\n") }
    child.send(SIGTERM)
    #expect(child.wait() == 143)
    #expect(try box.sh("read id folder < place; test -e $folder || kill -0 $id").status == 1)
  }
}
