import Coding
import Platform
import Sodium
import WalletFormats

/// What a reset will do to the files. Making a plan changes nothing.
struct ResetPlan {
  /// A `keys` that is damaged or another wallet's is kept, in case someone can still use it.
  let movesKeysAside: Bool
  /// The same for a `secrets` that the phrase does not open.
  let movesSecretsAside: Bool
  /// What `secrets` must become, unless it can stay as it is.
  private(set) var replacementSecrets: SecretsFile?
  /// Nil if the secrets are gone.
  private(set) var keptCount: Int?
  /// The moved-aside file that the secrets come from, if `secrets` itself has none.
  private(set) var takesBack: String?
  private(set) var unusedCopies: [String] = []
  /// A moved-aside file that could not be read, when there is nothing else to keep.
  private(set) var readFailure: SystemError?

  init(_ survey: RecoverySurvey, _ recovery: Recovery, files: WalletFiles) throws {
    var kept = try ResetPlan.open(survey.secrets, with: recovery)
    movesKeysAside = !survey.keys.isMissing && survey.keys.value.map(recovery.isFor) != true
    movesSecretsAside = !survey.secrets.isMissing && kept == nil

    var copyFailure: SystemError?
    for name in survey.movedAsideSecrets {
      let stored = files.storedSecrets(named: name)
      if case .unreadable(let error) = stored {
        copyFailure = error
        unusedCopies.append(name)
      }
      guard let copy = try ResetPlan.open(stored, with: recovery), !copy.entries.isEmpty else {
        continue
      }
      if kept?.entries.isEmpty == false {
        unusedCopies.append(name)
      } else {
        (kept, takesBack) = (copy, name)
      }
    }
    if kept == nil { readFailure = copyFailure }
    keptCount = kept?.names.count

    if takesBack != nil || kept?.seedSlot != recovery.seedSlot {
      replacementSecrets = kept ?? SecretsFile(seedSlot: recovery.seedSlot)
      replacementSecrets?.seedSlot = recovery.seedSlot
    }
  }

  private static func open(_ file: ReadResult<SecretBytes>, with recovery: Recovery) throws
    -> SecretsFile?
  {
    let open = { (keys: WalletKeys) in
      file.decoded { try SecretsFile(stored: $0[...], keys: keys) }.value
    }
    if let secrets = open(recovery.keys) { return secrets }
    // They may be from an earlier wallet with the same phrase, which their own slot opens.
    guard let slot = file.decoded(SeedSlot.init(salvagedFrom:)).value, slot != recovery.seedSlot
    else { return nil }
    return try slot.open(with: recovery.phrase).flatMap(open)
  }
}
