import Backend
import CommandLineKit
import JSONOutput
import PlainText
import Platform
import SeedPhrase
import Sodium
import Terminal
import Wallet
import WalletFormats

extension Option {
  fileprivate static let check: Option = Option(
    "--check", "Only test the file and the phrase. Makes no wallet.")
  fileprivate static let force: Option = Option(
    "--force", "Go on without settings or single secrets that were altered.")
}

extension Subcommand {
  static let restore: Subcommand = Subcommand(
    "restore", "Make a wallet from a backup and its seed phrase.",
    details: """
      It goes over a wallet that never stored or approved anything, with that one's PIN unless the same \
      phrase opens both, and over the backup's own if that was wiped. The settings are the backup's, \
      unless options change them; one from the file or system backend takes this machine's default. Without a terminal, standard input holds the phrase and then the new \
      PIN, a line each.
      """,
    arguments: [Argument("FILE", "The backup, or - for standard input.", .file)],
    options: [.seedFile, .check] + .newPin + .settings + .unlocking + [.json]
      + [Option.language, .force].rare(),
    example: "pinctl restore /media/usb/wallet.pinctl", run: RestoreCommand.init)
}

private struct RestoreCommand: Runnable {
  let source: BackupSource
  let change: SettingsChange
  let newPin: NewPinOptions
  let onlyChecks: Bool

  init(_ line: Invocation) throws {
    source = BackupSource(path: line.arguments[0], force: line.has(.force))
    (change, newPin) = (try SettingsChange(line), try NewPinOptions(line))
    onlyChecks = line.has(.check)
  }

  func run(in context: Context) throws -> Report {
    guard !onlyChecks else { return try BackupCheck(source: source, context: context).run() }
    let wallet = try context.wallets.chosen()
    let isThere = try wallet.exists()
    if isThere {
      try Restoration(of: wallet).requireRoom(forBackupWith: nil)
      try newPin.refuseIfDiscarded(in: context)
    }
    let file = try source.read(by: context.input)
    if isThere { try Restoration(of: wallet).requireRoom(forBackupWith: file.seedSlot) }
    try context.input.readCredentials()
    let readings = try context.input.phrase()
    if context.input.has(.pinFile) { _ = try context.input.currentPin() }
    let new = try NewPin(newPin, in: context)
    let backup = try source.open(file, with: readings)
    let settings = try change.applied(to: context.defaultSettings(restoring: backup.settings))
    try explainingBackend(of: settings, in: context) {
      try context.requireAnswer(from: settings.backend)
    }
    // A new PIN that is no good must not cost an attempt.
    _ = try new.given(kind: settings.pinKind)
    let takeover = isThere ? try takeOver(wallet, with: readings, in: context) : nil
    let pin = try new.obtain(kind: settings.pinKind)

    let endsAutomatic =
      isThere && !Backups(of: wallet).hasKeys(of: file)
      && (try? Backups(of: wallet).places.automatic()) != nil

    var report = Report(
      done: "PIN set. Restored the wallet '\(wallet.location.name)', with "
        + backup.summary
        + (isThere ? " The empty wallet of that name is replaced, and its PIN has ended." : "")
        + (endsAutomatic ? " Its automatic backup has ended too." : "")
        + (backup.settings == nil
          ? context.wording.noticeOfUntrustedSettings(replacedBy: settings) : ""),
      hint:
        "It has the keys of that day. If you have rotated since, run \(context.wording.command("rotate")) again. "
        + "\(context.wording.command("backup --auto FILE")) backs up each change from here on.",
      condition: .known(Status(fresh: settings)))
    report.fields = backup.fields
    let reveal = { try context.printer.reveal(in: report) }
    try explainingBackend(of: settings, in: context) {
      try context.input.working("Saving…") {
        guard let takeover else {
          return try Restoration(of: wallet).run(
            backup, pin: pin, settings: settings, beforeCommit: reveal)
        }
        try Restoration(of: wallet).run(
          backup, over: takeover, pin: pin, settings: settings, beforeCommit: reveal)
      }
    }
    if change.backendKind == nil, settings.backend.kind.abilities.liesInOwnFolders {
      context.messages.warn("Without the system service, the wallet counts wrong PINs in a file.")
    }
    if settings.fallsToACopy, backup.secretCount > 0 {
      context.messages.warn(context.noticeOfWeakPlace)
    }
    return report
  }

  /// For a backend that no option has named.
  private func explainingBackend(
    of settings: Settings, in context: Context, _ step: () throws -> Void
  ) throws {
    do {
      try step()
    } catch let error as BackendError where change.backendKind == nil {
      var failure = context.wording.describe(error)
      failure.hint +=
        " The restored wallet would use the \(settings.backend.kind.name) backend. To do without it, add --backend file."
      throw failure
    }
  }
}

private func takeOver(_ wallet: Wallet, with readings: [Phrase], in context: Context) throws
  -> Takeover
{
  if let recovery = try Recovery.ifRight(readings, for: wallet) { return .phrase(recovery) }
  // Standard input holds the phrase and the new PIN, and nothing in it is a guess.
  context.input.usesStandardInput = false
  guard context.input.has(.pinFile) || context.input.hasTerminal else {
    throw Report(
      because: .inputNeeded,
      "An empty wallet of that name exists, with another phrase. Replacing it takes its PIN.",
      hint: "Give that with --pin-file, or choose another name with --wallet.")
  }
  let subject = Subject(lines: [
    "Replaces this empty wallet with the backup.", "It takes the PIN that you set on this machine.",
  ])
  return .pin(
    try context.unlocker.check(try context.input.currentPin(), for: subject, commitFollows: true)
      .unlocked)
}
