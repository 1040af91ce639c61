import Backend
import Platform

extension Wallet {
  /// Retires the enrolments that earlier commands had to leave. If they left none, this costs one
  /// look at the folder.
  package func retireLeftovers(after unlocked: Unlocked) {
    warnIfFails("tidying up") {
      guard try files.enrolments.fileNames().count > 1 else { return }
      try withLock { locked in
        _ = try locked.open(after: unlocked)
        try locked.retireEach { enrolment in
          // An abandoned enrolment may stand for a spent invite, which the next try will need.
          let holdsInvite = enrolment.settings.value.backend.kind.abilities.spendsInvite
          return enrolment.isRetiring || (enrolment.isPending && !holdsInvite)
        }
      }
    }
  }
}

extension LockedWallet {
  /// The backend's part goes first, since only the file says where that part is.
  func retire(_ enrolment: Enrolment) throws {
    try backend(for: enrolment.settings.value).retire(enrolment.handle)
    try store.forget(enrolment)
  }

  /// One that cannot be retired now is a warning, and stays for the next time.
  func retireEach(where isDue: (Enrolment) -> Bool) throws {
    for enrolment in try files.enrolments.all() where isDue(enrolment) {
      do {
        try retire(enrolment)
      } catch {
        wallet.warn(.notRetired(path: state.readOnly.path(of: enrolment.fileName), error))
      }
    }
  }
}
