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
    let lock = try lockCreatingFolder()
    if try !exists() { try destroy(lock: lock, force: force) }
  }

  private func destroy(lock: FileLock?, force: Bool) throws {
    // The one in use goes last, so that a failure before it leaves the wallet working.
    for enrolment in try enrolments().sorted(by: { !$0.isCommitted && $1.isCommitted }) {
      do {
        try backends(enrolment.settings.value.backend, lock).retire(enrolment.handle)
      } catch let error as BackendError where force {
        warn(.unfinished(step: "removing the backend's part", error))
      }
    }
    try removeFolders()
    withExtendedLifetime(lock) {}
  }

  /// Whichever file goes last holds a seed slot, so after a crash the phrase can finish the job.
  func removeFolders() throws {
    let last = [KeysFile.name, FileLock.fileName] + (try enrolmentNames())
    for folder in [data, state] {
      for name in try folder.names() where !last.contains(name) { try folder.remove(name) }
    }
    for name in try enrolmentNames() { try state.remove(name) }
    try data.remove(KeysFile.name)
    try state.remove(FileLock.fileName)
    for folder in [data, state, data.parent, state.parent] { folder.removeIfEmpty() }
  }
}
