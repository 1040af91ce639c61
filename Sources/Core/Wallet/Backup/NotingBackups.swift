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
  fileprivate let currentChecksums: [[UInt8]]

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

extension Wallet {
  /// Nil if none is known on this device.
  package func lastBackup() throws -> LastBackup? {
    guard let note = try files.backupNote().valueUnlessLost() else { return nil }
    let checksum = try files.secretsChecksum()
    let haveChanged = checksum != note.backedUp.last
    // After a migration, the latest backup has the same secrets under the checksum before.
    let migrated = haveChanged || note.descendants.contains(checksum ?? []) ? [] : note.descendants
    return LastBackup(
      time: note.time, haveSecretsChanged: haveChanged, paths: note.paths,
      currentChecksums: [checksum ?? []] + migrated)
  }

  package func hasKeys(of backup: BackupFile) -> Bool {
    files.keys().value?.seedSlot == backup.seedSlot
  }

  /// Whether it is this wallet's, and is known to lack a later change.
  package func hasChanged(since backup: BackupFile) -> Bool {
    hasKeys(of: backup)
      && (try? lastBackup())?.currentChecksums.contains(backup.secretsChecksum) == false
  }

  /// `path` is nil for a file that the shell has opened.
  package func noteBackup(_ backup: BackupFile, at path: String? = nil) {
    warnIfFails(LockedWallet.notingBackupStep) {
      try withLock { locked in
        // The lock was free since the backup was read, so another wallet may have this name by now.
        if hasKeys(of: backup) { locked.noteBackup(backup, at: path) }
      }
    }
  }
}

extension WalletFiles {
  /// The versions that a `secrets` stems from, itself included.
  func lineage(through secrets: SecretsFile.Outline) throws -> Lineage {
    // Only a file of version 1 needs the note. Otherwise it merely says what is worth remembering longest.
    let note = secrets.lineage == nil ? try backupNote().valueUnlessLost() : backupNote().value
    let backedUp = note?.backedUpAncestors(of: secrets) ?? []
    var lineage = secrets.lineage ?? Lineage()
    for checksum in backedUp + [secrets.checksum] { lineage.add(checksum, sparing: backedUp) }
    return lineage
  }
}

extension LockedWallet {
  static let notingBackupStep: String = "noting the backup's time"

  func noteBackup(_ backup: BackupFile, at path: String? = nil) {
    wallet.warnIfFails(LockedWallet.notingBackupStep) {
      let note = BackupNote(
        of: try SecretsFile.outline(of: backup.secrets), time: backup.time, path: path,
        after: try files.backupNote().valueUnlessLost())
      try state.replace(BackupNote.name, with: note.stored)
    }
  }

  /// The bytes to store, which name the file that these secrets were read from as their ancestor.
  func nextVersion(of secrets: SecretsFile) throws -> SecretBytes {
    secrets.stored(lineage: try secrets.source.map(files.lineage) ?? Lineage())
  }

  /// Saves secrets of which only the form has changed, so that a backup which was current stays so.
  func saveUnchanged(_ secrets: SecretsFile) throws {
    let stored = try nextVersion(of: secrets)
    try data.replace(DataFile.secrets.name, with: stored)
    guard var note = files.backupNote().value, note.backedUp.last == secrets.source?.checksum else {
      return
    }
    note.countAsBackedUp(Array(stored.suffix(Digest.size)))
    try state.replace(BackupNote.name, with: note.stored)
  }

  /// For a wallet that has started afresh, or lost its secrets. No backup is known to be of it.
  func forgetBackups() throws { try state.remove(BackupNote.name) }
}
