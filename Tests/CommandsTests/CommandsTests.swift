import CommandLineKit
import Foundation
import JSONOutput
import Lockout
import Sodium
import TestSupport
import Testing
import Wallet
import WalletFormats

@testable import Commands

private func parse(_ line: String) throws -> Invocation {
  var invocation = Invocation(program: Pinctl.program)
  try invocation.parse(line.split(separator: " ").map(String.init))
  return invocation
}

@Test func aWalletGoesFromReadyToBlockedAndBack() throws {
  let box = try Sandbox.withWallet("--limit 2")
  let outcomes = try [rightPin, wrongPin, wrongPin, rightPin].map {
    try box.pinctl("verify", $0).report.outcome
  }
  #expect(outcomes == [.ok, .wrongPin, .wrongPin, .blocked])
  #expect(try box.pinctl("reset-via-seed", phrase, newPin).err.hasPrefix("PIN reset. It cleared"))
  #expect(try box.pinctl("verify", newPin).err == "PIN accepted.\n")
}

@Test func resultsGoToStandardOutputAndMessagesToStandardError() throws {
  let box = try Sandbox.withWallet()
  let stored = try box.pinctl("secret set --allow-weak a --pin-file -", rightPin, "value")
  #expect((stored.out, stored.err) == ("", "Secret saved.\n"))
  let fetched = try box.pinctl("secret get a --pin-file @/pin")
  #expect((fetched.out, fetched.err) == ("value", ""))
}

@Test(arguments: ["verify --json", "verify --nonsense --json", "secret --json", "nonsense --json"])
func aFailureIsOneJSONObjectToo(line: String) throws {
  let run = try Sandbox.withWallet().pinctl(line, wrongPin)
  let object = try JSONSerialization.jsonObject(with: Data(run.out.utf8)) as? [String: Any]
  #expect(run.report.outcome != .ok)
  #expect(object?["result"] as? String == run.report.outcome.rawValue)
}

@Test(arguments: ["sign a tx --json", "exec a --json -- true"])
func commandsThatGiveStandardOutputAwayNeverPrintJSON(line: String) throws {
  let run = try Sandbox().pinctl(line)
  #expect(run.report.outcome == .usage)
  #expect(run.out.isEmpty)
}

@Test(
  arguments: [
    ("exec", 125), ("exec a --stdin --pin-file - -- true", 125),
    ("exec a -- no-such-program {}", 127),
    ("exec --help", 0), ("secret get", 64), ("secret get a --pin-file -", 1),
  ] as [(String, Int32)])
func onlyExecTurnsItsFailuresInto125(line: String, status: Int32) throws {
  #expect(try Sandbox.withWallet().pinctl(line, wrongPin).report.exitStatus == status)
}

@Test func outputThatCannotBeWrittenFailsASuccessButKeepsAVerdict() throws {
  let box = try Sandbox.withWallet()
  let outcomes = try [rightPin, wrongPin].map {
    try box.pinctl("verify --json", $0, output: "/dev/full").report.outcome
  }
  #expect(outcomes == [.ioError, .wrongPin])
}

@Test func anErrorIsDescribedAsWhatItIs() throws {
  let context = Context(
    CommonOptions(try parse("verify"), of: .verify, in: Surroundings()), in: Surroundings())
  #expect(context.wording.describe(InputTooLong(limit: 256)).message.contains("limit of 256 bytes"))
  let unknown = context.wording.describe(TestFailure(rightPin))
  #expect(unknown.outcome == .ioError)
  #expect(unknown.message.contains("TestFailure"))
  #expect(!unknown.message.contains(rightPin))
}

@Test func optionsOverrideThePresetAndThePresetTheWallet() throws {
  var wallet = Settings()
  wallet.policy.delay = 7
  let policy = { (line: String) in try SettingsChange(parse(line)).applied(to: wallet).policy }
  #expect(
    try policy("set-pin --limit 4") == Policy(delayAfter: 3, delay: 7, maxDelay: 3600, limit: 4))
  #expect(
    try policy("set-pin --limit 4 --policy backoff")
      == Policy(delayAfter: 5, delay: 30, maxDelay: 3600, limit: 4))
}

@Test func jsonIsOneLineWithItsKeysInOrderAndItsTextEscaped() throws {
  let value = JSON.object([
    "b_c": .list([.number(-1), .number(nil), .flag(true)]), "b": .text("é/\"\n\u{1b}"),
    "a": .text(nil),
  ])
  #expect(try value.encoded() == #"{"a":null,"b":"é/\"\n\u001b","b_c":[-1,null,true]}"#)
}
