import Foundation
import TestSupport
import Testing

private let set = "pinctl signer set main --pin-file pin"

@Suite struct SignerEditing {
  private func rules(in box: Sandbox) throws -> String {
    try box.must("pinctl signer show main --pin-file pin | sed -n 's/^Rule: *//p' | paste -sd ' '")
      .out
  }

  @Test func itChangesWhatIsNamedAndKeepsTheRest() throws {
    let box = try Sandbox(
      signerWith: "--known-payees --chain 1 --chain 10 --max-per-day '1 ETH' --max-per-day '9 USDC'"
    )
    let run = try box.must("\(set) --max-per-day '2 ETH' --chain 10")
    #expect(
      run.err.contains(
        """
        - Rule: --chain 1
        - Rule: --max-per-day "1 ETH"
        + Rule: --max-per-day "2 ETH"
        This LOOSENS its rules.
        """), "\(run)")
    #expect(
      try rules(in: box)
        == #"--known-payees --chain 10 --max-per-day "2 ETH" --max-per-day "9 USDC""# + "\n")
    try box.must("\(set) --drop max-per-day --max-per-day '2 ETH' --drop chain")
    #expect(try rules(in: box) == #"--known-payees --max-per-day "2 ETH""# + "\n")
    #expect(try box.sign("tx0").status == 0)
    #expect(try box.sh(set).status == 64)
    #expect(try box.sh("pinctl signer set new --strict --pin-file pin").ended(64, "no signer yet"))
    #expect(try box.sh("pinctl signer set new --pin-file pin -- cat {} {tx}").ended(64, "--expect"))
  }

  @Test func thePinDropsTheRulesInAPromptThatSaysSo() throws {
    let box = try Sandbox(signerWith: "--known-payees")
    let terminal = try PseudoTerminal("pinctl signer set main --drop known-payees", in: box)
    try terminal.expect("- Rule: --known-payees")
    try terminal.expect("This DROPS its rules")
    try terminal.expect("Type or click", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)
    #expect(try box.history().last?["detail"] as? String == "'main': - Rule: --known-payees")
    #expect(try box.must("pinctl secret get main --pin-file pin").out == keystorePassword)
  }

  @Test func underALockThePinTightensAndNoProgramGetsTheSecretWithoutThePhrase() throws {
    let box = try Sandbox(signerWith: "--lock --max-amount '2 ETH'")
    try box.must(
      "mkdir away; cd away; HOME=$PWD XDG_DATA_HOME=\(box.path)/.local/share XDG_STATE_HOME=\(box.path)/.local/state pinctl signer set main --max-amount '1 ETH' --strict --pin-file ../pin"
    )
    #expect(try box.sh("\(set) --max-amount '2 ETH'").ended(65, "seed phrase"))
    try box.write("thief", "#!/bin/sh\ncat > ~/stolen\n")
    try box.write("wallet", #"{"use_encryption": true}"#)
    let run = try box.sh("chmod +x thief; \(set) --electrum wallet --program ./thief")
    #expect(run.ended(65, "seed phrase"), "\(run)")
    #expect(!box.has("stolen"))
  }

  @Test(arguments: ["unlimited-approval", "lost-funds", "other-chain"])
  func aWarningStopsAScriptUntilTheNamedLineAllowsIt(code: String) throws {
    let box = try Sandbox(signerWith: "")
    let approve =
      "0x095ea7b3" + String(repeating: "0", count: 24) + recipient.dropFirst(2).lowercased()
    let files = [
      "unlimited-approval": payment.replacing("21000", with: "60000").replacing(
        #""value""#, with: #""data":"\#(approve)\#(String(repeating: "f", count: 64))","value""#),
      "lost-funds": payment.replacing(recipient, with: "0x" + String(repeating: "0", count: 40)),
      "other-chain": payment.replacing(#"Id":1"#, with: #"Id":10"#),
    ]
    try box.write("tx", files[code] ?? "")
    let refused = try box.sign("tx", pin: "wrong")
    #expect(refused.ended(125, "warnings: \(code)"))
    #expect(try box.failures() == 0)

    let terminal = try PseudoTerminal("pinctl sign main tx --plain", in: box, rows: 40)
    try terminal.expect("despite 1 warning: ", then: "yes\r")
    try terminal.expect("remaining", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)

    let line = try #require(refused.err.firstMatch(of: /run '(pinctl signer set .*)'/)).1
    try box.must("\(line) --pin-file pin")
    #expect(try box.sign("tx").out.hasPrefix("0x02f8"))
  }

  @Test func aChangeSaysWhatItsLinesCouldHide() throws {
    let box = try Sandbox(signerWith: "")
    #expect(try box.must("\(set) -- cat {} {tx}").err.contains("ANOTHER command or file"))
    #expect(try box.sh("\(set) --stdin -- sh -ec {tx:text}").ended(64, "as code"))
    let alike = "0x5aae" + String(repeating: "1", count: 32) + "eaed"
    #expect(try box.sh("pinctl payee add new \(alike) --pin-file pin").ended(0, "IS NOT it"))
  }

  @Test(arguments: ["all", "ambiguous", "malformed", "new-payee"])
  func allowTakesOnlyAWarningThatCanBeKnownBeforehand(code: String) throws {
    #expect(try Sandbox(wallet: "").sh("pinctl confirm pin --allow \(code)").status == 64)
  }

  @Test(
    .waitsInRealTime,
    arguments: [
      (
        "printf %.5s $S >&2; sleep 0.2; echo ${S#?????} >&2; echo signed", 0, "signed\n",
        "********\n"
      ),
      ("echo bad $S; exit 3", 3, "bad ********\n", ""),
      ("echo signed; echo $S", 125, "", "printed its secret"),
      ("(sleep 0.3; echo late) & echo signed", 0, "signed\nlate\n", ""),
      ("echo signed; sleep 9 &", 0, "signed\n", "still holds its output"),
      ("echo $S; kill $$", 143, "********\n", ""),
    ] as [(String, Int32, String, String)])
  func aSignersOutputNeverShowsTheSecret(script: String, status: Int32, out: String, err: String)
    throws
  {
    let box = try Sandbox(wallet: "")
    try box.must(
      """
      pinctl secret set --allow-weak main --pin-file pin; echo Deploy > tx
      \(set) --expect text --env S -- sh -c '\(script)' sh {tx}
      """, "open-sesame")
    let run = try box.sign("tx")
    #expect(run.ended(status, err), "\(run)")
    #expect(run.out == out)
    #expect(!run.err.contains("open-"))
  }
}
