import Backend
import Lockout
import Platform
import Sodium
import WalletFormats

/// A PIN to put in force, with all that its enrolment and `keys` are made from.
struct Commit {
  let pin: HashedPin
  let settings: Settings
  var keys: WalletKeys
  var seed: TaggedSlot
  var fingerprint: Fingerprint = .off
  /// The enrolment to retire afterwards, whatever its file says of itself by then.
  var predecessorID: [UInt8] = []
  /// For a reset, which leaves a changed `--server-ca` for the next right PIN to tell of. Otherwise the
  /// file is taken as it is now.
  var knownCertificateTag: [UInt8]?
  /// Whether a backend that can do with or without a chip must use one.
  var needsChip: Bool = false
  /// Whether what stands in the place of `keys` is kept under another name.
  var movesKeysAside: Bool = false
  var news: Upkeep.News = Upkeep.News()

  var walletKey: Key { keys.walletKey }
}

extension Commit {
  /// For a wallet that a right PIN has opened.
  init(
    pin: HashedPin, settings: Settings, replacing old: WalletSnapshot, keys: WalletKeys,
    seed: TaggedSlot
  ) {
    var fingerprint = old.enrolment.fingerprint
    let isOwners = fingerprint.isOwnersChoice(in: old.enrolment.id, walletKey: keys.walletKey)
    if !settings.backend.kind.abilities.holdsFingerShare { fingerprint.unlockingFingers = [] }
    self.init(
      pin: pin, settings: settings, keys: keys, seed: seed,
      fingerprint: isOwners ? fingerprint : .off, predecessorID: old.enrolment.id,
      needsChip: old.enrolment.isInChip)
  }
}

struct Committer: LockedJob {
  let locked: LockedWallet

  private var retirement: Retirement { Retirement(locked: locked) }

  /// The one way that a PIN is set. Until `keys` is renamed the old PIN works, and from then on the
  /// new one. A failure before that, in `beforeRename` too, withdraws the new enrolment,
  /// unless the next try will need it in place of an invite.
  func carryOut(_ commit: Commit, beforeRename: () throws -> Void) throws {
    var enrolment = Enrolment(
      seedSlot: commit.seed.spare, walletKey: commit.walletKey, settings: commit.settings,
      folderID: wallet.location.folderID, fingerprint: commit.fingerprint,
      predecessorID: commit.predecessorID,
      formerAddress: wallet.backends.move?.from.address ?? "")
    let certificateTag =
      try commit.knownCertificateTag
      ?? commit.settings.backend.certificateTag(walletKey: commit.walletKey)
    var committed: WalletSnapshot?
    do {
      let proof = commit.pin.keys(deviceKey: enrolment.deviceKey).proof
      let share = try enrol(&enrolment, proof: proof, needsChip: commit.needsChip)
      let keys = KeysFile(
        for: enrolment, seed: commit.seed, certificateTag: certificateTag,
        keys: commit.keys, pin: commit.pin, share: share)
      try beforeRename()
      try locked.asOneStep {
        let folder = try renameIntoPlace(keys, movingOldAside: commit.movesKeysAside)
        var current = WalletSnapshot(keys: keys, enrolment: enrolment)
        committed = current
        OutOfGuardedMemory.noteChangeInForce()
        try folder.synchronize()
        // If this fails the enrolment is still pending, and the next command finishes the commit.
        wallet.warnIfFails("the PIN change") {
          try finish(&current, carryingOver: nil)
          committed = current
        }
      }
    } catch {
      // A power cut could still bring the old `keys` back, so both enrolments stay.
      if committed != nil { throw WalletError.commitUncertain(error) }
      if !enrolment.handle.isEmpty, !holdsSpentInvite(enrolment) {
        wallet.warnIfFails("withdrawing the new enrolment") { try retirement.retire(enrolment) }
      }
      throw error
    }
    guard let committed else { return }
    var upkeep = Upkeep(locked, committed, keys: commit.keys, news: commit.news)
    upkeep.run(after: .commit)
  }

