import Backend
import Platform

extension Wallet {
  /// With `force`, a backend that does not answer is a warning and keeps its part.
  package func destroy(_ unlocked: Unlocked, force: Bool = false) throws {
    try withLock { locked in
      _ = try locked.open(after: unlocked)
      try locked.destroy(force: force)
    }
  }

  package func destroy(_ recovery: Recovery, force: Bool = false) throws {
    try withLockCreatingFolder { locked in
      _ = try locked.survey(after: recovery)
      try locked.destroy(force: force)
    }
  }

  /// Removes what a first `set-pin` or a `destroy` left when it was cut short.
  package func removeRemains(force: Bool = false) throws {
    guard Path.isFolder(location.state.path) || Path.isFolder(location.data.path) else { return }
    try withLockCreatingFolder { locked in
      if try !exists() { try locked.destroy(force: force) }
    }
  }
}

extension LockedWallet {
  fileprivate func destroy(force: Bool) throws {
    try settling {
      for former in formerStates {
        try former.retireBackendParts(force: force)
        try former.removeStateFiles()
        try former.removeStateFolder()
      }
      try retireBackendParts(force: force)
      // The last file to go holds a seed slot, so after a crash the phrase can finish the job.
      for name in try files.ownDataNames() where name != KeysFile.name {
        try data.eraseWithLink(name)
      }
      try removeStateFiles()
      try data.eraseWithLink(KeysFile.name)
      try removeStateFolder()
    }
    data.readOnly.removeIfEmpty()
    data.readOnly.parent.removeIfEmpty()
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
        try backend(for: enrolment.settings.value).retire(enrolment.handle)
      } catch let error as BackendError {
        try skipOrThrow(error)
      }
    }
  }

  private func removeStateFiles() throws {
    for name in try files.ownStateNames() { try state.eraseWithLink(name) }
  }

  /// Removes the lock, and then the folder if nothing else is in it.
  func removeStateFolder() throws {
    try state.remove(FileLock.fileName)
    state.readOnly.removeIfEmpty()
    state.readOnly.parent.removeIfEmpty()
  }
}
