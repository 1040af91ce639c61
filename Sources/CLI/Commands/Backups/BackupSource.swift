import CommandLineKit
import JSONOutput
import PlainText
import Platform
import SeedPhrase
import Wallet
import WalletFormats

/// The file that `restore` is given.
struct BackupSource {
  let path: String
  /// Whether to go on without what was altered.
  let force: Bool

  func read(by input: Input) throws -> BackupFile {
    let isStandardInput = Descriptor.number(in: path) == 0
    if isStandardInput, let other = SecretFile.allCases.first(where: input.takesStandardInput) {
      throw UsageError("The backup cannot share standard input with \(other.name).")
    }
    input.usesStandardInput = !isStandardInput
    let file = try input.open(path, name: "the backup")
    if file.isTerminal { throw UsageError("A backup is binary. Give it as a file or a pipe.") }
    let stored = try Input.limited("The backup", to: BackupFile.sizeLimit) {
      try BackupFile.read(from: file, limit: $0)
    }
    return try BackupFile(stored: stored)
  }

  func open(_ file: BackupFile, with readings: [Phrase]) throws -> OpenBackup {
    do {
      return try file.open(with: readings, force: force)
    } catch WalletError.wrongPhrase {
      throw Report(
        .wrongSeed, "That is a valid seed phrase, but not this backup's.",
        hint: "Use the phrase that the wallet had at \(Timestamp.local(file.time)).")
    }
  }
}

extension OpenBackup {
  var summary: String {
    let altered = unreadableNames.joined(separator: ", ")
    return "\(counted(secretCount, "secret")), backed up at \(Timestamp.local(time))."
      + (areValuesBound
        ? ""
        : " It is in an old format, which cannot show that a secret was swapped for an earlier value.")
      + (altered.isEmpty
        ? "" : " Values of these are left out, since they were altered: \(altered).")
  }

  var fields: [String: JSON] {
    ["secrets_kept": .number(secretCount), "backup_time": .text(Timestamp.iso8601(time))]
  }
}
