import Backend
import CTss2
import Glibc
import Lockout
import Platform
import Sodium

/// The TPM checks the proof and keeps the limit. Its clock cannot be trusted, so it keeps no waits.
struct TPMBackend: Backend {
  let tcti: String
  let ownerPassword: SecretBytes

  func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    try connected(retrying: false) { tpm in
      let parent = try Parent(choosingIn: tpm)
      let maker = try IndexMaker(in: tpm, parent: parent)
      try remember(maker.handle.stored)
      // A current predecessor with the same parent shows that this very chip has passed the test.
      let earlier = try predecessor.map(TPMHandle.init(stored:))
      if earlier?.isVersion1 != false || earlier?.parentName != maker.handle.parentName {
        try maker.testChip()
      }
      let index = try maker.finish(proof: proof, limit: policy.limit)

      let auth = try tpm.session(TPM2_SE_HMAC, salt: parent.object)
      try tpm.setAuth(index.object, SecretBytes(copying: proof))
      let needsProof = try tpm.trial { try tpm.policySecret($0, of: index.object, auth: auth) }
      let share = Key.random()
      var handle = maker.handle
      handle.sealed = try tpm.seal(share, under: parent, policy: needsProof)
      return (handle.stored, share)
    }
  }

  func attempt(_ stored: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    let handle = try TPMHandle(stored: stored)
    return try connected { tpm in
      let index = try index(handle, in: tpm)
      let (parent, sealed) = try loadShare(handle, in: tpm)
      let policy = try tpm.session(
        TPM2_SE_POLICY, salt: parent.object, encrypting: TPMA_SESSION_ENCRYPT)
      switch try index.offer(proof, to: policy, salt: parent.object) {
      case .right: return .right(share: try tpm.unseal(sealed, policy: policy))
      case .wrong: return .wrong
      case .refused: return .refused(BackendCount(failures: failures, stage: .exhausted, wait: 0))
      }
    }
  }

  func count(_ stored: SecretBytes) throws -> BackendCount {
    let handle = try TPMHandle(stored: stored)
    guard let (failures, limit) = try connected({ try index(handle, in: $0).readCount() }) else {
      throw Failures.countUnreadable
    }
    return BackendCount(failures: failures, stage: failures < limit ? .open : .exhausted, wait: 0)
  }

  /// At its limit the index refuses for good. Before that, only removing it ends the share. An index
  /// of version 1 goes in any case, since it lets PINs be tested even at its limit.
  func block(_ stored: SecretBytes) throws {
    let handle = try TPMHandle(stored: stored)
    try connected { tpm in
      guard let index = try indexUnlessGone(handle, in: tpm) else { return }
      if handle.isVersion1 { return try index.remove() }
      // Without the owner password it cannot be removed either, and still holds its own limit.
      guard let count = try index.readCount() else { throw Failures.countUnreadable }
      if count.failures < count.limit { try index.remove() }
    }
  }

  func retire(_ stored: SecretBytes) throws {
    let handle = try TPMHandle(stored: stored)
    try connected { try indexUnlessGone(handle, in: $0)?.remove() }
  }

  private func index(_ handle: TPMHandle, in tpm: TPM) throws -> PinIndex {
    if let index = try PinIndex.find(handle, in: tpm), index.isWritten { return index }
    // Loading the share throws if the TPM was cleared or is another one.
    _ = try loadShare(handle, in: tpm)
    throw Failures.indexRemoved
  }

  /// Nil only if this is the TPM that had the index.
  private func indexUnlessGone(_ handle: TPMHandle, in tpm: TPM) throws -> PinIndex? {
    if let index = try PinIndex.find(handle, in: tpm) { return index }
    _ = try parent(of: handle, in: tpm)
    return nil
  }

  /// It tells the TPM that a wallet was enrolled on from any other.
  private func parent(of handle: TPMHandle, in tpm: TPM) throws -> Parent {
    let parent: Parent
    do {
      parent = try Parent(in: tpm, isOwners: handle.parentIsOwners)
    } catch let error as TPMError where error.cause == RC_BAD_AUTH && !handle.parentIsOwners {
      throw Failures.endorsementPassword
    } catch let error as TPMError where error.cause == RC_HIERARCHY {
      throw Failures.switchedOff(isStorage: handle.parentIsOwners)
    }
    guard try tpm.name(of: parent.object) == handle.parentName else {
      throw handle.parentIsOwners ? Failures.clearedOrAnother : Failures.another
    }
    return parent
  }

  private func loadShare(_ handle: TPMHandle, in tpm: TPM) throws -> (Parent, sealed: ESYS_TR) {
    let parent = try parent(of: handle, in: tpm)
    do {
      return (parent, try tpm.loadSealed(handle.sealed, under: parent))
    } catch let error as TPMError where error.cause == RC_INTEGRITY {
      throw Failures.cleared
    }
  }

  /// Without a resource manager, others may hold the TPM's three slots for a moment. That shows
  /// before any proof is sent, so trying again cannot count a guess twice.
  private func connected<Result>(retrying: Bool = true, _ body: (TPM) throws -> Result) throws
    -> Result
  {
    guard ownerPassword.count <= 64 else { throw Failures.ownerPassword }
    let deadline = SystemClock().uptime + 10 * Instant.second
    while true {
      do {
        return try body(try TPM(tcti: tcti, ownerPassword: ownerPassword))
      } catch let error as TPMError {
        guard retrying, error.isOutOfSlots, SystemClock().uptime < deadline else {
          throw Failures.describe(error, tcti: tcti)
        }
        SystemClock.sleep(nanoseconds: Random.number(below: Instant.second / 2))
      }
    }
  }
}
