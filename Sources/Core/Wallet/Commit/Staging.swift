import Coding
import Platform
import Sodium
import WalletFormats

extension WalletFiles {
  var hasStagedFiles: Bool { Path.isFile(location.data.path(of: DataFile.stagedSecrets.name)) }

  /// Whether the staged secrets have this slot, and were made from the `secrets` that is in place.
  func isRotationUnfinished(to slot: SeedSlot) -> Bool {
    guard let staged = secretsOutline(.stagedSecrets).value,
      let old = secretsOutline(.secrets).value
    else { return false }
    return staged.seedSlot == slot && staged.mayStem(from: old)
  }
}

/// A rotation or a restore must put `secrets`, the history and the ledger in force together with `keys`. So they
/// wait under other names until the commit, and finishing the commit installs them.
///
/// The staged `secrets` is written first and goes last. Its seed slot tells whether `keys` has been
/// committed for it.
struct Staging: LockedJob {
  let locked: LockedWallet

  /// A commit that brings its own `secrets`, history and ledger.
  func carryOut(
    _ commit: Commit, with secrets: Pieces, _ history: History, ledger: Slice<SecretBytes>,
    beforeRename: () throws -> Void
  ) throws {
    do {
      try Committer(locked: locked).carryOut(commit) {
        try stage(secrets, history, ledger)
        try beforeRename()
      }
    } catch {
      if !error.leavesCommitInForce { wallet.warnIfFails("cleaning up", discard) }
      throw error
    }
    // The old `secrets` may still be there, so this is no success yet.
    if files.hasStagedFiles { throw WalletError.commitUnfinished }
  }

  private func stage(_ secrets: Pieces, _ history: History, _ ledger: Slice<SecretBytes>) throws {
    try data.create()
    try discard()
    try data.replace(DataFile.stagedSecrets.name, with: secrets)
    try data.replace(DataFile.stagedHistory.name, with: history.stored)
    if !ledger.isEmpty {
      try ledger.withBytes { try data.replace(DataFile.stagedPayments.name, with: $0) }
    }
  }

  /// Installs what was staged for the wallet with this slot. It can be repeated after a crash.
  func install(for slot: SeedSlot) throws {
    guard let staged = try files.secretsOutline(.stagedSecrets).valueUnlessLost(),
      staged.seedSlot == slot
    else { return }
    if let old = try files.secretsOutline(.secrets).valueUnlessLost() {
      // A copy of the folder may still have the staged file beside a later `secrets`.
      guard old.seedSlot != slot else { return try discard() }
      // That may even be from after the next rotation.
      if !staged.mayStem(from: old), !old.isEmpty,
        let aside = try data.moveAside(DataFile.secrets.name)
      {
        locked.warnOfMove(to: aside)
      }
    }
    try install(DataFile.stagedPayments.name, as: DataFile.payments.name)
    try install(DataFile.stagedHistory.name, as: DataFile.history.name)
    try install(DataFile.stagedSecrets.name, as: DataFile.secrets.name)
  }

  /// Clears away what was staged for a commit that never came.
  func abandon(beside slot: SeedSlot) throws {
    guard files.hasStagedFiles else { return }
    // If the wallet has lost its own secrets, these may be the last copy.
    if try seedSlot(in: DataFile.secrets.name) != slot,
      let aside = try data.moveAside(DataFile.stagedSecrets.name, asCopyOf: DataFile.secrets.name)
    {
      locked.warnOfMove(to: aside)
    }
    try discard()
  }

  func discard() throws {
    try data.remove(DataFile.stagedPayments.name)
    try data.remove(DataFile.stagedHistory.name)
    try data.remove(DataFile.stagedSecrets.name)
  }

  private func install(_ staged: String, as name: String) throws {
    guard try data.readOnly.open(staged)?.fileSize != nil else { return }
    // A rename would replace a link, and leave the old file where it leads.
    if try Path.kind(of: data.readOnly.path(of: name)) == .link,
      let content = try data.readOnly.readStored(staged).valueUnlessLost()
    {
      if try writeThroughLink(name, content) { return try data.remove(staged) }
    }
    // A killed command's temporary file is under the old key.
    try data.removeTempFile(of: name)
    try data.install(staged, as: name)
  }

  /// The commit is made, and no command works until it is finished. So a link that leads nowhere
  /// writable is moved aside, and then this returns false.
  private func writeThroughLink(_ name: String, _ content: SecretBytes) throws -> Bool {
    do {
      try data.replace(name, with: content)
      return true
    } catch let error as SystemError where error.isRefusal {
      wallet.warn(.unfinished(step: "writing through a link", error))
      if let aside = try data.moveAside(name) {
        wallet.warn(.stillUnderOldKey(path: data.readOnly.path(of: aside)))
      }
      return false
    }
  }

  private func seedSlot(in name: String) throws -> SeedSlot? {
    try data.readOnly.read(name) {
      try SeedSlot(salvagedFrom: $0.read(count: SecretsFile.headSize))
    }
    .valueUnlessLost()
  }
}
