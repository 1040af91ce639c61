import Coding
import Platform
import Sodium
import WalletFormats

/// How a wallet stands to its latest backup.
package struct LastBackup: Sendable {
  /// Seconds since 1970.
  package let time: Int
  package let haveSecretsChanged: Bool
  /// The files that backups went to, the latest last.
  package let paths: [String]
  /// Of the `secrets` that a backup has if it is current.
  let currentChecksums: [[UInt8]]

  /// The latest of `paths` that is whole and current right now.
  package func findCurrentFile() -> String? {
    paths.last { path in
      within(milliseconds: 5000) { isCurrent(fileAt: path, checkingAll: true) } == true
    }
  }

  /// Nil if its drive is away, or does not answer.
  package func seemsCurrent(fileAt path: String) -> Bool? {
    within(milliseconds: 1000) { isCurrent(fileAt: path, checkingAll: false) } ?? nil
  }

  private func isCurrent(fileAt path: String, checkingAll: Bool) -> Bool? {
    let found = Folder(containing: path).read(Path.lastName(of: path)) { file in
      if checkingAll { _ = try BackupFile.format.skim(file) }
      return try BackupFile.secretsChecksum(atEndOf: file)
    }
    return found.isMissing ? nil : found.value.map(currentChecksums.contains) ?? false
  }
}

extension WalletFiles {
  /// The versions that a `secrets` stems from, itself included.
  func ancestors(through secrets: SecretsFile.Outline) throws -> Ancestors {
    // Only a file of version 1 needs the note. Otherwise it merely says what is worth remembering longest.
    let note = secrets.ancestors == nil ? try backupNote().valueUnlessLost() : backupNote().value
    let backedUp = note?.backedUpAncestors(of: secrets) ?? []
    var ancestors = secrets.ancestors ?? Ancestors()
    for checksum in backedUp + [secrets.checksum] { ancestors.add(checksum, sparing: backedUp) }
    return ancestors
  }
}

/// Writes `last-backup`.
struct BackupNotes: LockedJob {
  static let step: String = "noting the backup's time"

  let locked: LockedWallet

  func add(_ backup: BackupFile, at path: String? = nil) throws {
    let note = BackupNote(
      of: try SecretsFile.outline(of: backup.secrets), time: backup.time, path: path,
      after: try files.backupNote().valueUnlessLost())
    try state.replace(BackupNote.name, with: note.stored)
  }

  /// For a `secrets` of which only the form has changed, so that a backup which was current stays so.
  func carryOver(from checksum: [UInt8]?, to newChecksum: [UInt8]) throws {
    guard var note = files.backupNote().value, note.backedUp.last == checksum else { return }
    note.countAsBackedUp(newChecksum)
    try state.replace(BackupNote.name, with: note.stored)
  }

  /// For a wallet that has started afresh, or lost its secrets. No backup is known to be of it.
  func forget() throws { try state.remove(BackupNote.name) }
}
