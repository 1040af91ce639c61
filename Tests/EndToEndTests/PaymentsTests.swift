import Foundation
import TestSupport
import Testing

extension Sandbox {
  func payments(_ filter: String, _ options: String = "") throws -> String {
    try must("pinctl payments --json --pin-file pin \(options) | jq -cj '\(filter)'").out
  }
}

@Suite struct Ledgers {
  @Test func whoeverSignsAReplacementIsToldSo() throws {
    let box = try Sandbox(signerWith: "--max-per-day '1 ETH'")
    let sign = "pinctl sign main - --pin-file pin"
    #expect(try !box.must(sign, payment).err.contains("replaces"))
    #expect(try box.must(sign, payment + " ").err.contains("only one of them can be paid"))
  }

  @Test func aRowHasWhatWasSignedAndASpreadsheetReadsItExactly() throws {
    let box = try Sandbox(signerWith: #"--max-per-day "0.3 ETH""#)
    try box.write("faster", box.read("tx0").replacing("21000", with: "22000"))
    try box.must(
      "pinctl backup --auto copy; pinctl sign main tx0 --pin-file pin --memo '=rent, \"März\"'")
    try box.must("pinctl sign main faster --pin-file pin")
    let id = try box.must(
      "pinctl-sign-ethereum --keystore main.json --password-file password --json tx0 | jq -j .hash"
    ).out
    #expect(
      try box.payments(
        ".payments[0] | [.signer, .status, .chain, .fee, .transaction_id, .replaced_by, .recipients[0].payee]"
      )
        == #"["main","signed","1","630000000000000","\#(id)",2,"rent"]"#)
    #expect(
      try box.payments(".totals")
        == #"[{"fees":"0.00066","sent":"0.25","sent_latest":"0.25","symbol":"ETH"}]"#)
    let read =
      "import csv; r = next(csv.DictReader(open('rows', encoding='utf-8-sig'))); print(r['exact_amount'], r['memo'])"
    #expect(
      try box.must("pinctl payments --csv --pin-file pin > rows; python3 -c \"\(read)\"").out
        == "0.25 ETH '=rent, \"März\"\n")
    #expect(
      try box.payments(
        ".payments | length", "--payee \(recipient) --since $(date +%F -d yesterday)") == "2")
    #expect(try box.payments(".payments | length", "--until 2020-01-01") == "0")
    #expect(try box.sh("grep -rlE 'rent|5aAeb' .local copy").out == "")

    try eventually("the backup has both") {
      try box.sh(
        "export HOME=$(mktemp -d); pinctl restore copy --seed-file phrase < pin; pinctl payments --pin-file pin"
      ).out.ranges(of: "  signed").count == 2
    }
    #expect(
      try box.sh("pinctl payments --payee Rent --pin-file pin").ended(0, "Check its spelling"))
    let cut = try box.sh("truncate -s -200 \(box.data)/payments; pinctl payments --pin-file pin")
    #expect(cut.ended(5, "cut or altered"))
    #expect(cut.out.contains("send 0.25 ETH to 'rent'"))
    #expect(try box.sh("pinctl backup second").ended(0, "cut or altered"))
    try box.must("pinctl payments --archive old --pin-file pin")
    #expect(try box.sh("pinctl payments --pin-file pin").ended(0, "were moved to the backup"))
    #expect(try box.sh("pinctl payments --archive old --pin-file pin").ended(65, "a new file"))
    #expect(
      try box.sh(
        "pinctl backup --auto off; pinctl sign main tx0 --pin-file pin; pinctl destroy --yes --pin-file pin"
      ).ended(0, "NO backup in sight has all"))
  }

  @Test func aSignerThatFailsIsInTheLedgerAndNotInTheTotals() throws {
    let box = try Sandbox(signerWith: "")
    try box.must("pinctl signer set main --expect ethereum --pin-file pin -- false {} {tx}")
    #expect(
      try box.sh(
        "pinctl sign main - --pin-file pin",
        box.read("tx0").replacing("\"gas\"", with: "\"gasLimit\"")
      ).status == 1)
    #expect(try box.payments("[.payments[].status, .totals]") == #"["failed",[]]"#)
  }

  @Test(arguments: ["verify < pin", "reset-via-seed --seed-file phrase < pin", "rm"])
  func theApprovalsOfVersion12AreBroughtIn(first: String) throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-3")
    try box.must(
      first == "rm"
        ? "rm -r .local; pinctl restore copy --seed-file phrase < pin" : "pinctl " + first)
    try box.must("rm \(box.data)/pin-history")
    #expect(
      try box.payments(
        ".payments[] | [.signer, .status, .chain, .fee_symbol, .recipients[].symbol]")
        == #"["payer","unknown","1","ETH","ETH"]"#)
  }

  @Test func changeIsFarOnlyPastWhatTheSignerHasSigned() throws {
    let box = try Sandbox(wallet: "")
    let cases = projectRoot + "/Tests/Fixtures/cases"
    try box.must(
      """
      echo hunter2 | pinctl secret set --allow-weak a --pin-file pin; cp \(cases)/*.psbt .
      pinctl signer set a --expect psbt --account \(cases)/spender.txt --allow far-change --pin-file pin -- true {} {tx}
      pinctl sign a change-999.psbt --pin-file pin; pinctl signer set a --drop allow --pin-file pin
      """)
    let sign = "pinctl sign a change-999.psbt --pin-file pin"
    #expect(try box.sh(sign).ended(125, "far-change"))
    let terminal = try PseudoTerminal("pinctl sign a change-999.psbt --plain", in: box)
    try terminal.expect("Type yes", then: "yes\r")
    try terminal.expect("remaining): ", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)
    #expect(try box.sh(sign).ended(0, "verified"))
    #expect(
      try box.sh("pinctl sign a not-our-coins.psbt --pin-file /dev/null").ended(
        125, "No input is this account's"))
  }

  @Test func allowCallTakesOneContractThatIsNoToken() throws {
    let box = try Sandbox(signerWith: "--max-per-day '500000000 gwei' --max-amount '5000 sats'")
    let (router, set) = (
      "0x" + String(repeating: "3", count: 40), "pinctl signer set main --pin-file pin --allow-call"
    )
    let refused = [
      ("0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "the token USDC"),
      ("0x000000000022D473030F116dDEE9F6B43aC78BA3", "Permit2"),
      (router + " --known-payees", "do not go together"),
      (router + " --chain 1 --chain 10", "needs its chain"),
    ]
    for (words, cause) in refused { #expect(try box.sh("\(set) \(words)").ended(64, cause)) }
    try box.write(
      "swap",
      #"{"chainId":1,"nonce":1,"to":"\#(router)","value":100000000000000000,"data":"0x12345678","gasLimit":90000,"gasPrice":0}"#
    )
    #expect(try box.sign("swap").ended(125, "unknown-call"))
    #expect(try box.sh("\(set) \(router)").ended(0, #"--max-amount "0.00005 BTC""#))
    #expect(try box.sign("swap").ended(0, "No limit covers tokens"))
    #expect(try box.leftToday() == "0.4")
  }

  @Test func aWalletWithoutSignersOrPayeesListsNone() throws {
    #expect(try Sandbox(wallet: "").must("pinctl payee list; pinctl signer list").out == "")
  }
}
