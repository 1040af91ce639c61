import Pin
import SeedPhrase
import Sodium
import WalletFormats

/// A backup that the right phrase has opened. Nothing but `BackupFile.open` makes one.
package struct OpenBackup {
  /// Nil if they were altered, which only `force` lets pass.
  package let settings: Settings?
  /// Those that were left out, which only `force` lets pass.
  package let unreadableNames: [String]
  fileprivate let secrets: SecretsFile
  let file: BackupFile
  fileprivate let walletKey: Key

  package var secretCount: Int { secrets.names.count }
  /// False for a backup whose format cannot show that a value was swapped for an older one.
  package var areValuesBound: Bool { secrets.areValuesBound }
}

extension BackupFile {
  /// Opens every secret, so that a backup which passes is known to be whole. `readings` are the
  /// phrases that the user's input can mean.
  package func open(with readings: [Phrase], force: Bool = false) throws -> OpenBackup {
    guard let walletKey = try readings.compactMap(seedSlot.open).first else {
      throw WalletError.wrongPhrase
    }
    let isAuthentic = settings.isAuthentic(under: walletKey)
    guard isAuthentic || force else { throw Flaw.settingsForged }
    guard var opened = try? SecretsFile(stored: secrets, walletKey: walletKey),
      opened.seedSlot == seedSlot
    else { throw Flaw.secretsAltered }
    let unreadable = opened.unreadableNames
    guard unreadable.isEmpty || force else { throw Flaw.secretsAltered }
    for name in unreadable { try opened.remove(name) }
    return OpenBackup(
      settings: isAuthentic ? settings.value : nil, unreadableNames: unreadable, secrets: opened,
      file: self, walletKey: walletKey)
  }
}

extension Wallet {
  /// Makes this wallet, which must not exist, from a backup.
  package func restore(
    _ backup: OpenBackup, pin: Pin, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws {
    let commit = Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings,
      walletKey: backup.walletKey,
      seed: TaggedSlot(vouchingFor: backup.file.seedSlot, walletKey: backup.walletKey))
    var history = backup.file.history
    history.closeFailures(counted: nil)
    history.add(Event(.restored, at: clock.date))
    // What lacks secrets through no wish of the owner's must not go on to replace their backups.
    let secrets =
      backup.unreadableNames.isEmpty
      ? backup.file.secrets : backup.secrets.stored(lineage: Lineage())
    try withNewWallet { locked in
      try locked.carryOut(commit, with: secrets, history, beforeRename: beforeCommit)
      warnOfUncheckedCertificate(in: settings, from: backup.settings)
      locked.renewRulebookAfterCommit(walletKey: backup.walletKey)
      locked.noteBackup(backup.file)
      locked.notePhraseChecked(for: backup.file.seedSlot)
    }
  }
}
