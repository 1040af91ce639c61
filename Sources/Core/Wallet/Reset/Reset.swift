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
  /// Those of the new PIN.
  let keys: WalletKeys
  package fileprivate(set) var failuresBefore: PastFailures = .none
}

/// Sets a new PIN with the phrase, in any state.
package struct Reset: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// With `force` it goes on without the files that it cannot read.
  @discardableResult
  package func run(
    _ recovery: Recovery, to pin: Pin, settings: Settings, force: Bool = false,
    beforeCommit: () throws -> Void = {}
  ) throws -> ResetResult {
    let hashed = try HashedPin(pin, cost: settings.cost)
    return try wallet.withLockCreatingFolder { locked in
      let repair = Repair(locked: locked)
      // Look.
      var survey = try recovery.survey(in: locked)
      if let error = survey.readFailure, !force { throw WalletError.unreadable(error) }
      // Finish what a crash cut short, and look again.
      let hadStaged = files.hasStagedFiles
      if hadStaged { try Staging(locked: locked).install(for: recovery.seedSlot) }
      if repair.finishOwedWipe() || hadStaged { survey = try recovery.survey(in: locked) }
      let failures = repair.failuresIfKnown(walletKey: recovery.walletKey)

      // Plan.
      let plan = try ResetPlan(survey, recovery, files: files)
      if let error = plan.readFailure, !force { throw WalletError.unreadable(error) }
      // Not from a second read, whose failure would leave a PIN that opens no secret.
      let head = survey.secrets.value.map { Array($0.prefix(SecretsFile.headSize)) }
      var commit = Commit(
        pin: hashed, settings: settings,
        keys: recovery.keys.renewed(opening: head.flatMap(SecretsFile.keySeal)),
        seed: TaggedSlot(vouchingFor: recovery.seedSlot, walletKey: recovery.walletKey))
      commit.news.isPhraseShown = true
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
      try Committer(locked: locked).carryOut(commit) {
        try beforeCommit()
        try locked.data.create()
        if survey.current == nil || plan.keptCount == nil {
          try BackupNotes(locked: locked).forget()
        }
      }
      if survey.enrolments.contains(where: { $0.isCommitted && $0.seedSlot != recovery.seedSlot }),
        survey.current == nil
      {
        wallet.warn(.earlierKeysRevived)
      }
      Retirement(locked: locked).warnIfEnrolmentIsOutOfSight(survey)
      if settings.backend.kind.abilities.mayUseChip,
        survey.enrolments.contains(where: { $0.isCommitted && $0.isInChip }),
        (try? WalletSnapshot(reading: files))?.enrolment.isInChip != true
      {
        wallet.warn(.leftTheChip)
      }
      if commit.knownCertificateTag == nil {
        let stored = survey.settings(authenticUnder: recovery.walletKey)?.backend
        settings.backend.warningOfUncheckedCertificate(from: stored).map(wallet.warn)
      }
      let failuresBefore = repair.recordReset(after: failures)
      do {
        var result = try repair.repairSecrets(by: plan, keys: commit.keys)
        result.failuresBefore = failuresBefore
        return result
      } catch {
        throw WalletError.secretsNotRepaired(error)
      }
    }
  }
}

private struct Repair: LockedJob {
  let locked: LockedWallet

  func repairSecrets(by plan: ResetPlan, keys: WalletKeys) throws -> ResetResult {
    var unused = plan.unusedCopies
    if plan.movesSecretsAside, let aside = try data.moveAside(DataFile.secrets.name) {
      locked.warnOfMove(to: aside)
      unused.insert(aside, at: 0)
    }
    if let secrets = plan.replacementSecrets {
      try SecretsWriter(locked: locked).save(secrets, keys: keys)
    }
    if let source = plan.takesBack {
      // Left there, it could bring back a secret that the owner removes later.
      wallet.warnIfFails("removing the copy") { try data.remove(source) }
    }
    return ResetResult(
      keptCount: plan.keptCount, takenBackFrom: plan.takesBack.map(data.readOnly.path),
      unusedCopies: unused.map(data.readOnly.path), keys: keys)
  }

  /// Nil if the wallet is too damaged to tell.
  func failuresIfKnown(walletKey: Key) -> Int? {
    // Planted settings could name a backend that runs a command.
    guard let current = try? WalletSnapshot(reading: files),
      current.isAuthentic(underWalletKey: walletKey)
    else { return nil }
    let backend = wallet.backends.reader(for: current.settings.backend, state: state.readOnly)
    let counts = try? current.readCounts(in: wallet, from: backend)
    // A reset must work without its backend.
    return counts?.decision.failures ?? files.lockout(of: current.enrolment).value?.failures
  }

  func recordReset(after failures: Int?) -> PastFailures {
    var past = PastFailures(count: failures ?? 0, times: [])
    HistoryLog(locked: locked).update { history, now in
      past = history.closeFailures(counted: failures)
      history.add(Event(.reset, at: now))
    }
    return past
  }

  /// Completes a wipe that a crash cut short, and returns whether one was owed.
  func finishOwedWipe() -> Bool {
    var current: WalletSnapshot
    do {
      current = try locked.open()
      guard try Block(locked: locked).isWipeOwed(current) else { return false }
    } catch {
      // A reset must work on a damaged wallet and without its backend. In doubt, nothing is wiped.
      return false
    }
    Block(locked: locked).carryOut(&current, wiping: true)
    return true
  }
}
