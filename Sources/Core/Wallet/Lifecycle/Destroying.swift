import Backend
import Coding
import Platform
import Sodium
import WalletFormats

extension Wallet {
  /// With `force`, a backend that does not answer is a warning and keeps its part.
  package func destroy(_ unlocked: Unlocked, force: Bool = false) throws {
    try withLock { locked in
      try locked.destroy(try locked.open(after: unlocked).keys.seedSlot, force: force)
    }
  }

  package func destroy(_ recovery: Recovery, force: Bool = false) throws {
    try withLockCreatingFolder { locked in
      let survey = try locked.survey(after: recovery)
      // After a rotation that was cut short, the old `secrets` would pass for another wallet's.
      if files.hasStagedFiles { try locked.installStaged(for: recovery.seedSlot) }
      try locked.destroy(recovery.seedSlot, force: force)
      locked.warnIfEnrolmentIsOutOfSight(survey)
    }
  }

  /// How many secrets `destroy` would erase, the removed ones too. Nil if their file does not open.
  package func countSecrets(_ unlocked: Unlocked) -> Int? { countSecrets(unlocked.walletKey) }
  package func countSecrets(_ recovery: Recovery) -> Int? { countSecrets(recovery.walletKey) }

  private func countSecrets(_ walletKey: Key) -> Int? {
    files.storedSecrets().decoded { try SecretsFile(stored: $0[...], walletKey: walletKey) }
      .value?.entries.count
  }

  /// Removes what a first `set-pin` or a `destroy` left when it was cut short.
  package func removeRemains(force: Bool = false) throws {
    guard Path.isFolder(location.state.path) || Path.isFolder(location.data.path) else { return }
    try withLockCreatingFolder { locked in
      if try !exists() { try locked.destroy(nil, force: force) }
    }
  }
}

extension LockedWallet {
  /// `slot` tells this wallet's files from another's. Remains of a wallet have none.
  fileprivate func destroy(_ slot: SeedSlot?, force: Bool) throws {
    try settling {
      for duplicate in duplicateStates {
        try duplicate.retireBackendParts(force: force)
        try duplicate.removeStateFiles()
        try duplicate.removeStateFolder()
      }
      try retireBackendParts(force: force)
      // The last file to go holds a seed slot, so after a crash the phrase can finish the job.
      for name in try files.ownDataNames() where name != DataFile.keys.name {
        try removeDataFile(name, of: slot)
      }
      try removeStateFiles()
      try removeDataFile(DataFile.keys.name, of: slot)
      try removeStateFolder()
    }
    data.removeIfEmpty()
    for folder in [data.readOnly, state.readOnly] {
      wallet.warnIfFails("listing what is left") {
        let left = try folder.names()
        if !left.isEmpty { wallet.warn(.foreignFilesLeft(folder: folder.path, names: left)) }
      }
    }
  }

  private func retireBackendParts(force: Bool) throws {
    func skipOrThrow(_ error: any Error) throws {
      guard force else { throw error }
      wallet.warn(.unfinished(step: "removing the backend's part", error))
    }
    let all = try files.enrolments.all(ifUnreadable: skipOrThrow)
    // The one in use goes last, so that a failure before it leaves the wallet working.
    for enrolment in all.filter({ !$0.isCommitted }) + all.filter(\.isCommitted) {
      do {
        if enrolment.isCommitted { try retireSiblings(ofLast: enrolment) }
        try backend(for: enrolment.settings.value).retire(enrolment.handle)
      } catch let error as BackendError {
        let path = state.readOnly.path(of: enrolment.fileName)
        let subject =
          enrolment.isCommitted ? "" : "An earlier enrolment, \(path), cannot be removed. "
        try skipOrThrow(BackendError(error.kind, subject + error.message, hint: error.hint))
      }
    }
  }

  /// Whatever else stands in a file's place is kept, but must not go on looking like a wallet.
  private func removeDataFile(_ name: String, of slot: SeedSlot?) throws {
    let path = data.readOnly.path(of: name)
    if try Path.kind(of: path) == .link {
      if try !data.eraseContent(of: name, isOurs: slot?.mayOwn ?? WalletFiles.isPinctls) {
        wallet.warn(.notOurs(path: Path.followingLinks(path)))
      }
    } else if StrayName.original(ofDraft: name) == nil,
      data.readOnly.readStored(name).value.map(WalletFiles.isPinctls) == false
    {
      try data.moveAside(name)
      return
    }
    try data.remove(name)
  }

  private func removeStateFiles() throws {
    for name in try files.ownStateNames() {
      // Only `force` gets here past a counter that is out of sight, and it has warned of that.
      if name.hasSuffix(FileBackend.suffix), case .unreadable = state.readOnly.read(name) {
        try state.remove(name)
      } else {
        try state.eraseWithLink(name)
      }
    }
  }

  /// Removes the lock, and then the folder if nothing else is in it.
  func removeStateFolder() throws {
    try state.remove(FileLock.fileName)
    state.removeIfEmpty()
  }
}
