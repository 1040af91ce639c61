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
    "--force", "Replace FILE even if it is not an earlier backup of this wallet, or is a disk.")
  fileprivate static let automatic: Option = Option(
    "--auto",
    "From now on, write each change to FILE too. 'off' for FILE ends that, and no FILE writes it now."
  )
}

extension Subcommand {
  static let backup: Subcommand = Subcommand(
    "backup", "Write the wallet to one file. Needs no PIN.",
    details: """
      It has the secrets, the settings, the history and the ledger. The seed phrase opens it, with 'pinctl restore'. It allows no PIN guessing. The phrase \
      alone does not bring secrets back, so use --auto, which backs up each change. One from before a \
      rotation is kept beside the new one, under a dated name.
      """,
    arguments: [
      Argument("FILE", "Where it goes, or - for standard output.", .file, optional: true)
    ],
    options: [.automatic, .force] + .wallet + [.json],
    example: "pinctl backup --auto /media/usb/wallet.pinctl",
    run: BackupCommand.init)
}

private struct BackupCommand: Runnable {
  enum Task {
    case once(path: String)
    case startAutomatic(path: String)
    case writeAutomatic, endAutomatic
  }

  let task: Task
  let force: Bool

  init(_ line: Invocation) throws {
    force = line.has(.force)
    switch (line.has(.automatic), line.arguments.first) {
    case (false, let path?): task = .once(path: path)
    case (false, nil): throw UsageError("Missing FILE.")
    case (true, "off"): task = .endAutomatic
    case (true, let path?): task = .startAutomatic(path: path)
    case (true, nil): task = .writeAutomatic
    }
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    let (writer, places) = (BackupWriter(wallet: wallet), Backups(of: wallet).places)
    let rule: BackupGuard = force ? .anything : .earlierBackupOrNothing
    switch task {
    case .once(let path):
      let stream = try backupStream(for: path, force: force, in: context)
      let saved =
        try stream.map { SavedBackup(file: try send(wallet, to: $0, in: context)) }
        ?? writer.save(as: path, replacing: rule)
      return report(on: saved, of: wallet, at: path, stream: stream, in: context)
    case .startAutomatic(let path):
      var report = report(
        on: try writer.makeAutomatic(at: path, replacing: rule), of: wallet, at: path, in: context)
      report.message += " Each change will be written there too."
      return report
    case .writeAutomatic:
      guard let path = try places.automatic()?.path else {
        throw UsageError("Missing FILE: no place is remembered.")
      }
      // Each right PIN starts one of these, and they must not pile up behind a drive that hangs.
      alarm(600)
      return report(
        on: try writer.save(as: path, replacing: .earlierBackupOnly), of: wallet, at: path,
        in: context)
    case .endAutomatic:
      try places.endAutomatic()
      return Report(done: "Changes are not backed up by themselves. The file was left as it is.")
    }
  }
}

private func report(
  on saved: SavedBackup, of wallet: Wallet, at path: String, stream: Descriptor? = nil,
  in context: Context
) -> Report {
  var report = Report(
    message: "Backup written\(stream == nil ? " to \(path)" : "").", isInForce: true,
    fields: [
      "file": .text(path), "backup_time": .text(Timestamp.iso8601(saved.file.time)),
      "kept_file": .text(saved.keptPath),
    ])

  if let kept = saved.keptPath, saved.isKeptForPayments {
    context.messages.say(
      "The backup that stood there has payments for which the new one has no room. It is kept as \(kept).",
      as: .warning)
  } else if let kept = saved.keptPath {
    // A warning, so that it reaches the owner even from a job that discards the result.
    context.messages.say(
      saved.isKeptOwn
        ? "The backup from before 'pinctl rotate' is kept as \(kept). The old phrase opens it, so delete it once "
          + "'pinctl restore --check \(path)' has passed with your present phrase."
        : "The backup that stood there has other keys, and may hold secrets that this wallet lacks. "
          + "It is kept as \(kept), and 'pinctl restore' opens it with its own phrase.",
      as: .warning)
  }
  if stream?.isDevice == true {
    report.message = "Written to a device, which does not count as a backup."
    report.hint = "For one that 'pinctl restore' can read, name a file."
  } else if let stream, stream.fileSize == nil {
    report.message =
      "Backup written to a pipe. pinctl cannot know where it went, so 'status' does not count it."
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
    try PhraseChecks(of: wallet).lastTime(for: backup.seedSlot)
  } != nil
}

/// Nil for a file, which can be replaced as a whole.
private func backupStream(for path: String, force: Bool, in context: Context) throws -> Descriptor?
{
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
    guard Path.information(path) != nil, !Path.isFile(path), !Path.isFolder(path) else {
      return nil
    }
    stream = try Descriptor(open: path, flags: O_WRONLY)
  }
  if stream.isTerminal { throw UsageError("A backup is binary. Send it to a file or a pipe.") }
  guard !stream.isBlockDevice || force else {
    throw Report(
      because: .badDestination,
      "\(number == 1 ? "Standard output" : path) is a whole disk or partition, and a backup would destroy what is on it. Nothing was written.",
      hint: "Mount it, and name a file on it. --force writes over it all the same.")
  }
  return stream
}

/// Only a file counts as a backup: pinctl cannot know where a pipe or a device puts it.
private func send(_ wallet: Wallet, to stream: Descriptor, in context: Context) throws -> BackupFile
{
  let backup = try Backups(of: wallet).make()
  context.printer.makePrivate(stream)
  try backup.stored.write(to: stream)
  if stream.fileSize != nil || stream.isBlockDevice { try stream.synchronize() }
  if stream.fileSize != nil { Backups(of: wallet).note(backup) }
  return backup
}
