import Foundation
import TestSupport
import Testing

let recipient = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
let payment =
  #"{"type":2,"chainId":1,"nonce":7,"to":"\#(recipient)","value":250000000000000000,"gasLimit":21000,"maxFeePerGas":30000000000,"maxPriorityFeePerGas":1}"#
private let pad = "Type or click"

@Suite struct Approving {
  @Test func inspectAndConfirmShowTheSameAndAWarningRefusesAScript() throws {
    let box = try Sandbox()
    try box.write("tx", payment.replacing(#""chainId":1,"#, with: ""))
    let shown = try box.must("pinctl inspect tx").out
    try box.enrol()
    let refused = try box.sh("pinctl confirm tx --pin-file - --json; cat", wrongPin)
    #expect(refused.err.hasPrefix(shown), "no PIN was read")
    #expect(refused.out.hasSuffix("}\n\(wrongPin)\n"), "no PIN was read")
    #expect(refused.out.contains(#""result":"bad-input""#))
    #expect(refused.out.contains("no-chain-id"))
    #expect(try box.sh("pinctl inspect tx --strict").status == 65)
    #expect(!box.has("tx.minisig"))
    #expect(
      try box.must("pinctl confirm tx --allow no-chain-id --pin-file pin").err.hasPrefix(shown))
    #expect(box.has("tx.minisig"))
  }

  @Test func placeholdersAreFilledOnceAndOnlyForASigner() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "pinctl secret set --allow-weak a --pin-file pin; printf '{} {tx} $(x)' > tx; printf -- --help > dash",
      "value")
    let set = "pinctl signer set a --expect text --stdin --pin-file pin --"
    #expect(
      try box.must("pinctl exec a --pin-file pin --stdin -- echo {tx} {tx:text}").out
        == "{tx} {tx:text}\n")
    try box.must(
      "\(set) sh -c 'echo \"$2\"; ! echo x 2>/dev/null >> $1 && cat $1' sh {tx} {tx:text}")
    #expect(try box.must("pinctl sign a tx --pin-file pin").out == "{} {tx} $(x)\n{} {tx} $(x)")
    try box.must("\(set) echo {tx:text}; head -c 200000 /dev/zero | tr '\\0' z > long")
    for (file, cause) in [("dash", "option"), ("long", "128 KiB")] {
      #expect(try box.sh("pinctl sign a \(file) --pin-file pin").ended(125, cause))
    }
  }

  @Test(arguments: ["--confirm tx", "--expect psbt", "--strict", "--account a", "--full"])
  func execNamesTheLinesThatPay(option: String) throws {
    let run = try Sandbox().sh("pinctl exec a \(option) --stdin -- cat {tx}")
    #expect(run.ended(125, "'pinctl signer set NAME --expect KIND -- COMMAND'"))
    #expect(run.err.contains("'pinctl sign NAME FILE'"))
  }

  @Test(arguments: [
    "rm STATE/rulebook", "truncate -s 50 STATE/rulebook", "cp older STATE/rulebook",
  ])
  func payeesThatCannotBeReadAreNeverNone(damage: String) throws {
    let box = try Sandbox(wallet: "")
    let alike = "0x5aae" + String(repeating: "0", count: 32) + "eaed"
    try box.write("tx", payment.replacing(recipient, with: alike))
    try box.must(
      """
      pinctl payee add coins 1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa --pin-file pin; cp \(box.state)/rulebook older
      pinctl payee add rent \(recipient) --pin-file pin; \(damage.replacing("STATE", with: box.state))
      """)
    try box.save()
    #expect(try box.sh("pinctl inspect tx --strict").ended(65, "payees-unknown"))
    #expect(try box.sh("pinctl confirm tx --pin-file pin").ended(65, "look-alike"))
    for secrets in ["truncate -s -1", "truncate -s 9", "rm"] {
      try box.restore()
      try box.must("\(secrets) \(box.data)/secrets")
      #expect(try box.sh("pinctl inspect tx --strict").ended(65, "payees-unknown"))
      #expect(try box.sh("pinctl confirm tx --strict --pin-file pin").status == 5)
    }
    #expect(!box.has("tx.minisig"))
  }

  @Test(arguments: ["", "--plain"])
  func everyLineIsPagedBeforeThePinIsAsked(option: String) throws {
    let box = try Sandbox(wallet: "")
    try box.must("seq 60 > tx")
    let terminal = try PseudoTerminal("pinctl confirm tx --strict \(option)", in: box)
    try terminal.expect("39 more", then: rightPin)
    #expect(terminal.output.contains("| 22\r"))
    #expect(!terminal.output.contains("| 23\r"))
    try terminal.type("\r")
    try terminal.expect("16 more", then: " ")
    try terminal.expect("| 60\r")
    if option.isEmpty { try terminal.expect("End.", then: "\r") }
    try terminal.expect("remaining", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)
  }

  @Test(arguments: [("yes", 0), ("y", 65), (rightPin, 65)] as [(String, Int32)])
  func aWarningTakesAYesBeforeThePad(answer: String, status: Int32) throws {
    let box = try Sandbox(wallet: "")
    try box.write("tx", "pay \u{430}lice.eth")
    let terminal = try PseudoTerminal("pinctl confirm tx", in: box)
    try terminal.expect("despite 1 warning: ", then: answer + "\r")
    if status == 0 { try terminal.expect(pad, then: rightPin + "\r") }
    #expect(try terminal.finish() == status)
    #expect(box.has("tx.minisig") == (status == 0))
    #expect(!terminal.output.contains(rightPin), "a PIN that is typed too early is not echoed")
  }

  /// The writes are the rows of the preview, and then the prompt with the summary in it.
  @Test(arguments: [1, 3, 5, 6])
  func whatTheTerminalDidNotShowIsNeverApproved(failingWrite: Int) throws {
    let box = try Sandbox(wallet: "")
    try box.must("seq 2 > tx")
    let terminal = try PseudoTerminal(
      "strace -o trace -P /dev/tty -e inject=write:error=EIO:when=\(failingWrite) pinctl confirm tx --plain",
      in: box)
    try eventually("the write fails") { box.read("trace").contains("INJECTED") }
    try terminal.type(rightPin + "\r")
    #expect(try terminal.finish() == 74)
    #expect(!box.has("tx.minisig"))
  }

  @Test func amountAndRecipientStayBesideThePadInASmallWindow() throws {
    let box = try Sandbox(wallet: "")
    try box.write("tx", payment)
    let screen = try Screen(in: box)
    try box.must("tmux -S tmux resize-window -x 48 -y 15")
    try screen.type("pinctl confirm tx\r")
    try screen.wait(for: "End. Enter")
    try screen.type("\r")
    try screen.wait(for: pad)
    let visible = try box.must("tmux -S tmux capture-pane -p").out
    #expect(
      visible.contains("Pay 0.25 ETH to\n  \(recipient)\n  Max fee: 0.00063 ETH"), "\(visible)")
  }

  @Test func wideCharactersNeverStartARowWithoutItsBar() throws {
    let box = try Sandbox()
    try box.write("tx", String(repeating: "漢", count: 39) + "Confirmed.")
    let screen = try Screen(in: box)
    try box.must("tmux -S tmux resize-window -x 31 -y 24")
    try screen.type("pinctl inspect tx\r")
    try screen.wait(for: "SHA-256")
    let rows = screen.text.split(separator: "\n").filter { $0.contains("漢") || $0.contains("Conf") }
    #expect(
      rows.count >= 3,
      "\(screen.text)")
    #expect(
      rows.allSatisfy { $0.hasPrefix("| ") || $0.hasPrefix("+ ") },
      "\(screen.text)")
  }

  @Test func expectRefusesAnotherKindBeforeAPinIsRead() throws {
    let box = try Sandbox(wallet: "")
    let line = "pinctl confirm tx --pin-file - --expect psbt --expect"
    try box.write("tx", "Error: Insufficient funds")
    let refused = try box.sh(line + " ethereum || cat", wrongPin)
    #expect(refused.out == wrongPin + "\n")
    #expect(refused.err.contains("it is text, and not psbt or ethereum"))
    try box.must(line + " text", rightPin)
  }

  @Test func aScriptConfirmsALongTextWhole() throws {
    let run = try Sandbox(wallet: "").must("seq 100 > tx; pinctl confirm tx --pin-file pin")
    #expect(run.err.contains("| 100\n"))
  }

  @Test func aSecondApproverKeepsTheFirstOnesSignature() throws {
    let box = try Sandbox(wallet: "")
    try box.enrol("--wallet second")
    let run = try box.must(
      """
      echo Deploy > tx
      for wallet in default default second; do
        pinctl public-key --wallet $wallet > $wallet.pub
        pinctl confirm tx --wallet $wallet --pin-file pin --json | jq -r .earlier_signature_file | tee kept
      done
      minisign -qV -p second.pub -m tx; minisign -qV -p default.pub -m tx -x $(cat kept)
      """)
    #expect(run.out.wholeMatch(of: /null\nnull\ntx\.[0-9A-F]{16}\.minisig\n/) != nil, "\(run)")
  }

  @Test func aRepeatedEnvSaysWhichOneCounts() throws {
    let run = try Sandbox(filledOn: .file).sh(
      "pinctl exec a --pin-file pin --env A --env B -- printenv B")
    #expect(run.ended(0, "Only B gets the secret"))
  }

  @Test func aHeapOfAccentsIsRefusedOrShownAsText() throws {
    let box = try Sandbox(wallet: "")
    let heap = "a" + String(repeating: "\u{301}\u{316}", count: 15_000)
    try box.write("heap", heap)
    try box.write("tx", #"{"\#(heap)":1,"\#(heap)b":2}"#)
    #expect(try box.sh("pinctl reset-via-seed --seed-file heap < pin").ended(65, "200 accents"))
    #expect(try box.sh("pinctl addresses --account heap").ended(65, "neither a public key"))
    #expect(try box.must("pinctl inspect tx").out.contains("| {"))
  }
}
