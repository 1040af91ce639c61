import Backend
import Coding
import Lockout
import Platform
import Sodium
import WalletFormats

/// Keeps pinctl's own count, in `lockout`, in step with the backend's.
struct Counts: LockedJob {
  let locked: LockedWallet

  /// Brings the two counts together, and saves pinctl's own if it had to be rebuilt.
  func reconcile(
    of current: WalletSnapshot, with backend: (any Backend)? = nil, meanwhile: () -> Void = {}
  ) throws -> LockoutRules.Decision {
    let (stored, decision) = try current.readCounts(
      in: wallet, from: backend ?? locked.backend(for: current.settings), meanwhile: meanwhile)
    if let ownCount = decision.ownCount, ownCount != stored {
      if stored == nil { try clearWayForLockout(keepingOld: true) }
      try save(ownCount, of: current)
    }
    return decision
  }

  /// Clears the way for a `lockout` that is written from scratch. A link to a `lockout` always
  /// stays, and a link to anything else is never written through.
  func clearWayForLockout(keepingOld: Bool) throws {
    switch try Path.kind(of: data.readOnly.path(of: DataFile.lockout.name)) {
    case nil: break
    case .file: if keepingOld { try data.moveAside(DataFile.lockout.name) }
    case .other: try data.moveAside(DataFile.lockout.name)
    case .link:
      let target = data.readOnly.read(DataFile.lockout.name)
      if target.isMissing || target.value.map(LockoutFile.format.startsAsThisFormat) == true {
        break
      }
      if let aside = try data.moveAside(DataFile.lockout.name) { locked.warnOfMove(to: aside) }
    }
  }

  func save(_ ownCount: OwnCount, of current: WalletSnapshot) throws {
    try data.replace(DataFile.lockout.name, with: current.enrolment.lockoutFile.encode(ownCount))
  }
}
