import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Wallet

extension Option {
  fileprivate static let check: Option = Option(
    "--check", "Exit with the state's code: 0, 2, 3, 4 or 5.")
  fileprivate static let all: Option = Option("--all", "List every wallet.")
}

extension Subcommand {
  static let status: Subcommand = Subcommand(
    "status", "Show the failures, the wait and the settings. Needs no PIN.",
    options: [.check, .all] + .wallet + [.json], example: "pinctl status --check || echo not ready",
    run: StatusCommand.init)
}

private struct StatusCommand: Runnable {
  let listsAll: Bool
  let exitsWithState: Bool

  init(_ line: Invocation) throws {
    try line.allowOnlyOne(of: .all, .wallet)
    (listsAll, exitsWithState) = (line.has(.all), line.has(.check))
  }

  func run(in context: Context) throws -> Report {
    let lookup = StatusLookup(context: context)
    var report =
      listsAll
      ? try lookup.statusOfAll() : try lookup.status(of: try context.wallets.chosen())
    if !exitsWithState { report.outcome = .ok }
    return report
  }
}

/// Looks up how wallets stand, and words that.
private struct StatusLookup {
  let context: Context

  /// The outcome is that of the state.
  func status(of wallet: Wallet) throws -> Report {
    var report: Report
    var rows: [(String, String)] = []
    do {
      let status = try Status(of: wallet)
      report =
        status.state == .ready
        ? Report(.ok, "Ready.", condition: .known(status)) : context.wording.refusal(status)
      if report.hint.isEmpty, WeakPlace(of: wallet).hasSecrets(under: status.settings) {
        report.hint = context.noticeOfWeakPlace
      }
      let backup = context.messages.warnIfFails(
        "looking for the last backup", Backups(of: wallet).last)
      let checked = context.messages.warnIfFails(
        "looking for the phrase's last check", PhraseChecks(of: wallet).lastTime)
      let phrase =
        checked.map { "typed back at \(Timestamp.local($0))" }
        ?? "never typed back; check your copy with \(context.wording.command("reset-via-seed --check"))"
      let places = Backups(of: wallet).places
      let automatic = context.messages.warnIfFails(
        "looking for the automatic backup", places.automatic)
      let kept = context.messages.warnIfFails("looking for old backups", places.kept) ?? []
      let backupRows =
        [("Backup", backup?.text ?? "none known; 'pinctl backup --auto FILE' makes one")]
        + [automatic].compactMap { $0.map { ("Automatic", $0.text(by: backup)) } }
        + kept.map { ("Old backup", $0.text) }
      let finger = try FingerUnlock(of: wallet).standing(status)
      rows = status.rows(backupRows: backupRows, phrase: phrase, finger: finger)
      report.fields = status.settingsFields(backup: backup)
      report.fields["fingerprint_unlock"] = .text(finger.rawValue)
      report.fields["automatic_backup"] = .text(automatic?.path)
      report.fields["old_backups"] = .list(kept.map { .text($0.path) })
      report.fields["phrase_checked"] = .text(checked.map(Timestamp.iso8601))
    } catch {
      report = context.wording.describe(error)
      guard report.outcome == .notSetUp || report.outcome == .damaged else { throw error }
      rows = [("Cause", report.message)]
    }
    rows = [("Wallet", wallet.location.name), ("State", report.condition?.text ?? "")] + rows
    if !report.hint.isEmpty { rows.append(("Hint", report.hint)) }
    report.output = labelledLines(
      rows, width: context.surroundings.standardOutput.windowSize?.columns)
    return report
  }

  /// The outcome is that of the first wallet that is not ready.
  func statusOfAll() throws -> Report {
    var reports: [(name: String, report: Report)] = []
    for name in try context.wallets.roots().names() {
      var report: Report
      do { report = try status(of: try context.wallets.named(name)) } catch {
        report = context.wording.describe(error)
      }
      if report.outcome != .notSetUp { reports.append((name, report)) }
    }
    let width = (reports.map(\.name.count).max() ?? 0) + 2
    let lines = reports.map { name, report in
      var detail = report.message
      if case .known(let status) = report.condition { detail = status.summary }
      return name.padded(to: width)
        + (report.condition?.text ?? report.outcome.rawValue).padded(to: 13) + detail.visible + "\n"
    }
    let objects = reports.map { name, report in
      JSON.object(
        (report.condition ?? .unknown).fields.merging(report.fields) { $1 }
          .merging(["wallet": .text(name), "message": .text(report.message)]) { $1 })
    }
    return Report(
      outcome: reports.isEmpty
        ? .notSetUp : reports.map(\.report.outcome).first { $0 != .ok } ?? .ok,
      message: counted(reports.count, "wallet") + ".",
      output: reports.isEmpty ? "No wallets. Create one with 'pinctl set-pin'.\n" : lines.joined(),
      condition: .unknown, fields: ["wallet": .text(nil), "wallets": .list(objects)])
  }
}

extension Status {
  fileprivate var summary: String {
    "\(counted(attemptsRemaining, "attempt")) remaining, \(settings.backend.kind.name) backend"
  }

  private var backendText: String {
    guard settings.backend.kind.abilities.mayUseChip else { return settings.backendText }
    return settings.backend.kind.name + (isInChip ? ", in the TPM" : ", without a TPM")
  }

  private var fingerprintState: String {
    !fingerprint.isEnabled ? "off" : fingerprint.isSuspended ? "suspended" : "on"
  }

  fileprivate func rows(
    backupRows: [(String, String)], phrase: String, finger: FingerUnlock.Standing
  ) -> [(String, String)] {
    let unlocking =
      switch finger {
      case .off: ""
      case .ready: "; a finger unlocks"
      case .pinNeeded: "; a finger unlocks again after the PIN"
      }
    return [
      ("Failures", "\(failures) (\(counted(attemptsRemaining, "attempt")) remaining)"),
      (
        "Wait",
        retryAfter.map { $0 == 0 ? "none" : duration(seconds: $0) } ?? "waiting does not help"
      ),
      ("Schedule", settings.schedule),
      ("Hash", settings.hashText),
      ("Fingerprint", fingerprintState + unlocking),
      ("Seed phrase", phrase),
    ] + backupRows + [("Backend", backendText), ("Protection", protection)]
  }

  fileprivate func settingsFields(backup: LastBackup?) -> [String: JSON] {
    var fields = settings.fields
    fields["fingerprint"] = .text(fingerprintState)
    fields["in_tpm"] = .flag(isInChip)
    fields["protection"] = .text(protection)
    fields["last_backup"] = .text(backup.map { Timestamp.iso8601($0.time) })
    fields["secrets_changed_since_backup"] = .flag(backup?.haveSecretsChanged)
    return fields
  }
}

extension LastBackup {
  fileprivate var text: String {
    Timestamp.local(time)
      + (haveSecretsChanged ? "; the secrets have changed since" : "; the secrets are unchanged")
  }
}

extension BackupPlaceStore.Automatic {
  fileprivate func text(by last: LastBackup?) -> String {
    switch isBehind ? false : last?.seemsCurrent(fileAt: path) {
    case true?: path
    case false?: path + "; BEHIND: 'pinctl backup --auto' writes it now"
    case nil: path + " (not in sight now)"
    }
  }
}

extension BackupPlaceStore.Kept {
  fileprivate var text: String {
    path + (isInSight ? "" : " (its drive is away)")
      + "; the phrase from before 'rotate' opens it. 'pinctl restore --check' of the new one offers to delete it"
  }
}
