import Sodium

/// How backends differ. Code above them asks for an ability, and never which backend it is.
package struct BackendAbilities: Sendable {
  /// Whether an attempt raises its count to pinctl's, if that is higher.
  package var adoptsHigherCount: Bool = true
  /// Whether a wallet's first enrolment uses up an invite, so that even an abandoned one is worth
  /// keeping: its token can vouch for the next try.
  package var spendsInvite: Bool = false
  /// Whether it may take a new item from one client and then withhold it from the next.
  package var needsReadBack: Bool = false
  /// Whether its share lies in the user's home, where any copy or backup takes it along.
  package var canBeCopied: Bool = false
  /// Whether a copy of pinctl's two folders is enough to guess without a count.
  package var liesInOwnFolders: Bool = false
  /// Whether it is a chip, which has an address and may have an owner password.
  package var takesOwnerPassword: Bool = false
  /// Whether it keeps a share in a chip where it can, and does without one otherwise.
  package var mayUseChip: Bool = false
  /// Whether it can ask the fingerprint reader itself, and hold a share for a match.
  package var holdsFingerShare: Bool = false
  /// Whether it is a program of its own, with its own clock.
  package var runsApart: Bool = true
  /// How long it may take over a request that costs nothing to give up on.
  package var timeoutSeconds: Int = 0

  /// How long pinctl waits for an attempt or an enrolment, with any backend. Both wait for a disk,
  /// and the owner pays if a slow one is taken for a dead one.
  package static let writeTimeoutSeconds: Int = 60
}

extension BackendKind {
  /// Whether an enrolment is of a kind that does not keep this backend's claim, and must be replaced.
  /// A TPM's handle starts with its version.
  package func isUnsafe(handle: SecretBytes) -> Bool { self == .tpm && handle.first == 1 }

  /// Whether a TPM holds the enrolment's share. The system service's handle ends in a byte for that.
  package func isInChip(handle: SecretBytes) -> Bool {
    self == .tpm || (self == .system && handle.last == 2)
  }

  package var abilities: BackendAbilities {
    switch self {
    case .file: BackendAbilities(canBeCopied: true, liesInOwnFolders: true, runsApart: false)
    // A keyring reads at once or never.
    case .keyring: BackendAbilities(needsReadBack: true, canBeCopied: true, timeoutSeconds: 5)
    // Nobody can write a TPM's count, and real chips are slow at making keys.
    case .tpm:
      BackendAbilities(adoptsHigherCount: false, takesOwnerPassword: true, timeoutSeconds: 15)
    case .server: BackendAbilities(spendsInvite: true, timeoutSeconds: 10)
    // It must outwait its own TPM.
    case .system: BackendAbilities(mayUseChip: true, holdsFingerShare: true, timeoutSeconds: 20)
    }
  }
}
