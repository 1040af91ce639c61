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
    options: [.seedFile, .check] + .newPin + .settings + .prompting + [.json]
      + [Option.language, .force].rare(),
    example: "pinctl reset-via-seed",
    run: ResetCommand.init)
}

private struct ResetCommand: Runnable {
  let change: SettingsChange
  let newPin: NewPinOptions
  let onlyChecks: Bool
  let force: Bool

  init(_ line: Invocation) throws {
    (change, newPin) = (try SettingsChange(line), try NewPinOptions(line))
    (onlyChecks, force) = (line.has(.check), line.has(.force))
  }

  func run(in context: Context) throws -> Report {
    context.input.usesStandardInput = true
    let wallet = try context.wallets.existing()
    if !onlyChecks { try newPin.refuseIfDiscarded(in: context) }
    try context.input.readCredentials()
    let readings = try context.input.phrase()
    let new = onlyChecks ? nil : try NewPin(newPin, in: context)
    let recovery = try Recovery(of: wallet, with: readings)
    guard let new else {
      PhraseChecks(of: wallet).note(by: recovery)
      if try recovery.readFailure == nil && !PhraseChecks(of: wallet).opensSecrets(recovery) {
        context.messages.warn(
          "It does not open the secrets. If the PIN does, \(context.wording.command("set-pin --keep-pin --seed-file PATH")) mends that."
        )
      }
      return Report(.ok, "The seed phrase is right.")
    }
    // The reset would say so too, but only after a new PIN was typed twice.
    if let error = recovery.readFailure, !force { throw WalletError.unreadable(error) }

    let old = recovery.settings ?? context.defaultSettings
    let settings = try change.applied(to: old)
    try context.requireAnswer(from: settings.backend)
    let pin = try new.obtain(kind: settings.pinKind)
    return try followingServer(from: old.backend, to: settings.backend, in: context) {
      try reset($0, with: recovery, to: pin, settings: settings, in: context)
    }
  }

  private func reset(
    _ wallet: Wallet, with recovery: Recovery, to pin: Pin, settings: Settings, in context: Context
  ) throws -> Report {
    let notice =
      recovery.settings == nil
      ? context.wording.noticeOfUntrustedSettings(replacedBy: settings) : ""
    let advice = context.wording.advice(
      leaving: recovery.settings ?? settings, wasUnsafe: recovery.isUnsafe, for: settings)
    var report = Report(
      done: "PIN reset." + notice, hint: advice, condition: .known(Status(fresh: settings)))
    let result = try context.input.working("Saving…") {
      try Reset(of: wallet).run(recovery, to: pin, settings: settings, force: force) {
        try context.printer.reveal(in: report)
      }
    }
    if settings.fallsToACopy, recovery.settings?.fallsToACopy != true, result.keptCount ?? 0 > 0 {
      context.messages.warn(context.noticeOfWeakPlace)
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
