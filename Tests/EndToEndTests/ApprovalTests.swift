import Foundation
import TestSupport
import Testing

/// Scripts/peers.sh installs it.
private let python = projectRoot + "/.build/peers/bin/python"
private let hasPeers = FileManager.default.fileExists(atPath: python)
private let recipient = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
private let payment =
  #"{"type":2,"chainId":1,"nonce":7,"to":"\#(recipient)","value":250000000000000000,"gas":21000,"maxFeePerGas":30000000000,"maxPriorityFeePerGas":1}"#
private let pad = "Type or click"

@Suite struct Peers {
  @Test(.enabled(if: hasPeers), arguments: ["bitcoin", "ethereum"])
  func randomTransactionsDecodeToTheSameFields(chain: String) throws {
    let box = try Sandbox()
    let run = try box.must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/\(chain).py random 1 60
      for n in {0..59}; do
        options=(); test ! -e $n.account || options=(--account $n.account --network $(jq -r .network $n.expected))
        pinctl inspect $n.tx "${options[@]}" --json | jq -cS .transaction >> got
      done
      jq -cS . {0..59}.expected | diff - got; wc -l < got
      """)
    #expect(run.out == "60\n")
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
    let electrum = "electrum --offline --regtest"
    let stranger = "bcrt1qqurswpc8qurswpc8qurswpc8qurswpc8dxm0gk"
    // A made-up parent pays 1 BTC to the wallet's first address.
    try box.must(
      """
      pinctl secret set electrum --pin-file pin <<< hunter2
      \(electrum) create -w wallet >/dev/null
      ask() { \(electrum) "$@" -w wallet; }
      ask getmpk > account
      address=$(ask listaddresses | jq -r '.[0]')
      script=$(/usr/bin/python3 -c "from electrum import bitcoin, constants; print(bitcoin.address_to_script('$address', net=constants.BitcoinRegtest))")
      ask addtransaction 0200000001$(printf '%064x' 1)000000000151ffffffff0100e1f5050000000016${script}00000000 >/dev/null
      ask payto \(stranger) 0.25 --fee 0.0001 --unsigned > tx.psbt
      """)
    let options = "--account account --network regtest --strict"
    let shown = try box.must(
      "pinctl inspect tx.psbt \(options) --json | jq -r '.transaction | .fee, .fee_basis, (.outputs | sort_by(.change)[] | .change, .amount)'"
    )
    #expect(shown.out == "10000\nproven\nno\n25000000\nverified\n74990000\n")

    let signed = try box.must(
      """
      pinctl exec electrum --pin-file pin --stdin -- \(electrum) password -w wallet -W '' --new_password - >/dev/null
      base64 -d tx.psbt > tx.binary
      pinctl exec electrum --confirm tx.binary \(options) --pin-file pin --stdin -- \(electrum) signtransaction -w wallet -W - {tx:text} > signed
      \(electrum) deserialize $(cat signed) | jq -r '(.inputs[0].witness | length > 100), (.outputs[] | select(.value_sats == 25000000).address)'
      """)
    #expect(signed.out == "true\n\(stranger)\n" && signed.err.contains("bcrt 1q"), "\(signed)")

    let script = try box.must(
      "pinctl inspect tx.psbt --json | jq -j '.transaction.outputs[] | select(.change != \"no\").script'"
    ).out
    let forged = try box.sh(
      "od -An -v -tx1 tx.binary | tr -d ' \\n' | sed s/\(script)/0014$(printf %040d 5)/ | pinctl inspect - \(options)"
    )
    #expect(forged.ended(65, "false-change") && forged.out.contains("IS NOT"), "\(forged)")
  }
}

@Suite struct Approving {
  @Test func inspectAndConfirmShowTheSameAndOnlyStrictRefuses() throws {
    let box = try Sandbox()
    try box.write("tx", payment.replacing(#""chainId":1,"#, with: ""))
    let shown = try box.must("pinctl inspect tx").out
    try box.enrol()
    let refused = try box.sh("pinctl confirm tx --strict --pin-file - --json; cat", wrongPin)
    #expect(
      refused.err.hasPrefix(shown) && refused.out.hasSuffix("}\n\(wrongPin)\n"), "no PIN was read")
    #expect(refused.out.contains(#""result":"bad-input""#) && refused.out.contains("no-chain-id"))
    #expect(try box.sh("pinctl inspect tx --strict").status == 65 && !box.has("tx.minisig"))
    #expect(
      try box.must("pinctl confirm tx --pin-file pin").err.hasPrefix(shown) && box.has("tx.minisig")
    )
  }

  @Test func placeholdersAreFilledOnceAndOnlyWithConfirm() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "pinctl secret set a --pin-file pin; printf '{} {tx} $(x)' > tx; printf -- --help > dash",
      "value")
    let exec = "pinctl exec a --pin-file pin --stdin"
    #expect(try box.must("\(exec) -- echo {tx} {tx:text}").out == "{tx} {tx:text}\n")
    #expect(
      try box.must(
        "\(exec) --confirm tx -- sh -c 'echo \"$2\"; ! echo x 2>/dev/null >> $1 && cat $1' sh {tx} {tx:text}"
      ).out
        == "{} {tx} $(x)\n{} {tx} $(x)")
    try box.must("printf '\\xff' > binary; head -c 200000 /dev/zero | tr '\\0' a > long")
    for (file, cause) in [("dash", "option"), ("binary", "binary"), ("long", "128 KiB")] {
      #expect(try box.sh("\(exec) --confirm \(file) -- echo {tx:text}").ended(125, cause))
    }
  }

  @Test(arguments: ["", "--plain"])
  func everyLineIsPagedBeforeThePinIsAsked(option: String) throws {
    let box = try Sandbox(wallet: "")
    try box.must("seq 60 > tx")
    let terminal = try PseudoTerminal("pinctl confirm tx --strict \(option)", in: box)
    try terminal.expect("39 more", then: rightPin)
    #expect(terminal.output.contains("| 22\r") && !terminal.output.contains("| 23\r"))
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
    #expect(try terminal.finish() == status && box.has("tx.minisig") == (status == 0))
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
    try box.must("tmux -S tmux resize-window -x 48 -y 14")
    try screen.type("pinctl confirm tx\r")
    try screen.wait(for: "End. Enter")
    try screen.type("\r")
    try screen.wait(for: pad)
    let visible = try box.must("tmux -S tmux capture-pane -p").out
    #expect(visible.contains("Pay 0.25 ETH to\n  \(recipient)\n"), "\(visible)")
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
      rows.count >= 3 && rows.allSatisfy { $0.hasPrefix("| ") || $0.hasPrefix("+ ") },
      "\(screen.text)")
  }
}
