import Foundation
import TestSupport
import Testing

private let stranger = "0x2222222222222222222222222222222222222222"

extension Sandbox {
  /// The secret `main` with `pinctl-sign-ethereum` as its signer, the payee `rent`, and the files `tx0` to
  /// `tx9`, which each pay that 0.25 ETH and up to 0.00063 in fees.
  convenience init(signerWith rules: String) throws {
    try self.init(wallet: "")
    try addKeystore()
    for nonce in 0..<10 { try write("tx\(nonce)", payment.replacing(":7,", with: ":\(nonce),")) }
    try must(
      """
      echo \(wrongPin) > wrong; echo \(otherPhrase) > other; echo \(newPin) > new
      pinctl secret set --allow-weak main --pin-file pin < password; pinctl payee add rent \(recipient) --pin-file pin
      pinctl signer set main --keystore main.json \(rules) --seed-file phrase --pin-file pin
      """)
  }

  func sign(_ file: String, pin: String = "pin") throws -> Run {
    try sh("pinctl sign main \(file) --pin-file \(pin)")
  }

  func leftToday() throws -> String {
    try must("pinctl signer show main --json --pin-file pin | jq -j .signer.left_today.ETH").out
  }
}

@Suite struct Signers {
  @Test func aSignerTakesNothingFromItsCaller() throws {
    let box = try Sandbox(wallet: "")
    try box.write(
      "show", "#!/bin/sh\npwd; env -u PWD | sort; cat - \"$1\" \"$2\"; echo \"$3\"; exit 7\n")
    let run = try box.sh(
      """
      chmod +x show; echo hunter2 | pinctl secret set --allow-weak a --pin-file pin
      pinctl signer set a --expect text --placeholder key --pin-file pin -- ./show {key} {tx} '{"a":{}}'
      mkdir away; cd away; echo ' pay' > tx
      echo typed | PYTHONPATH=evil PATH=.:$PATH pinctl sign a tx --pin-file ../pin
      """)
    #expect(run.status == 7, "\(run)")
    #expect(
      run.out
        == "\(box.path)\nHOME=\(box.path)\nLANG=C.UTF-8\nPATH=/usr/local/bin:/usr/bin:/bin\n******** pay\n{\"a\":{}}\n"
    )
    #expect(try box.sh("pinctl signer set a --pin-file pin -- cat {}").ended(64, "{tx}"))
    for script in ["x {tx:text}", "cat<<<{tx:text}", "{tx:text}", "a={tx:text}"] {
      #expect(try box.sh("pinctl signer set a --stdin -- sh -c '\(script)'").ended(64, "as code"))
    }
    #expect(try box.sh("pinctl sign a pin --expect psbt --pin-file pin").status == 125)
    #expect(try box.sh("rm show; pinctl sign a pin --pin-file pin").status == 127)
  }

  @Test func aPayoutJobStopsAtEachRuleAndSpendsNoAttempt() throws {
    let box = try Sandbox(
      signerWith: #"--chain 1 --known-payees --max-amount "0.3 ETH" --max-per-day "0.6 eth""#)
    for file in ["tx0", "tx1", "tx0"] {
      let run = try box.sign(file)
      #expect(run.out.hasPrefix("0x02f8"), "\(run)")
      #expect(run.err.contains("(your payee 'rent')"))
    }
    #expect(try box.leftToday() == "0.09874")
    let refused = [
      (payment, "0.25063 ETH can leave, and 0.09874 of 0.6 ETH is left"),
      ("Error: no funds", "--expect"),
      (payment.replacing(":25", with: ":35"), "0.35063 ETH can leave, and the limit is 0.3 ETH"),
      (payment.replacing(recipient, with: stranger), "--known-payees"),
      (payment.replacing(#"Id":1"#, with: #"Id":10"#), "--chain"),
    ]
    for (file, words) in refused {
      try box.write("tx", file)
      let run = try box.sign("tx", pin: "wrong")
      #expect(run.ended(125, words), "\(run)")
      #expect(run.out.isEmpty)
    }
    #expect(try box.failures() == 0)
    #expect(try box.sign("tx0", pin: "wrong").ended(125, "Wrong PIN"))

    let events = try box.history()
    #expect(
      try box.events().prefix(5) == [
        "secret-stored", "payee-added", "released", "signer-set", "confirmed",
      ])
    #expect(events.filter { "\($0["detail"] ?? "")".hasPrefix("'main' by --") }.count == 5)
    let recorded = try box.must(
      """
      pinctl history --json --pin-file pin | jq -c '.events[4].approval | .recipients, .fee, .signing_hash'
      pinctl sign main tx0 --pin-file pin >/dev/null; pinctl-sign-ethereum --keystore main.json --password-file password tx0 --json | jq .signing_hash
      """
    ).out.split(separator: "\n")
    #expect(
      recorded[0]
        == #"[{"action":"send","address":"\#(recipient)","amount":"250000000000000000","decimals":18,"payee":"rent","symbol":"ETH","token":null}]"#
    )
    #expect(recorded[1...2] == [#""630000000000000""#, recorded[3]])
    #expect(try box.sh("grep -rliE 'rent|5aAeb|main.json' .local").out.isEmpty)
  }

  @Test func parallelRunsAndAKillGainNothing() throws {
    let box = try Sandbox(signerWith: #"--max-per-day "1 ETH""#)
    let kill = "strace -o trace -e trace=execve -e inject=execve:signal=KILL:when=2"
    try box.sh("\(kill) pinctl sign main tx9 --pin-file pin")
    let run = try box.sh("for n in {0..8}; do pinctl sign main tx$n --pin-file pin & done; wait")
    #expect(run.out.split(separator: "\n").count == 2, "\(run)")
  }

  @Test func aLostRecordCountsAsUsedAndALostCopyIsRenewed() throws {
    let box = try Sandbox(signerWith: #"--max-per-day "1 ETH""#)
    try box.must("rm \(box.state)/rulebook")
    #expect(try box.sh("pinctl sign main tx0 --pin-file - < pin").status == 0)
    try box.must("rm \(box.state)/rulebook")
    #expect(try box.sh("pinctl confirm tx1 --pin-file pin").ended(0, "your payee 'rent'"))
    #expect(try box.must("pinctl inspect tx1 --json | jq -j .transaction.payee").out == "rent")
    try box.must("rm \(box.state)/spending")
    try box.must(#"pinctl signer set main --max-per-day "2 ETH" --pin-file pin"#)
    #expect(try box.sign("tx1").ended(125, "was lost"))
    #expect(try box.leftToday() == "0")
  }

  @Test func rulesAndSpendingOutlastEveryChangeOfKeys() throws {
    let box = try Sandbox(signerWith: #"--lock --known-payees --max-per-day "1 ETH""#)
    let changes = [
      "set-pin --pin-file pin --new-pin-file pin",
      "reset-via-seed --seed-file phrase --new-pin-file pin",
      "rotate --pin-file pin --new-pin-file pin --old-seed-file phrase --seed-file other",
    ]
    for (number, change) in changes.enumerated() {
      try box.must("pinctl \(change); pinctl sign main tx\(number) --pin-file pin")
    }
    #expect(try box.leftToday() == "0.24811")
    try box.must("pinctl backup copy; pinctl destroy --yes --pin-file pin")
    #expect(try box.sh("find .local -type f").out == "")
    #expect(
      try box.sh("pinctl restore copy --seed-file other --new-pin-file pin").ended(
        0, "counts as used"))
    #expect(try box.sign("tx5").ended(125, "was lost"))
    #expect(try box.sh("pinctl secret get main --pin-file pin").ended(65, "--lock"))
  }

  @Test(arguments: ["--lock", "--known-payees", "--max-amount '1 ETH'", "--max-per-day '1 ETH'"])
  func aBoundSecretGoesOnlyToItsSignerWhateverIsDeleted(rule: String) throws {
    let box = try Sandbox(signerWith: rule)
    try box.must("pinctl secret set --allow-weak b --pin-file pin < new")
    let ways = [
      "secret get main --pin-file pin", "exec main --pin-file pin -- cat {}",
      "exec b --with main --pin-file pin -- cat {} {main}",
    ]
    try box.save()
    let files = try box.must("find .local -type f").out.split(separator: "\n")
    #expect(files.count >= 8)
    for file in ["nothing"] + files {
      try box.restore()
      for way in ways {
        let run = try box.sh("rm -f \(file); pinctl \(way)")
        #expect(run.status != 0, "\(file): \(way)")
        #expect(run.out.isEmpty, "\(file): \(way)")
      }
    }
    try box.restore()
    #expect(try box.sh("pinctl secret get main --pin-file wrong").ended(65, "only to its signer"))
    #expect(try box.events().last == "refused")
  }

  @Test(arguments: [
    "signer remove main", "secret remove main", "secret set --allow-weak main --force < new",
    "payee add thief \(stranger)", "signer set main PHRASE -- cat {} {tx}",
    "signer set b --lock --expect text PHRASE -- cat {} {tx}", "signer set main --drop lock",
    "signer set main --allow high-fee", "signer set main --keystore main.json",
  ])
  func whatWouldSetOrLoosenALockTakesThePhrase(command: String) throws {
    let box = try Sandbox(signerWith: "--lock --known-payees")
    try box.must("pinctl secret set --allow-weak b --pin-file pin < new")
    let run = { (options: String) in
      let line = command.contains("PHRASE") ? command : command + " PHRASE"
      return try box.sh("pinctl " + line.replacing("PHRASE", with: "--pin-file pin " + options))
    }
    let before = try box.bytes(box.data + "/secrets")
    #expect(try run("").ended(65, "seed phrase"))
    #expect(try run("--seed-file other").status == 1)
    #expect(try box.bytes(box.data + "/secrets") == before)
    // Neither of these lets it pay anybody new.
    try box.must(
      "pinctl payee add coins 1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa --pin-file pin; pinctl payee remove rent --pin-file pin"
    )
    #expect(try run("--seed-file phrase").status == 0)
  }

  @Test func aRotationKeepsALockOnlyForWhoHasBothPhrases() throws {
    let box = try Sandbox(signerWith: "--lock")
    let rotate = "pinctl rotate --pin-file pin --new-pin-file pin"
    try box.must("pinctl secret set --allow-weak b --pin-file pin < new")
    #expect(try box.sh("\(rotate) --seed-file other").ended(65, "--drop-locked"))
    #expect(try box.sh("\(rotate) --seed-file other --old-seed-file other").status == 1)
    let unseen = try box.sh("\(rotate) --old-seed-file phrase --seed-output unseen")
    #expect(unseen.ended(65, "new phrase"))
    #expect(!box.has("unseen"))
    let terminal = try PseudoTerminal("pinctl rotate --drop-locked", in: box)
    try terminal.expect("Type or click", then: rightPin + "\r")
    try terminal.expect("for good: main")
    try terminal.expect("go on: ", then: "no\r")
    #expect(try terminal.finish() == 65)
    #expect(
      try box.sh("\(rotate) --seed-file other --drop-locked").ended(0, "'main' was discarded"))
    #expect(
      try box.must("pinctl secret list --pin-file pin; pinctl signer list --pin-file pin").out
        == "b\n")
  }

  @Test func onlyWhatWasReleasedIsRecordedAsReleased() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "printf 'a\\0' | pinctl secret set --allow-weak a --pin-file pin; echo junk > broken; chmod +x broken"
    )
    #expect(try box.sh("pinctl secret get a --pin-file pin > /dev/full").status == 74)
    #expect(try box.sh("pinctl exec a --pin-file pin -- ./broken {}").status == 126)
    #expect(try box.sh("pinctl exec a --pin-file pin --env A -- true").status == 125)
    #expect(try box.events() == ["secret-stored"])
  }

  @Test func atATerminalThePayeeStandsBesideThePadAndALockAsksForThePhrase() throws {
    let box = try Sandbox(signerWith: "--lock")
    // The pad names the signer's path, which takes more rows in a deeper checkout.
    let screen = try Screen(in: box, rows: 60)
    try screen.type("pinctl sign main tx0 > signed; pinctl signer remove main --plain\r")
    try screen.wait(for: "Type or click")
    #expect(screen.text.contains("  Pay 0.25 ETH to\n  \(recipient) (your payee 'rent')"))
    try screen.type(rightPin + "\r")
    try screen.wait(for: "Removes the signer")
    try screen.type(rightPin + "\r")
    try screen.wait(for: "Seed phrase (")
    try screen.type(phrase + "\r")
    try screen.wait(for: "Signer removed")
    #expect(box.read("signed").hasPrefix("0x02f8"))
  }

  /// The recipe of docs/paying.md.
  @Test(.enabled(if: isRoot)) func anotherUserMayPayWithinTheRulesAndDoNothingElse() throws {
    let box = try Sandbox()
    try box.addKeystore()
    try box.write("tx", payment)
    let sign = "\(box.path)/bin/pinctl sign main - --pin-file \(box.path)/owner/pin"
    let users = try box.addUsers(sudoers: "root ALL=(ALL) ALL\npayer ALL=(owner) NOPASSWD: \(sign)")
    let (owner, payer) = ("\(users) sudo -H -u owner", "\(users) sudo -u payer sudo -n -H -u owner")
    try box.must(
      """
      install -m 600 -o 61001 -t owner pin phrase password main.json; cd owner; pinctl=../bin/pinctl
      \(owner) $pinctl set-pin --seed-file phrase \(cheap) < pin; \(owner) $pinctl secret set --allow-weak main --pin-file pin < password
      \(owner) $pinctl signer set main --keystore main.json --max-per-day '0.3 ETH' --pin-file pin
      """)
    #expect(try box.must("\(payer) \(sign) < tx").out.hasPrefix("0x02f8"))
    #expect(try box.sh("sed s/:7,/:8,/ tx | \(payer) \(sign)").ended(125, "--max-per-day"))
    for other in [
      sign.replacing(" - ", with: " owner/password "), sign + " --wallet b", "cat owner/pin",
    ] {
      #expect(try box.sh("\(payer) \(other) < tx").ended(1, "sudo:"))
    }
    #expect(try box.sh("\(users) sudo -u payer cat owner/pin").ended(1, "denied"))
  }
}
