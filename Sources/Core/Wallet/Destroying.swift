import Backend
import Platform

extension Wallet {
  /// With `force`, a backend that does not answer is a warning and keeps its part.
  package func destroy(_ unlocked: Unlocked, force: Bool = false) throws {
    try destroy(lock: try openLocked(after: unlocked).lock, force: force)
  }

  package func destroy(_ recovery: Recovery, force: Bool = false) throws {
    try destroy(lock: try lock(after: recovery), force: force)
  }

  /// Removes what a first `set-pin` or a `destroy` left when it was cut short.
  package func removeRemains(force: Bool = false) throws {
    guard Path.isFolder(state.path) || Path.isFolder(data.path) else { return }
    try withExtendedLifetime(try lockCreatingFolder()) { lock in
      guard try !exists() else { return }
      try retireAll(lock: lock, force: force)
      try removeOwnFiles()
    }
  }

  private func destroy(lock: FileLock?, force: Bool) throws {
    try retireAll(lock: lock, force: force)
    let last = [KeysFile.name, FileLock.fileName] + (try enrolmentNames())
    for folder in [data, state] {
      for name in try folder.names() where !last.contains(name) { try folder.remove(name) }
    }
    try withExtendedLifetime(lock, removeOwnFiles)
  }

  private func retireAll(lock: FileLock?, force: Bool) throws {
    // The one in use goes last, so that a failure before it leaves the wallet working.
    for enrolment in try enrolments().sorted(by: { !$0.isCommitted && $1.isCommitted }) {
      do {
        try backends(enrolment.settings.value.backend, lock).retire(enrolment.handle)
      } catch let error as BackendError where force {
        warn(.unfinished(step: "removing the backend's part", error))
      }
    }
  }

  /// Spares whatever else is in the folders, such as a backup restored one level too deep.
  /// The last file to go holds a seed slot, so after a crash the phrase can finish the job.
  func removeOwnFiles() throws {
    try data.remove(SecretsFile.name)
    for name in try state.names() where name != FileLock.fileName { try state.remove(name) }
    try data.remove(KeysFile.name)
    try state.remove(FileLock.fileName)
    for folder in [data, state, data.parent, state.parent] { folder.removeIfEmpty() }
  }
}
