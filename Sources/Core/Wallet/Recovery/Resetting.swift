import Pin
import Platform
import Sodium
import WalletFormats

/// What a reset did with the secrets.
package struct ResetResult {
  /// Nil if they are gone.
  package let keptCount: Int?
  /// The moved-aside file that they were taken back from, if they were.
  package let takenBackFrom: String?
  /// Files that may hold secrets, and could not be read or were not needed.
  package let unusedCopies: [String]
  package fileprivate(set) var failuresBefore: PastFailures = .none
}

extension Wallet {
  /// Sets a new PIN, in any state. With `force` it goes on without the files that it cannot read.
  @discardableResult
  package func reset(
    _ recovery: Recovery, to pin: Pin, settings: Settings, force: Bool = false,
    beforeCommit: () throws -> Void = {}
  ) throws -> ResetResult {
    var commit = Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings,
      walletKey: recovery.walletKey,
      seed: TaggedSlot(vouchingFor: recovery.seedSlot, walletKey: recovery.walletKey))
    return try withLockCreatingFolder { locked in
      // Look.
      var survey = try locked.survey(after: recovery)
      if let error = survey.readFailure, !force { throw WalletError.unreadable(error) }
      // Finish what a crash cut short, and look again.
      let hadStaged = files.hasStagedFiles
      if hadStaged { try locked.installStaged(for: recovery.seedSlot) }
      if locked.finishOwedWipe() || hadStaged { survey = try locked.survey(after: recovery) }
      let failures = locked.failuresIfKnown(walletKey: recovery.walletKey)

      // Plan.
      let plan = try ResetPlan(survey, recovery, files: files)
      if let error = plan.readFailure, !force { throw WalletError.unreadable(error) }
      commit.movesKeysAside = plan.movesKeysAside
      if !plan.movesKeysAside, let old = survey.keys.value {
        commit.predecessorID = old.enrolmentID
        let isSameFile =
          old.settings.value.backend.certificatePath == settings.backend.certificatePath
        if isSameFile, !old.certificateTag.isEmpty {
          commit.knownCertificateTag = old.certificateTag
        }
      }

      // Act. `secrets` is put right after the commit, so that a failure before it changes nothing.
      try locked.carryOut(commit) {
        try beforeCommit()
        try locked.data.create()
        if survey.current == nil || plan.keptCount == nil { try locked.forgetBackups() }
      }
      if survey.enrolments.contains(where: { $0.isCommitted && $0.seedSlot != recovery.seedSlot }),
        survey.current == nil
      {
        warn(.earlierKeysRevived)
      }
      locked.warnIfEnrolmentIsOutOfSight(survey)
      if commit.knownCertificateTag == nil {
        warnOfUncheckedCertificate(
          in: settings, from: survey.settings(authenticUnder: recovery.walletKey))
      }
      locked.notePhraseChecked(for: recovery.seedSlot)
      let failuresBefore = locked.recordReset(after: failures)
      do {
        var result = try locked.repairSecrets(by: plan)
        result.failuresBefore = failuresBefore
        locked.renewRulebookAfterCommit(walletKey: recovery.walletKey)
        return result
      } catch {
        throw WalletError.secretsNotRepaired(error)
      }
    }
  }
}

extension LockedWallet {
  fileprivate func repairSecrets(by plan: ResetPlan) throws -> ResetResult {
    var unused = plan.unusedCopies
    if plan.movesSecretsAside, let aside = try data.moveAside(DataFile.secrets.name) {
      warnOfMove(to: aside)
      unused.insert(aside, at: 0)
    }
    if let secrets = plan.replacementSecrets { try save(secrets) }
    if let source = plan.takesBack {
      // Left there, it could bring back a secret that the owner removes later.
      wallet.warnIfFails("removing the copy") { try data.remove(source) }
    }
    return ResetResult(
      keptCount: plan.keptCount, takenBackFrom: plan.takesBack.map(data.readOnly.path),
      unusedCopies: unused.map(data.readOnly.path))
  }

  /// Nil if the wallet is too damaged to tell.
  fileprivate func failuresIfKnown(walletKey: Key) -> Int? {
    // Planted settings could name a backend that runs a command.
    guard let current = try? WalletSnapshot(reading: files),
      current.isAuthentic(underWalletKey: walletKey)
    else { return nil }
    let backend = wallet.backends.reader(for: current.settings.backend, state: state.readOnly)
    let counts = try? current.readCounts(in: wallet, from: backend)
    // A reset must work without its backend.
    return counts?.decision.failures ?? files.lockout(of: current.enrolment).value?.failures
  }

  fileprivate func recordReset(after failures: Int?) -> PastFailures {
    var past = PastFailures(count: failures ?? 0, times: [])
    updateHistory { history, now in
      past = history.closeFailures(counted: failures)
      history.add(Event(.reset, at: now))
    }
    return past
  }

  /// Completes a wipe that a crash cut short, and returns whether one was owed.
  fileprivate func finishOwedWipe() -> Bool {
    var current: WalletSnapshot
    do {
      current = try open()
      guard try isWipeOwed(current) else { return false }
    } catch {
      // A reset must work on a damaged wallet and without its backend. In doubt, nothing is wiped.
      return false
    }
    block(&current, wiping: true)
    return true
  }
}
