import CommandLineKit
import Wallet

extension Subcommand {
  static let fingerprint: Subcommand = Subcommand(
    "fingerprint", "Let a fingerprint answer 'verify --fingerprint'.",
    details: "A fingerprint holds no key, so it releases no secret and signs nothing.",
    example: "pinctl fingerprint enable",
    subcommands: [
      switching("enable", "Accept the fingers that fprintd has enrolled.", on: true),
      switching("disable", "Stop accepting fingerprints.", on: false),
    ])

  private static func switching(_ name: String, _ summary: String, on: Bool) -> Subcommand {
    Subcommand(
      name, summary, options: .unlocking + [.json], example: "pinctl fingerprint \(name)",
      run: { context in
        let unlocked = try context.unlocker.unlock("Turns the fingerprint \(on ? "on" : "off")")
        try context.wallets.chosen().setFingerprint(enabled: on, unlocked)
        return Report(
          done: "Fingerprint \(name)d.",
          hint: on ? "Use it with \(context.wording.command("verify --fingerprint"))." : "")
      })
  }
}
