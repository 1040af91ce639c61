import Coding
import Pin
import Platform
import Sodium

/// What a reset will do to the files. Making a plan changes nothing.
private struct ResetPlan {
  /// Nil if the secrets are gone.
  let keptSecrets: SecretsFile?
  /// What `secrets` must become, unless it can stay as it is.
  let replacementSecrets: SecretsFile?
  /// A `keys` that is damaged or another wallet's is kept, in case someone can still use it.
  let movesKeysAside: Bool

  init(_ survey: RecoverySurvey, _ recovery: Recovery) throws {
    keptSecrets = try ResetPlan.open(survey.secrets, with: recovery)
    movesKeysAside = survey.keys.value?.seedSlot != recovery.seedSlot
    guard keptSecrets?.seedSlot != recovery.seedSlot else {
      replacementSecrets = nil
      return
    }
    var secrets = SecretsFile(seedSlot: recovery.seedSlot, walletKey: recovery.walletKey)
    if let keptSecrets { try secrets.add(contentsOf: keptSecrets) }
    replacementSecrets = secrets
  }

  /// They may be from an earlier wallet with the same phrase, which their own slot opens.
  private static func open(_ file: ReadResult<SecretBytes>, with recovery: Recovery) throws
    -> SecretsFile?
  {
    guard let slot = file.decoded(SeedSlot.init(salvagedFrom:)).value,
      let key = slot == recovery.seedSlot
        ? recovery.walletKey : try slot.open(with: recovery.phrase)
    else { return nil }
    return file.decoded { try SecretsFile(stored: $0, walletKey: key) }.value
  }
}

extension Wallet {
  /// Sets a new PIN and returns how many secrets were kept, or nil if they are gone.
  package func reset(
    _ recovery: Recovery, to pin: Pin, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws -> Int? {
    let commit = Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings,
      walletKey: recovery.walletKey, seedSlot: recovery.seedSlot)
    return try withLockCreatingFolder { locked in
      var survey = try locked.survey(after: recovery)
      if locked.finishOwedWipe() { survey = try locked.survey(after: recovery) }
      let plan = try ResetPlan(survey, recovery)

      for name in survey.unreadableEnrolmentNames { try moveAside(name, in: locked.state) }
      try locked.carryOut(commit) {
        try location.data.create()
        try beforeCommit()
        if plan.keptSecrets == nil { try moveAside(SecretsFile.name, in: locked.data) }
        if let secrets = plan.replacementSecrets { try locked.save(secrets) }
        if plan.movesKeysAside { try moveAside(KeysFile.name, in: locked.data) }
      }
      return plan.keptSecrets?.names.count
    }
  }

  private func moveAside(_ name: String, in folder: LockedFolder) throws {
    if let path = try folder.moveAside(name) { warn(.movedAside(path: path)) }
  }
}

extension LockedWallet {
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
    wallet.warnIfFails("blocking") { try block(&current, wiping: true) }
    return true
  }
}
