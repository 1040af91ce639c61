import CommandLineKit
import PlainText
import Platform
import Wallet

extension Option {
  fileprivate static let check: Option = Option("--check", "Only test the phrase.")
}

extension Subcommand {
  static let resetViaSeed: Subcommand = Subcommand(
    "reset-via-seed", "Set a new PIN with the seed phrase, in any state.",
    details: """
      Keeps the secrets, the public key and the settings, and clears the count. Without a terminal, \
      standard input holds the phrase and then the new PIN, a line each.
      """,
    options: [.seedFile, .language, .check] + .newPin + .settings + .prompting + [.json],
    example: "pinctl reset-via-seed --seed-file phrase.txt",
    run: runResetViaSeed)
}

private func runResetViaSeed(_ context: Context) throws -> Report {
  let invocation = context.invocation
  context.input.usesStandardInput = true
  _ = try invocation.settingsButBackend(over: Settings())
  let wallet = try context.existingWallet()
  try context.input.readCredentials()
  let readings = try context.input.phrase()
  let new = invocation.has(.check) ? nil : try NewPin(context)
  let recovery = try wallet.recover(with: readings)
  guard let new else { return Report(.ok, "The seed phrase is right.") }

  let settings = try invocation.settings(over: recovery.settings ?? Settings())
  let pin = try new.obtain(kind: settings.pinKind)
  let kept = try context.input.working("Saving…") {
    try wallet.reset(recovery, to: pin, settings: settings) {
      try context.reveal(pin: pin, settings: settings, message: "PIN reset.")
    }
  }
  var message = "PIN reset."
  if let kept, kept > 0 { message += " \(counted(kept, "secret")) kept." }
  if kept == nil { message += " The secrets are gone: they were wiped, missing or unreadable." }
  if recovery.settings == nil {
    message += " The old settings could not be trusted, so the defaults apply."
  }
  return Report(
    message: message,
    hint: kept == nil
      ? "If you have a backup, copy its 'secrets' file into \(wallet.location.data.path)." : "",
    condition: .known(Status(fresh: settings)), fields: ["secrets_kept": .number(kept)])
}
