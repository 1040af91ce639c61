import CommandLineKit
import Wallet

extension Subcommand {
  static let fingerprint: Subcommand = Subcommand(
    "fingerprint", "Let a fingerprint answer 'verify --fingerprint'.",
    details: "A fingerprint holds no key, so it releases no secret and signs nothing.",
    example: "pinctl fingerprint enable",
    subcommands: [
      Subcommand(
        "enable", "Accept the fingers that fprintd has enrolled.", options: .unlocking + [.json],
        example: "pinctl fingerprint enable", run: EnableCommand.init),
      Subcommand(
        "disable", "Stop accepting fingerprints.", options: .unlocking + [.json],
        example: "pinctl fingerprint disable", run: DisableCommand.init),
    ])
}

private struct EnableCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let unlocked = try context.unlocker.unlock("Turns the fingerprint on")
    try FingerprintCheck(of: context.wallets.chosen()).set(enabled: true, unlocked)
    return Report(
      done: "Fingerprint enabled.",
      hint: "Use it with \(context.wording.command("verify --fingerprint")).")
  }
}

private struct DisableCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let unlocked = try context.unlocker.unlock("Turns the fingerprint off")
    try FingerprintCheck(of: context.wallets.chosen()).set(enabled: false, unlocked)
    return Report(done: "Fingerprint disabled.")
  }
}
