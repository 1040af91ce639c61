import CommandLineKit
import PlainText
import Platform
import Wallet

extension Option {
  fileprivate static let check: Option = Option("--check", "Only test the phrase.")
  fileprivate static let force: Option = Option(
    "--force", "Go on without files that cannot be read.")
}

extension Subcommand {
  static let resetViaSeed: Subcommand = Subcommand(
    "reset-via-seed", "Set a new PIN with the seed phrase, in any state.",
    details: """
      Keeps the secrets, the public key and the settings, and clears the count. Without a terminal, \
      standard input holds the phrase and then the new PIN, a line each.
      """,
    options: [.seedFile, .language, .check, .force] + .newPin + .settings + .prompting + [.json],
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
  let force = invocation.has(.force)
  // The reset would say so too, but only after a new PIN was typed twice.
  if let error = recovery.readFailure, !force { throw WalletError.unreadable(error) }

  let settings = try invocation.settings(over: recovery.settings ?? Settings())
  let pin = try new.obtain(kind: settings.pinKind)
  // The owner may think that the wallet is still on a TPM or a server, under a strict policy.
  let newSettings =
    recovery.settings != nil
    ? ""
    : " The old settings could not be trusted, and were not kept. The wallet now uses the "
      + "\(settings.backend.kind.name) backend, with this policy: \(settings.schedule). "
      + "\(context.command("set-pin")) changes both."
  let result = try context.input.working("Saving…") {
    try wallet.reset(recovery, to: pin, settings: settings, force: force) {
      try context.reveal(pin: pin, settings: settings, message: "PIN reset." + newSettings)
    }
  }
  let message = "PIN reset." + result.sentences
  return Report(
    message: message + newSettings,
    hint: result.hint(dataFolder: wallet.location.data.path, context),
    condition: .known(Status(fresh: settings)), fields: ["secrets_kept": .number(result.keptCount)])
}

extension ResetResult {
  /// Each starts with a space.
  fileprivate var sentences: String {
    guard let keptCount else {
      return unusedCopies.isEmpty
        ? " The secrets are gone: they were wiped, or their file is missing."
        : " The secrets are gone from the wallet: their file could not be read or opened."
    }
    if let takenBackFrom {
      return " \(counted(keptCount, "secret")) kept, taken back from \(takenBackFrom)."
    }
    return keptCount > 0 ? " \(counted(keptCount, "secret")) kept." : ""
  }

  fileprivate func hint(dataFolder: String, _ context: Context) -> String {
    let fromBackup = "If you have a backup, copy its 'secrets' file into \(dataFolder)."
    guard let copy = unusedCopies.first else { return keptCount == nil ? fromBackup : "" }
    guard keptCount ?? 0 == 0 else {
      return
        "\(copy) may hold older secrets. To go back to those, put it in the place of 'secrets'."
    }
    return
      "If \(copy) is this wallet's and was only unreadable, mend that, and \(context.command("reset-via-seed")) takes it back. "
      + fromBackup
  }
}
