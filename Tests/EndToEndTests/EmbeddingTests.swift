import Foundation
import TestSupport
import Testing

@Suite struct Embedding {
  @Test func aSecretComesAsBase64() throws {
    let box = try Sandbox(wallet: "")
    try box.must(#"printf 'a\0"\377' | pinctl secret set a --allow-weak --pin-file pin"#)
    #expect(
      try box.must("pinctl secret get a --json --pin-file pin").text("value_base64") == "YQAi/w==")
    #expect(
      try box.sh("pinctl secret get b --json --pin-file pin").text("reason") == "no-such-secret")
    #expect(try box.sh("pinctl secret get a --json --pin-file pin > /dev/full").status == 74)
    #expect(try box.events() == ["secret-stored", "released"])
  }

  @Test func theStatusTellsAWaitFromARuleAndFromAWarning() throws {
    let box = try Sandbox(signerWith: "--max-amount '0.1 ETH'")
    func status(_ line: String) throws -> Run { try box.sh("pinctl \(line) 3>&1 > /dev/null") }
    let sign = "sign main tx0 --status-fd 3 --pin-file"
    #expect(try status("\(sign) pin").text("rule") == "--max-amount")
    #expect(try status("sign --nonsense --status-fd=3").text("reason") == "usage")
    try box.must("pinctl signer set main --drop max-amount --pin-file pin")
    #expect(try status("\(sign) pin").number("signer_status") == 0)
    try box.write(
      "tx0", payment.replacing(recipient, with: "0x" + String(repeating: "0", count: 40)))
    #expect(try status("\(sign) pin").json["refused_warnings"] as? [String] == ["lost-funds"])
    let exec = "exec main --status-fd 3 --stdin --pin-file pin --"
    #expect(try status("\(exec) sh -c 'echo forged >&3'").text("result") == "ok")
    try box.must("echo true > script; chmod +x script")
    #expect(try status("\(exec) ./script 3>&1 | tail -n 1 #").text("reason") == "cannot-run")
    try box.must("pinctl set-pin --keep-pin --delay-after 1 --delay 3600 < pin")
    try box.fail(times: 1)
    #expect(try status("\(exec) true").text("reason") == "waiting")
    #expect(try box.sh("pinctl \(exec) true").ended(125, "open for writing"))
  }

  @Test(arguments: [
    ("", rightPin, nil), ("", "123456", "weak-pin"), ("--allow-weak", "123456", nil),
    ("", "12a456", "malformed-pin"), ("--passcode", "password", "weak-pin"),
  ])
  func aCheckJudgesAsSetPinWouldAndCreatesNothing(options: String, pin: String, reason: String?)
    throws
  {
    let box = try Sandbox()
    #expect(try box.sh("pinctl set-pin --check --json \(options)", pin).text("reason") == reason)
    #expect(!box.has(".local"))
    #expect(try box.sh("pinctl set-pin --json \(cheap) \(options)", pin).text("reason") == reason)
    let before = reason == nil ? try box.files() : ""
    #expect(try box.sh("pinctl set-pin --check --json \(options)", pin).text("reason") == reason)
    #expect(try reason != nil || box.files() == before)
  }

  @Test func aCheckOfAChangesLinesJudgesTheNewPin() throws {
    let run = try Sandbox(wallet: "").sh("pinctl set-pin --check --json", rightPin, "123456")
    #expect(run.text("reason") == "weak-pin")
  }

  @Test(.waitsInRealTime) func theExampleGoesThroughSetWrongWaitBlockAndReset() throws {
    let box = try Sandbox()
    let example = projectRoot + "/Examples/pin_screen.py"
    #expect(box.read(example).count { $0 == "\n" } < 60)
    let first = try PseudoTerminal("python3 \(example)", in: box)
    try first.expect("New PIN: ", then: "123456\n")
    try first.expect("Too easy.\r\nNew PIN: ", then: rightPin + "\n")
    try first.expect("Again: ", then: rightPin + "\n")
    try first.expect("PIN (10 left): ")
    let words = try #require(first.output.firstMatch(of: /down: ([a-z ]+)/)).1
    let change = "pinctl set-pin --wallet myapp --keep-pin < pin"
    try box.must("\(change) \(cheap) --limit 2 --delay-after 1 --delay 3600")
    try first.type(wrongPin + "\n")
    try first.expect("s, and press Enter. ")
    let second = try PseudoTerminal("\(later(3600)) python3 \(example)", in: box)
    try second.expect("PIN (1 left): ", then: wrongPin + "\n")
    try second.expect("Blocked. Seed phrase: ", then: words + "\n")
    for prompt in ["New PIN: ", "Again: ", "PIN (2 left): "] {
      try second.expect(prompt, then: newPin + "\n")
    }
    #expect(try second.finish() == 0)
  }
}
