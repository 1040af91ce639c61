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
    "restore", "Make a wallet from a backup and its seed phrase, with a new PIN.",
    details: """
      It goes over a wallet that never stored or approved anything, with that one's PIN unless the same \
      phrase opens both, and over the backup's own if that was wiped. The settings are the backup's, \
      unless options change them. Without a terminal, standard input holds the phrase and then the new \
      PIN, a line each.
      """,
    arguments: [Argument("FILE", "The backup, or - for standard input.", .file)],
    options: [.seedFile, .language, .check, .force] + .newPin + .settings + .unlocking + [.json],
    example: "pinctl restore /media/usb/wallet.pinctl", run: runRestore)
}

private func runRestore(_ context: Context) throws -> Report {
  let invocation = context.invocation
  _ = try invocation.settingsButBackend(over: Settings())
  guard !invocation.has(.check) else { return try check(in: context) }
  let wallet = try context.wallets.chosen()
  let isThere = try wallet.exists()
  if isThere {
    try wallet.requireRoom(forBackupWith: nil)
    try NewPin.refuseIfDiscarded(in: context)
  }
  let file = try context.input.backup()
  if isThere { try wallet.requireRoom(forBackupWith: file.seedSlot) }
  try context.input.readCredentials()
  let readings = try context.input.phrase()
  if invocation.has(.pinFile) { _ = try context.input.currentPin() }
  let new = try NewPin(context)
  let backup = try open(file, with: readings, in: context)
  let settings = try invocation.settings(over: backup.settings ?? Settings())
  // A new PIN that is no good must not cost an attempt.
  _ = try new.given(kind: settings.pinKind)
  let takeover = isThere ? try takeOver(wallet, with: readings, in: context) : nil
  let pin = try new.obtain(kind: settings.pinKind)

  let endsAutomatic =
    isThere && !wallet.hasKeys(of: file) && (try? wallet.backupPlaces.automatic()) != nil

  var report = Report(
    done: "PIN set. Restored the wallet '\(wallet.location.name)', with "
      + contents(of: backup, in: file)
      + (isThere ? " The empty wallet of that name is replaced, and its PIN has ended." : "")
      + (endsAutomatic ? " Its automatic backup has ended too." : "")
      + (backup.settings == nil
        ? context.wording.noticeOfUntrustedSettings(replacedBy: settings) : ""),
    hint:
      "It has the keys of that day. If you have rotated since, run \(context.wording.command("rotate")) again. "
      + "\(context.wording.command("backup --auto FILE")) backs up each change from here on.",
    condition: .known(Status(fresh: settings)))
  report.fields = fields(of: backup, in: file)
  let reveal = { try context.printer.reveal(pin: pin, in: report) }
  do {
    try context.input.working("Saving…") {
      guard let takeover else {
        return try wallet.restore(backup, pin: pin, settings: settings, beforeCommit: reveal)
      }
      try wallet.restore(backup, over: takeover, pin: pin, settings: settings, beforeCommit: reveal)
      context.automaticBackup.allow()
    }
  } catch let error as BackendError where !invocation.has(.backend) {
    var failure = context.wording.describe(error)
    failure.hint +=
      " The backup's wallet used the \(settings.backend.kind.name) backend. To do without it, add --backend file."
    throw failure
  }
  return report
}

private func takeOver(_ wallet: Wallet, with readings: [Phrase], in context: Context) throws
  -> Takeover
{
  if let recovery = try wallet.recovery(by: readings) { return .phrase(recovery) }
  // Standard input holds the phrase and the new PIN, and nothing in it is a guess.
  context.input.usesStandardInput = false
  guard context.invocation.has(.pinFile) || context.input.hasTerminal else {
    throw Report(
      .badInput,
      "An empty wallet of that name exists, with another phrase. Replacing it takes its PIN.",
      hint: "Give that with --pin-file, or choose another name with --wallet.")
  }
  let subject = Subject(lines: [
    "Replaces this empty wallet with the backup.", "It takes the PIN that you set on this machine.",
  ])
  return .pin(try context.unlocker.check(try context.input.currentPin(), for: subject))
}

