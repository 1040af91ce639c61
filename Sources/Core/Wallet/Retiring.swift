import Backend
import Platform

extension Wallet {
  /// Finishes what earlier commands had to leave. If they left nothing, it does not take the lock.
  package func tidy(after unlocked: Unlocked) {
    warnIfFails("tidying up") {
      let hasLeftovers =
        try files.enrolments.fileNames().count > 1 || !location.formerStates.isEmpty
      guard hasLeftovers || PathHint.isDue(at: location) else { return }
      try withLock { locked in
        try locked.retireLeftovers(beside: try locked.open(after: unlocked).enrolment)
        try PathHint.saveIfDue(in: locked)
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

  /// Retires every enrolment that the one in use has made needless.
  func retireLeftovers(beside current: Enrolment) throws {
    try retireEach { other in
      let theirs = other.settings.value.backend
      // An abandoned enrolment elsewhere may stand for a spent invite, which the next try will need.
      let holdsInvite =
        other.isPending && theirs.kind.abilities.spendsInvite
        && !theirs.isSamePlace(as: current.settings.value.backend)
      return other.isSuperseded(by: current) && !holdsInvite
    }
    for former in formerStates {
      try former.retireEach { $0.isSuperseded(by: current) }
      if try former.files.enrolments.fileNames().isEmpty {
        try former.state.remove(PathHint.fileName)
        try former.removeStateFolder()
      }
    }
  }

  /// One that cannot be read or retired now is a warning, and stays for the next time.
  func retireEach(where isDue: (Enrolment) -> Bool) throws {
    let readable = try files.enrolments.all { wallet.warn(.notRetired(path: $0.path, $0)) }
    for enrolment in readable where isDue(enrolment) {
      do {
        try retire(enrolment)
      } catch {
        wallet.warn(.notRetired(path: state.readOnly.path(of: enrolment.fileName), error))
      }
    }
  }
}
