import Backend
import Platform
import WalletFormats

/// Removes enrolments that are no longer in use, from their backends and from the state folder.
struct Retirement: LockedJob {
  let locked: LockedWallet

  /// The backend's part goes first, since only the file says where that part is.
  func retire(_ enrolment: Enrolment) throws {
    try locked.backend(for: enrolment.settings.value).retire(enrolment.handle)
    try store.forget(enrolment)
  }

  /// For an enrolment that is the wallet's last on its server. Whoever copied its token may have
  /// enrolled others with it, and only that token can end them.
  func retireSiblings(ofLast enrolment: Enrolment) throws {
    guard enrolment.settings.value.backend.kind.abilities.spendsInvite else { return }
    do {
      try locked.backend(for: enrolment.settings.value).retireSiblings(of: enrolment.handle)
    } catch let error as BackendError where error.kind == .lost {
      // Its token is gone, and can end nothing more.
    }
  }

  /// Retires every enrolment that the one in use has made needless.
  func retireLeftovers(beside current: Enrolment) throws {
    let spendsInvite = { (enrolment: Enrolment) in
      enrolment.settings.value.backend.kind.abilities.spendsInvite
    }
    // An abandoned enrolment elsewhere may stand for a spent invite, which the next try will need.
    let due = try readableEnrolments().filter {
      $0.isSuperseded(by: current)
        && (current.sharesBackend(with: $0) || !$0.isPending || !spendsInvite($0))
    }
    let released = due.filter { other in
      warnIfNotRetired(other) {
        // One server can have two addresses, and the enrolment in use may be among the siblings.
        if !spendsInvite(current) { try retireSiblings(ofLast: other) }
        try locked.backend(for: other.settings.value).retire(other.handle)
      }
    }
    if spendsInvite(current),
      due.contains(where: { !$0.isPending && current.sharesBackend(with: $0) })
    {
      // Whoever copied the old token may have enrolled others with it. If this fails, the
      // predecessor's file stays as a reminder.
      try locked.backend(for: current.settings.value).retireSiblings(of: current.handle)
    }
    for other in released { warnIfNotRetired(other) { try store.forget(other) } }

    for duplicate in locked.duplicateStates {
      try Retirement(locked: duplicate).retireEach { $0.isSuperseded(by: current) }
      if try duplicate.files.enrolments.fileNames().isEmpty {
        for name in WalletFiles.noteNames { try duplicate.state.remove(name) }
        try duplicate.removeStateFolder()
      }
    }
  }

  /// `keys` shows that there was an enrolment, and only its file says where the backend has it.
  func warnIfEnrolmentIsOutOfSight(_ survey: RecoverySurvey) {
    guard survey.keys.value != nil, survey.enrolments.isEmpty else { return }
    wallet.warn(.enrolmentOutOfSight)
  }

  func retireEach(where isDue: (Enrolment) -> Bool) throws {
    for enrolment in try readableEnrolments() where isDue(enrolment) {
      warnIfNotRetired(enrolment) { try retire(enrolment) }
    }
  }

  private func readableEnrolments() throws -> [Enrolment] {
    try files.enrolments.all { wallet.warn(.notRetired(path: $0.path, $0)) }
  }

  /// One that cannot be retired now is a warning, and stays for the next time. Returns whether the step worked.
  @discardableResult
  private func warnIfNotRetired(_ enrolment: Enrolment, _ step: () throws -> Void) -> Bool {
    do {
      try step()
      return true
    } catch {
      wallet.warn(.notRetired(path: state.readOnly.path(of: enrolment.fileName), error))
      return false
    }
  }
}
