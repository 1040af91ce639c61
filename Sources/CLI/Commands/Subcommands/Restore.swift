import Backend
import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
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
      It never replaces a wallet. The settings are the backup's, unless options change them. Without \
      a terminal, standard input holds the phrase and then the new PIN, a line each.
      """,
    arguments: [Argument("FILE", "The backup, or - for standard input.", .file)],
    options: [.seedFile, .language, .check, .force] + .newPin + .settings + .prompting + [.json],
    example: "pinctl restore /media/usb/wallet.pinctl", run: runRestore)
}

private func runRestore(_ context: Context) throws -> Report {
  let invocation = context.invocation
  _ = try invocation.settingsButBackend(over: Settings())
  let wallet = invocation.has(.check) ? nil : try context.wallets.chosen()
  if let wallet, try wallet.exists() {
    throw Report(
      .badInput, "A wallet named '\(wallet.location.name)' exists, and restore never replaces one.",
      hint:
        "Choose another name with --wallet, or first remove that one with \(context.wording.command("destroy"))."
    )
  }
  let file = try context.input.backup()
  try context.input.readCredentials()
  let readings = try context.input.phrase()
  let new = wallet == nil ? nil : try NewPin(context)
  let localWallets = wallet == nil ? walletsOnThisDevice(in: context) : []
  if let rotated = localWallets.first(where: { $0.hasRotated(since: file) }) {
    context.messages.say(
      "This backup is from before the wallet '\(rotated.location.name)' was rotated, and takes the phrase of that time. "
        + "It does not check the present one. Make a new backup for that.", as: .warning)
  }
  let backup: OpenBackup
  do {
    backup = try file.open(with: readings, force: invocation.has(.force))
  } catch WalletError.wrongPhrase {
    throw Report(
      .wrongSeed, "That is a valid seed phrase, but not this backup's.",
      hint: "Use the phrase that the wallet had at \(Timestamp.local(file.time)).")
  }
  let contents =
    "\(counted(backup.secretCount, "secret")), backed up at \(Timestamp.local(file.time))."
    + " That date and its history are the file's own word: a backup is made without the PIN, and cannot prove them."
    + (backup.areValuesBound
      ? ""
      : " It is in an old format, which cannot show that a secret was swapped for an earlier value.")
    + (backup.unreadableNames.isEmpty
      ? ""
      : " Left out, since they were altered: \(backup.unreadableNames.joined(separator: ", ")).")
  var report = Report(fields: [
    "secrets_kept": .number(backup.secretCount),
    "backup_time": .text(Timestamp.iso8601(file.time)),
  ])
  guard let wallet, let new else {
    for wallet in localWallets { wallet.notePhraseChecked(by: backup) }
    report.message = "The seed phrase opens the backup. It holds " + contents
    return report
  }

  let settings = try invocation.settings(over: backup.settings ?? Settings())
  let pin = try new.obtain(kind: settings.pinKind)
  report.message =
    "PIN set. Restored the wallet '\(wallet.location.name)', with " + contents
    + (backup.settings == nil
      ? context.wording.noticeOfUntrustedSettings(replacedBy: settings) : "")
  report.hint =
    "It has the keys of that day. If you have rotated since, run \(context.wording.command("rotate")) again."
  report.isInForce = true
  report.condition = .known(Status(fresh: settings))
  do {
    try context.input.working("Saving…") {
      try wallet.restore(backup, pin: pin, settings: settings) {
        try context.printer.reveal(pin: pin, in: report)
      }
    }
  } catch let error as BackendError where !invocation.has(.backend) {
    var failure = context.wording.describe(error)
    failure.hint +=
      " The backup's wallet used the \(settings.backend.kind.name) backend. To do without it, add --backend file."
    throw failure
  }
  return report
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
    let secretOptions: [Option] = [.seedFile, .newPinFile, .inviteFile, .tpmOwnerFile]
    if isStandardInput, let other = secretOptions.first(where: takesStandardInput) {
      throw UsageError("The backup cannot share standard input with \(other.name).")
    }
    usesStandardInput = !isStandardInput
    let file = try open(path, name: "the backup")
    if file.isTerminal { throw UsageError("A backup is binary. Give it as a file or a pipe.") }
    return try BackupFile(
      stored: try Input.limited("The backup", to: BackupFile.sizeLimit, file.readToEnd))
  }
}
