import Backend
import Coding
import Platform
import Sodium
import WalletFormats

/// Removes a wallet from both folders and from its backend.
package struct Destruction: WalletJob {
  package let wallet: Wallet
  private let force: Bool

  /// With `force`, a backend that does not answer is a warning and keeps its part.
  package init(of wallet: Wallet, force: Bool = false) {
    self.wallet = wallet
    self.force = force
  }

  package func run(_ unlocked: Unlocked) throws {
    try wallet.withLock { locked in
      let slot = try locked.open(after: unlocked).keys.seedSlot
      try Removal(locked: locked).run(slot, force: force)
    }
  }

  package func run(_ recovery: Recovery) throws {
    try wallet.withLockCreatingFolder { locked in
      let survey = try recovery.survey(in: locked)
      // After a rotation that was cut short, the old `secrets` would pass for another wallet's.
      if files.hasStagedFiles { try Staging(locked: locked).install(for: recovery.seedSlot) }
      try Removal(locked: locked).run(recovery.seedSlot, force: force)
      Retirement(locked: locked).warnIfEnrolmentIsOutOfSight(survey)
    }
  }

  /// How many secrets it would erase, the removed ones too. Nil if their file does not open.
  package func countSecrets(_ unlocked: Unlocked) -> Int? {
    files.secrets(under: unlocked.keys).value?.entries.count
  }

  package func countSecrets(_ recovery: Recovery) -> Int? {
    files.secrets(under: recovery.keys).value?.entries.count
  }

  /// Removes what a first `set-pin` or a `destroy` left when it was cut short.
  package func removeRemains() throws {
    guard Path.isFolder(location.state.path) || Path.isFolder(location.data.path) else { return }
    try wallet.withLockCreatingFolder { locked in
      if try !wallet.exists() { try Removal(locked: locked).run(nil, force: force) }
    }
  }
}

private struct Removal: LockedJob {
  let locked: LockedWallet

  /// `slot` tells this wallet's files from another's. Remains of a wallet have none.
  func run(_ slot: SeedSlot?, force: Bool) throws {
    try locked.asOneStep {
      for duplicate in locked.duplicateStates {
        try Removal(locked: duplicate).retireBackendParts(force: force)
        try Removal(locked: duplicate).removeStateFiles()
        try duplicate.removeStateFolder()
      }
      try retireBackendParts(force: force)
      // The last file to go holds a seed slot, so after a crash the phrase can finish the job.
      for name in try files.ownDataNames() where name != DataFile.keys.name {
        try removeDataFile(name, of: slot)
      }
      try removeStateFiles()
      try removeDataFile(DataFile.keys.name, of: slot)
      try locked.removeStateFolder()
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
        if enrolment.isCommitted {
          try Retirement(locked: locked).retireSiblings(ofLast: enrolment)
        }
        try locked.backend(for: enrolment.settings.value).retire(enrolment.handle)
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
    } else if StrayName.original(ofTempFile: name) == nil,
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
}