private func check(in context: Context) throws -> Report {
  let file = try context.input.backup()
  let (readings, wallets) = (try context.input.phrase(), walletsOnThisDevice(in: context))
  if let rotated = wallets.first(where: { $0.hasRotated(since: file) }) {
    context.messages.say(
      "This backup is from before the wallet '\(rotated.location.name)' was rotated, and takes the phrase of that time. "
        + "It does not check the present one. Make a new backup for that.", as: .warning)
  }
  let backup = try open(file, with: readings, in: context)
  var report = Report(
    message: "The seed phrase opens the backup. It holds " + contents(of: backup, in: file),
    fields: fields(of: backup, in: file))
  var left: [String] = []
  for wallet in wallets {
    wallet.notePhraseChecked(by: backup)
    if wallet.hasChanged(since: file) {
      context.messages.say(
        "The wallet '\(wallet.location.name)' has changed since. Make a new backup.", as: .warning)
    }
    // One that lacks a value is no reason to give up another.
    guard backup.unreadableNames.isEmpty else { continue }
    let old = context.messages.warnIfFails("looking for old backups") {
      try wallet.backupPlaces.kept(madeNeedlessBy: backup)
    }
    for path in old ?? [] {
      guard try wantsDeleted(path, in: context) else {
        left.append(path)
        continue
      }
      try wallet.backupPlaces.delete(kept: path, madeNeedlessBy: backup)
      context.messages.say("Deleted \(path).")
    }
  }
  report.fields["old_backups"] = .list(left.map(JSON.text))
  if !left.isEmpty {
    report.hint =
      "You can now delete what the old phrase opens: \(left.joined(separator: ", ")). "
      + onlyInOldBackups
  }
  return report
}

private let onlyInOldBackups: String =
  "Whatever was purged since, or dropped by --drop-locked, goes with it."

/// Only whoever has typed the phrase is asked.
private func wantsDeleted(_ path: String, in context: Context) throws -> Bool {
  guard context.surroundings.standardInput.isTerminal, context.input.asksOnTerminal(for: .seedFile),
    let terminal = context.input.terminalIfAny()
  else { return false }
  terminal.say(
    "This backup is good. \(path.visible) is from before 'rotate', and the old phrase opens it. "
      + onlyInOldBackups)
  return try terminal.askForYes("Type yes to delete that one: ")
}

private func open(_ file: BackupFile, with readings: [Phrase], in context: Context) throws
  -> OpenBackup
{
  do {
    return try file.open(with: readings, force: context.invocation.has(.force))
  } catch WalletError.wrongPhrase {
    throw Report(
      .wrongSeed, "That is a valid seed phrase, but not this backup's.",
      hint: "Use the phrase that the wallet had at \(Timestamp.local(file.time)).")
  }
}

private func contents(of backup: OpenBackup, in file: BackupFile) -> String {
  let altered = backup.unreadableNames.joined(separator: ", ")
  return "\(counted(backup.secretCount, "secret")), backed up at \(Timestamp.local(file.time))."
    + (backup.areValuesBound
      ? ""
      : " It is in an old format, which cannot show that a secret was swapped for an earlier value.")
    + (altered.isEmpty ? "" : " Values of these are left out, since they were altered: \(altered).")
}

private func fields(of backup: OpenBackup, in file: BackupFile) -> [String: JSON] {
  ["secrets_kept": .number(backup.secretCount), "backup_time": .text(Timestamp.iso8601(file.time))]
}

/// Every wallet here, whatever its name, since any of them may be the backup's.
private func walletsOnThisDevice(in context: Context) -> [Wallet] {
  let chosen = context.wallets.current
  defer { context.wallets.current = chosen }
  // A check needs no home, and a wallet that cannot be found has nothing to do with it.
  let names = (try? context.wallets.roots().names()) ?? []
  return names.compactMap { try? context.wallets.named($0) }
}

extension Input {
  fileprivate func backup() throws -> BackupFile {
    let path = invocation.arguments[0]
    let isStandardInput = Descriptor.number(in: path) == 0
    let secretOptions: [Option] = [.seedFile, .pinFile, .newPinFile, .inviteFile, .tpmOwnerFile]
    if isStandardInput, let other = secretOptions.first(where: takesStandardInput) {
      throw UsageError("The backup cannot share standard input with \(other.name).")
    }
    usesStandardInput = !isStandardInput
    let file = try open(path, name: "the backup")
    if file.isTerminal { throw UsageError("A backup is binary. Give it as a file or a pipe.") }
    let stored = try Input.limited("The backup", to: BackupFile.sizeLimit) {
      try BackupFile.read(from: file, limit: $0)
    }
    return try BackupFile(stored: stored)
  }
}
