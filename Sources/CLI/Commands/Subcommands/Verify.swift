import CommandLineKit
import JSONOutput
import Wallet

extension Option {
  fileprivate static let fingerprint: Option = Option(
    "--fingerprint", "Try the fingerprint first, then the PIN.")
  fileprivate static let fingerprintTimeout: Option = Option(
    "--fingerprint-timeout", value: "SECONDS", "How long to wait for a finger. Default: 10.")
}

extension Subcommand {
  static let verify: Subcommand = Subcommand(
    "verify", "Check the PIN.",
    details: "Exits with 0 if it is right, 1 if it is wrong, 2 during a wait and 3 once blocked.",
    options: [.fingerprint] + .unlocking + [.json] + [Option.fingerprintTimeout].rare(),
    example: "pinctl verify && echo unlocked",
    run: VerifyCommand.init)
}

private struct VerifyCommand: Runnable {
  let triesFinger: Bool
  let timeout: Int

  init(_ line: Invocation) throws {
    triesFinger = line.has(.fingerprint)
    timeout = try line.number(.fingerprintTimeout, in: 1...300) ?? 10
  }

  func run(in context: Context) throws -> Report {
    context.input.usesStandardInput = true
    _ = try context.wallets.existing()
    let accepted = Report(
      message: "Fingerprint accepted.", fields: ["method": .text("fingerprint")])
    if triesFinger, try FingerprintScan(context: context, timeout: timeout).matches() {
      return accepted
    }
    let (given, subject) = (try context.input.currentPin(), Subject(lines: ["Only checks it"]))
    let opening: Unlocker.Opening =
      given == nil && !triesFinger
      ? try context.unlocker.askPinOrFinger(for: subject)
      : .pin(try context.unlocker.check(given, for: subject).unlocked)
    guard case .pin(let unlocked) = opening else { return accepted }
    return Report(
      message: unlocked.message, condition: .known(unlocked.status),
      fields: unlocked.failuresBefore.fields.merging(["method": .text("pin")]) { $1 })
  }
}
