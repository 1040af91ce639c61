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
    options: [.fingerprint, .fingerprintTimeout] + .unlocking + [.json],
    example: "pinctl verify && echo unlocked",
    run: runVerify)
}

private func runVerify(_ context: Context) throws -> Report {
  context.input.usesStandardInput = true
  let timeout = try context.invocation.number(.fingerprintTimeout, in: 1...300) ?? 10
  _ = try context.wallets.existing()
  if context.invocation.has(.fingerprint),
    try FingerprintScan(context: context, timeout: timeout).matches()
  {
    return Report(message: "Fingerprint accepted.", fields: ["method": .text("fingerprint")])
  }
  let unlocked = try context.unlocker.checkAndTidy(
    try context.input.currentPin(), for: Subject(lines: ["Only checks it"]))
  return Report(
    message: unlocked.message, condition: .known(unlocked.status),
    fields: unlocked.failuresBefore.fields.merging(["method": .text("pin")]) { $1 })
}
