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
      guard try !exists() else { return }
      try locked.retireBackendParts(force: force)
      try locked.removeOwnFiles()
    }
  }
}

extension LockedWallet {
  fileprivate func destroy(force: Bool) throws {
    try retireBackendParts(force: force)
    let last = [KeysFile.name, FileLock.fileName] + (try files.enrolments.fileNames())
    for folder in [data, state] {
      for name in try folder.readOnly.names() where !last.contains(name) { try folder.remove(name) }
    }
    try removeOwnFiles()
  }

  fileprivate func retireBackendParts(force: Bool) throws {
    let all = try files.enrolments.all()
    // The one in use goes last, so that a failure before it leaves the wallet working.
    for enrolment in all.filter({ !$0.isCommitted }) + all.filter(\.isCommitted) {
      do {
        try backend(for: enrolment.settings.value).retire(enrolment.handle)
      } catch let error as BackendError where force {
        wallet.warn(.unfinished(step: "removing the backend's part", error))
      }
    }
  }

  /// Spares whatever else is in the data folder, such as a backup restored one level too deep.
  /// The last file to go holds a seed slot, so after a crash the phrase can finish the job.
  func removeOwnFiles() throws {
    try data.remove(SecretsFile.name)
    for name in try state.readOnly.names() where name != FileLock.fileName {
      try state.remove(name)
    }
    try data.remove(KeysFile.name)
    try state.remove(FileLock.fileName)
    let folders = [data.readOnly, state.readOnly]
    for folder in folders + folders.map(\.parent) { folder.removeIfEmpty() }
  }
}
