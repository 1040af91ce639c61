import Coding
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
    "--force", "Replace FILE even if it is not an earlier backup of this wallet.")
}

extension Subcommand {
  static let backup: Subcommand = Subcommand(
    "backup", "Write the secrets, the settings and the history to one file. Needs no PIN.",
    details: """
      The seed phrase opens the file, with 'pinctl restore'. It allows no PIN guessing. The phrase \
      alone does not bring secrets back, so make a backup after each change.
      """,
    arguments: [Argument("FILE", "Where it goes, or - for standard output.", .file)],
    options: [.force] + .wallet + [.json], example: "pinctl backup /media/usb/wallet.pinctl",
    run: runBackup)
}

private func runBackup(_ context: Context) throws -> Report {
  let path = context.invocation.arguments[0]
  let stream = try backupStream(for: path, in: context)
  let wallet = try context.wallets.existing()
  let backup: BackupFile
  if let stream {
    backup = try wallet.makeBackup()
    try stream.write(backup.stored)
    if stream.fileSize != nil { try stream.synchronize() }
    // What went to /dev/null is no backup.
    if !stream.isNullDevice { wallet.noteBackup(backup) }
  } else {
    backup = try saveBackup(of: wallet, as: Path.followingLinks(path), in: context)
  }
  return Report(
    message: "Backup written\(stream == nil ? " to \(path)" : ""). The seed phrase opens it.",
    fields: ["file": .text(path), "backup_time": .text(Timestamp.iso8601(backup.time))])
}

/// Nil for a file, which can be replaced as a whole.
private func backupStream(for path: String, in context: Context) throws -> Descriptor? {
  guard !Path.isFolder(path) else {
    throw Report(.badInput, "\(path) is a folder.", hint: "Name a file in it.")
  }
  let number = ["-", "/dev/stdout"].contains(path) ? 1 : Input.descriptorNumber(in: path)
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
  return stream
}

private func saveBackup(of wallet: Wallet, as path: String, in context: Context) throws
  -> BackupFile
{
  let folder = Folder(containing: path)
  let name = Path.lastName(of: path)
  guard !Path.isSameFile(folder.path, wallet.location.data.path),
    !Path.isSameFile(folder.path, wallet.location.state.path)
  else {
    throw Report(
      .badInput, "A backup cannot go into the wallet's own folder.", hint: "Name another place.")
  }
  // Two backups at once would share a draft.
  guard !path.hasSuffix("/"),
    let lock = try FileLock(on: folder, waiting: .whileHolderRuns(announce: { _ in }))
  else { throw SystemError("write", path, code: ENOENT) }

  return try wallet.makeBackup { backup in
    if !context.invocation.has(.force) {
      let existing = folder.read(name, limit: BackupFile.sizeLimit)
      if case .malformed = existing { throw Replaced.otherFile.refusal(path: path) }
      if let bytes = try existing.valueUnlessLost(), !bytes.isEmpty {
        let replaced = try wallet.identify(bytes, replacedBy: backup)
        guard replaced == .earlierBackup else { throw replaced.refusal(path: path) }
      }
    }
    try LockedFolder(folder, guardedBy: lock).replace(name, with: backup.stored)
  }
}

extension Replaced {
  fileprivate func refusal(path: String) -> Report {
    let fact =
      switch self {
      case .backupWithOtherSecrets:
        "may hold secrets that this wallet lacks: it is from another device, or from before a wipe, or older files were put back since"
      case .otherWalletsBackup: "is a backup of another wallet, or of other keys"
      case .flawedBackup(.newer): "is a backup by a newer pinctl"
      case .flawedBackup: "is a damaged backup, and may be another wallet's"
      case .otherFile, .earlierBackup: "exists, and is not a backup"
      }
    return Report(
      .badInput, "\(path) \(fact). It was left as it is.",
      hint: "Name another file, or add --force to replace it.")
  }
}
