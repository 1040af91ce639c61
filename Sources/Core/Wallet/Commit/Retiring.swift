import Backend
import Platform
import WalletFormats

extension LockedWallet {
  /// The backend's part goes first, since only the file says where that part is.
  func retire(_ enrolment: Enrolment) throws {
    try backend(for: enrolment.settings.value).retire(enrolment.handle)
    try store.forget(enrolment)
  }

  /// Retires every enrolment that the one in use has made needless.
  func retireLeftovers(beside current: Enrolment) throws {
    let backend = current.settings.value.backend
    if backend.kind.abilities.spendsInvite, try holdsPredecessor(of: current) {
      // Whoever copied the old token may have enrolled others with it. This comes first, so that the
      // predecessor's file stays as a reminder if it fails.
      try self.backend(for: current.settings.value).retireSiblings(of: current.handle)
    }
    try retireEach { other in
      let theirs = other.settings.value.backend
      // An abandoned enrolment elsewhere may stand for a spent invite, which the next try will need.
      let holdsInvite =
        other.isPending && theirs.kind.abilities.spendsInvite
        && !theirs.isSamePlace(as: backend)
      return other.isSuperseded(by: current) && !holdsInvite
    }
    for duplicate in duplicateStates {
      try duplicate.retireEach { $0.isSuperseded(by: current) }
      if try duplicate.files.enrolments.fileNames().isEmpty {
        for name in WalletFiles.noteNames { try duplicate.state.remove(name) }
        try duplicate.removeStateFolder()
      }
    }
  }

  private func holdsPredecessor(of current: Enrolment) throws -> Bool {
    try files.enrolments.all(ifUnreadable: { _ in }).contains {
      !$0.isPending && $0.isSuperseded(by: current)
        && $0.settings.value.backend.isSamePlace(as: current.settings.value.backend)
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
