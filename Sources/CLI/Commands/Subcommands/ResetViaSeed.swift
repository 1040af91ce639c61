import CommandLineKit
import JSONOutput
import Pin
import PlainText
import Platform
import Wallet
import WalletFormats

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
  let wallet = try context.wallets.existing()
  if !invocation.has(.check) { try NewPin.refuseIfDiscarded(in: context) }
  try context.input.readCredentials()
  let readings = try context.input.phrase()
  let new = invocation.has(.check) ? nil : try NewPin(context)
  let recovery = try wallet.recover(with: readings)
  guard let new else {
    wallet.notePhraseChecked(by: recovery)
    return Report(.ok, "The seed phrase is right.")
  }
  // The reset would say so too, but only after a new PIN was typed twice.
  if let error = recovery.readFailure, !invocation.has(.force) {
    throw WalletError.unreadable(error)
  }

  context.automaticBackup.allow()
  let old = recovery.settings ?? Settings()
  let settings = try invocation.settings(over: old)
  let pin = try new.obtain(kind: settings.pinKind)
  return try followingServer(from: old.backend, to: settings.backend, in: context) {
    try reset($0, with: recovery, to: pin, settings: settings, in: context)
  }
}

private func reset(
  _ wallet: Wallet, with recovery: Recovery, to pin: Pin, settings: Settings, in context: Context
) throws -> Report {
  let notice =
    recovery.settings == nil ? context.wording.noticeOfUntrustedSettings(replacedBy: settings) : ""
  let leaving = (recovery.settings ?? settings).backend.kind
  let advice = context.wording.advice(
    leaving: leaving, wasOutdated: recovery.isOutdated, for: settings)
  var report = Report(
    done: "PIN reset." + notice, hint: advice, condition: .known(Status(fresh: settings)))
  let result = try context.input.working("Saving…") {
    try wallet.reset(recovery, to: pin, settings: settings, force: context.invocation.has(.force)) {
      try context.printer.reveal(pin: pin, in: report)
    }
  }
  let failures = result.failuresBefore
  report.message = "PIN reset." + result.sentences + notice
  if failures.count > 0 {
    report.message += " It cleared \(counted(failures.count, "wrong attempt"))." + failures.when
  }
  report.hint = [result.hint(context), advice].filter { !$0.isEmpty }.joined(separator: " ")
  report.fields = failures.fields.merging(["secrets_kept": .number(result.keptCount)]) { $1 }
  return report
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

  fileprivate func hint(_ context: Context) -> String {
    let fromBackup =
      "If you have a backup, 'pinctl restore FILE' fills a wiped wallet, and with --wallet NEW makes another. From a copy "
      + "of the data folder, put its 'secrets' file into \(context.wallets.current?.location.data.path ?? "")."
    guard let copy = unusedCopies.first else { return keptCount == nil ? fromBackup : "" }
    guard keptCount ?? 0 == 0 else {
      return
        "\(copy) may hold older secrets. To go back to those, put it in the place of 'secrets'."
    }
    return
      "If \(copy) is this wallet's and was only unreadable, mend that, and \(context.wording.command("reset-via-seed")) takes it back. "
      + fromBackup
  }
}
