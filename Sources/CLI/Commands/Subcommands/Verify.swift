import Backend
import CommandLineKit
import Lockout
import PlainText
import Platform
import Sodium
import Wallet

extension Option {
  fileprivate static let wait: Option = Option(
    "--wait", "Sit out a running wait instead of exiting with 2.")
  fileprivate static let fingerprint: Option = Option(
    "--fingerprint", "Try the fingerprint first, then the PIN.")
  fileprivate static let fingerprintTimeout: Option = Option(
    "--fingerprint-timeout", value: "SECONDS", "How long to wait for a finger. Default: 10.")
}

extension Subcommand {
  static let verify: Subcommand = Subcommand(
    "verify", "Check the PIN.",
    details: "Exits with 0 if it is right, 1 if it is wrong, 2 during a wait and 3 once blocked.",
    options: [.wait, .fingerprint, .fingerprintTimeout] + .unlocking + [.json],
    example: "pinctl verify && echo unlocked",
    run: runVerify)
}

private func runVerify(_ context: Context) throws -> Report {
  context.input.usesStandardInput = true
  let timeout = try context.invocation.number(.fingerprintTimeout, in: 1...300) ?? 10
  _ = try context.existingWallet()
  if context.invocation.has(.fingerprint), try context.fingerprintMatches(timeout: timeout) {
    return Report(message: "Fingerprint accepted.", fields: ["method": .text("fingerprint")])
  }
  let given = try context.input.pinLine(.pinFile)
  while true {
    do {
      let unlocked = try context.checkAndTidy(given)
      return Report(
        message: unlocked.message, condition: .known(unlocked.status),
        fields: ["method": .text("pin"), "previous_failures": .number(unlocked.failuresBefore)])
    } catch WalletError.refused(let status) where context.invocation.has(.wait) {
      guard case .waiting(let nanoseconds) = status.state else {
        throw WalletError.refused(status)
      }
      try context.sitOut(nanoseconds: nanoseconds)
    }
  }
}

extension Context {
  fileprivate func sitOut(nanoseconds: Int) throws {
    let line = { (seconds: Int) in "Too many attempts. Waiting \(duration(seconds: seconds))." }
    if surroundings.standardError.isTerminal, let terminal = input.terminalIfAny() {
      return try terminal.countDown(nanoseconds: nanoseconds, line)
    }
    say(line(nanoseconds.secondsRoundedUp))
    SystemClock.sleep(nanoseconds: nanoseconds)
  }
}