  /// The steps after the rename. The last one marks them done, so the next command can repeat them.
  /// `entry` is what `lockout` has counted for this enrolment, if anything.
  func finish(_ current: inout WalletSnapshot, carryingOver ownCount: OwnCount?) throws {
    try Staging(locked: locked).install(for: current.keys.seedSlot)
    let counts = Counts(locked: locked)
    if ownCount == nil { try counts.clearWayForLockout(keepingOld: false) }
    try counts.save(ownCount ?? .clear, of: current)
    try store.activate(&current.enrolment)
  }

  private func renameIntoPlace(_ keys: KeysFile, movingOldAside: Bool) throws -> Folder {
    let aside = movingOldAside ? try data.moveAside(DataFile.keys.name) : nil
    do {
      let folder = try keys.stored.withBytes {
        try data.renameIntoPlace(DataFile.keys.name, with: $0)
      }
      if let aside { locked.warnOfMove(to: aside) }
      return folder
    } catch {
      if let aside {
        wallet.warnIfFails("moving \(aside) back") { try data.move(aside, to: DataFile.keys.name) }
      }
      throw error
    }
  }

  /// Has the backend create its part, and returns the share.
  private func enrol(_ enrolment: inout Enrolment, proof: Key, needsChip: Bool) throws -> Key {
    let settings = enrolment.settings.value
    let backend = locked.backend(for: settings, needsChip: needsChip)
    // No other address is ever shown a token.
    let here = try files.enrolments.all(ifUnreadable: { _ in }).filter(enrolment.sharesBackend)
    let predecessor = try enrolmentToVouch(among: here, in: backend)
    // Servers and TPMs have room for only so many, so what killed commands left goes first.
    for leftover in here where !leftover.isCommitted && leftover.id != predecessor?.id {
      wallet.warnIfFails("retiring an old enrolment") { try retirement.retire(leftover) }
    }
    let made = try backend.enrol(
      proof: proof, policy: settings.policy, predecessor: predecessor?.handle
    ) { try store.remember($0, in: &enrolment) }
    try store.remember(made.handle, in: &enrolment)
    if settings.backend.kind.abilities.needsReadBack { _ = try backend.count(made.handle) }
    return made.share
  }

  /// A server admits a new enrolment on the token of one that it knows. This picks that one.
  private func enrolmentToVouch(among candidates: [Enrolment], in backend: any Backend) throws
    -> Enrolment?
  {
    // After a crash, the one that `keys` names may be in use though it is still pending.
    let inUseID = files.keys().value?.enrolmentID
    let inUse =
      candidates.first { $0.id == inUseID && !$0.isRetiring }
      ?? candidates.first(where: \.isCommitted)
    let others = candidates.filter {
      $0.id != inUse?.id && $0.settings.value.backend.kind.abilities.spendsInvite
    }
    guard !others.isEmpty else { return inUse }
    // If the server has revoked the one in use, an abandoned try may stand for a later invite.
    return try ([inUse].compactMap { $0 } + others).first { try backend.knows($0.handle) }
  }

  /// Whether a new enrolment is the only one of this wallet's that its server knows. In doubt it is.
  private func holdsSpentInvite(_ enrolment: Enrolment) -> Bool {
    guard enrolment.settings.value.backend.kind.abilities.spendsInvite else { return false }
    let backend = locked.backend(for: enrolment.settings.value)
    do {
      let others = try files.enrolments.all().filter {
        $0.id != enrolment.id && enrolment.sharesBackend(with: $0)
      }
      return try backend.knows(enrolment.handle)
        && !others.contains { try backend.knows($0.handle) }
    } catch {
      return true
    }
  }
}

extension BackendReader {
  /// A handle is saved before it is enrolled, so a killed command may leave one that is unknown.
  fileprivate func knows(_ handle: SecretBytes) throws -> Bool {
    do {
      _ = try count(handle)
      return true
    } catch let error as BackendError where [.lost, .outOfSight].contains(error.kind) {
      return false
    }
  }
}
