import CommandLineKit
import Glibc
import JSONOutput
import PlainText
import Platform
import Sodium
import Wallet
import WalletFormats

extension Option {
  fileprivate static let force: Option = Option(
    "--force", "Replace FILE even if it is not an earlier backup of this wallet, or is a disk.")
}

extension Subcommand {
  static let backup: Subcommand = Subcommand(
    "backup", "Write the secrets, the settings and the history to one file. Needs no PIN.",
    details: """
      The seed phrase opens the file, with 'pinctl restore'. It allows no PIN guessing. The phrase \
      alone does not bring secrets back, so make a backup after each change. One from before a \
      rotation is kept beside the new one, under a dated name.
      """,
    arguments: [Argument("FILE", "Where it goes, or - for standard output.", .file)],
    options: [.force] + .wallet + [.json], example: "pinctl backup /media/usb/wallet.pinctl",
    run: runBackup)
}

private func runBackup(_ context: Context) throws -> Report {
  let path = context.invocation.arguments[0]
  let stream = try backupStream(for: path, in: context)
  let wallet = try context.wallets.existing()
  let saved =
    try stream.map { SavedBackup(file: try send(wallet, to: $0)) }
    ?? save(wallet, as: path, in: context)
  var report = Report(
    message: "Backup written\(stream == nil ? " to \(path)" : "").", isInForce: true,
    fields: [
      "file": .text(path), "backup_time": .text(Timestamp.iso8601(saved.file.time)),
      "kept_file": .text(saved.keptPath),
    ])

  if let kept = saved.keptPath {
    // A warning, so that it reaches the owner even from a job that discards the result.
    context.messages.say(
      "The backup that stood there has other keys, as from before 'pinctl rotate', so it is kept as \(kept). "
        + "Only the phrase of its time opens it. If it is this wallet's, delete it once "
        + "'pinctl restore --check \(path)' has passed with your present phrase.", as: .warning)
  }
  if stream?.isDevice == true {
    report.message = "Written to a device, which does not count as a backup."
    report.hint = "For one that 'pinctl restore' can read, name a file."
  } else if isPhraseChecked(for: saved.file, of: wallet, in: context) {
    report.message += " The seed phrase opens it."
  } else {
    report.message += " It takes the seed phrase, which you have not typed back yet."
    report.hint =
      "See that your copy of it works, with 'pinctl restore --check \(stream == nil ? path : "FILE")'."
    // A nightly job discards the JSON, and nobody may have this phrase.
    if context.printer.wantsJSON {
      context.messages.say(report.message + " " + report.hint, as: .warning)
    }
  }
  return report
}

private func isPhraseChecked(for backup: BackupFile, of wallet: Wallet, in context: Context) -> Bool
{
  context.messages.warnIfFails("looking for the phrase's last check") {
    try wallet.phraseCheckTime(for: backup.seedSlot)
  } != nil
}

/// Nil for a file, which can be replaced as a whole.
private func backupStream(for path: String, in context: Context) throws -> Descriptor? {
  guard !Path.isFolder(path) else {
    throw Report(.badInput, "\(path) is a folder.", hint: "Name a file in it.")
  }
  let number = ["-", "/dev/stdout"].contains(path) ? 1 : Descriptor.number(in: path)
  let stream: Descriptor
  if number == 1 {
    if context.printer.wantsJSON {
      throw UsageError("--json and a backup cannot share standard output.")
    }
    stream = context.surroundings.standardOutput
  } else if let number {
    stream = Descriptor(borrowing: number, path)
  } else {
    guard Path.information(path) != nil, !Path.isFile(path) else { return nil }
    stream = try Descriptor(open: path, flags: O_WRONLY)
  }
  if stream.isTerminal { throw UsageError("A backup is binary. Send it to a file or a pipe.") }
  guard !stream.isBlockDevice || context.invocation.has(.force) else {
    throw Report(
      .badInput,
      "\(number == 1 ? "Standard output" : path) is a whole disk or partition, and a backup would destroy what is on it. Nothing was written.",
      hint: "Mount it, and name a file on it. --force writes over it all the same.")
  }
  return stream
}

private func send(_ wallet: Wallet, to stream: Descriptor) throws -> BackupFile {
  let backup = try wallet.makeBackup()
  try stream.write(backup.stored)
  if stream.fileSize != nil || stream.isBlockDevice { try stream.synchronize() }
  if !stream.isDevice { wallet.noteBackup(backup) }
  return backup
}

private func save(_ wallet: Wallet, as given: String, in context: Context) throws -> SavedBackup {
  let path = Path.followingLinks(given)
  let folder = Folder(containing: path)
  guard !Path.isSameFile(folder.path, wallet.location.data.path),
    !Path.isSameFile(folder.path, wallet.location.state.path)
  else {
    throw Report(
      .badInput, "A backup cannot go into the wallet's own folder.", hint: "Name another place.")
  }
  do {
    return try wallet.saveBackup(as: path, force: context.invocation.has(.force))
  } catch let refusal as BackupRefusal {
    throw Report(
      .badInput, "\(path) \(refusal.fact). It was left as it is.",
      hint: "Name another file, or add --force to replace it.")
  } catch let error as SystemError where error.code == ENOENT && !Path.isFolder(folder.path) {
    throw Report(
      .ioError, error.message,
      hint: "There is no folder \(folder.path). If it is on a drive, mount that.")
  }
}

extension BackupRefusal {
  fileprivate var fact: String {
    switch self {
    case .backupWithOtherSecrets:
      "may hold secrets that this wallet lacks, since the wallet is not known to stem from it. It may be from before a wipe, from "
        + "before older files were put back, or from another device"
    case .otherWalletsBackup: "is a backup of another wallet, or of other keys"
    case .flawedBackup(.newer): "is a backup by a newer pinctl"
    case .flawedBackup: "is a damaged backup, and may be another wallet's"
    case .otherFile: "exists, and is not a backup"
    }
  }
}
