import Backend
import Lockout
import Platform
import Sodium

/// A PIN to put in force, with all that its enrolment and `keys` are made from.
struct Commit {
  let pin: HashedPin
  let settings: Settings
  let walletKey: Key
  let seedSlot: SeedSlot
  var fingerprint: Fingerprint = .off
}

extension LockedWallet {
  /// The one way that a PIN is set. Until `keys` is renamed the old PIN works, and from then on the
  /// new one. If `beforeRename` throws, the new enrolment is withdrawn.
  func carryOut(_ commit: Commit, beforeRename: () throws -> Void) throws {
    var enrolment = Enrolment(for: commit, folderID: wallet.location.folderID)
    let keys: KeysFile
    do {
      let share = try enrol(&enrolment, proof: commit.pin.proof)
      keys = KeysFile(for: enrolment, walletKey: commit.walletKey, pin: commit.pin, share: share)
      try beforeRename()
    } catch {
      // Should this fail too, the enrolment stays pending and a later command retires it.
      if !enrolment.handle.isEmpty { try? retire(enrolment) }
      throw error
    }

    do {
      try data.replace(KeysFile.name, with: keys.stored)
    } catch {
      // The rename may have worked and only the fsync failed. Both enrolments stay either way.
      let isInPlace = files.keys().value?.enrolmentID == enrolment.id
      throw isInPlace ? WalletError.commitUncertain(error) : error
    }

    wallet.warnIfFails("the PIN change") {
      var current = WalletSnapshot(keys: keys, enrolment: enrolment)
      try finishCommit(&current)
      try retireEach(where: \.isRetiring)
    }
  }

  /// The steps after the rename. The last one marks them done, so the next command can repeat them.
  func finishCommit(_ current: inout WalletSnapshot) throws {
    if !Path.isFile(data.readOnly.path(of: LockoutFile.name)) {
      try data.moveAside(LockoutFile.name)
    }
    // This also syncs the data folder, so `keys` is on the disk before its predecessor is given up.
    try save(try current.readLockout(in: files) ?? .clear, of: current)
    try store.activate(&current.enrolment)
  }

  /// Has the backend create its part, and returns the share.
  private func enrol(_ enrolment: inout Enrolment, proof: Key) throws -> Key {
    let settings = enrolment.settings.value
    let made = try backend(for: settings).enrol(
      proof: proof, policy: settings.policy,
      predecessor: try predecessor(at: settings.backend)?.handle
    ) { try store.remember($0, in: &enrolment) }
    try store.remember(made.handle, in: &enrolment)
    return made.share
  }

  /// An enrolment whose token can vouch for a new one. It is never shown to another address.
  private func predecessor(at backend: BackendSettings) throws -> Enrolment? {
    let candidates = try files.enrolments.all().filter {
      let theirs = $0.settings.value.backend
      return theirs.kind == backend.kind && theirs.address == backend.address
    }
    return candidates.first(where: \.isCommitted) ?? candidates.first
  }
}
