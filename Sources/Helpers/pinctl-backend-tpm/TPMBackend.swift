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
      var (index, handle) = try PinIndex.create(
        in: tpm, proof: proof, limit: policy.limit, parent: parent
      ) {
        try remember($0.stored)
      }
      let auth = try tpm.session(TPM2_SE_HMAC, salt: parent.object)
      try tpm.setAuth(index, SecretBytes(copying: proof))
      let needsProof = try tpm.trial { try tpm.policySecret($0, of: index, auth: auth) }
      let share = Key.random()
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
      let auth = try tpm.session(TPM2_SE_HMAC, salt: parent.object)
      try tpm.setAuth(index.object, SecretBytes(copying: proof))
      do {
        try tpm.policySecret(policy, of: index.object, auth: auth)
      } catch let error as TPMError where error.cause == RC_BAD_AUTH {
        return .wrong
      } catch let error as TPMError where error.cause == RC_AUTH_UNAVAILABLE {
        return .refused(try tally(index, handle))
      }
      return .right(share: try tpm.unseal(sealed, policy: policy))
    }
  }

  func count(_ stored: SecretBytes) throws -> Tally {
    let handle = try TPMHandle(stored: stored)
    return try connected { try tally(try index(handle, in: $0), handle) }
  }

  /// At its limit the index refuses for good. Before that, only removing it ends the share.
  func block(_ stored: SecretBytes) throws {
    if try count(stored).stage == .open { try retire(stored) }
  }

  func retire(_ stored: SecretBytes) throws {
    let handle = try TPMHandle(stored: stored)
    try connected { try PinIndex(handle, in: $0)?.remove() }
  }

  private func tally(_ index: PinIndex, _ handle: TPMHandle) throws -> Tally {
    let (failures, limit) = try index.read(handle)
    return Tally(failures: failures, stage: failures < limit ? .open : .exhausted, wait: 0)
  }

  private func index(_ handle: TPMHandle, in tpm: TPM) throws -> PinIndex {
    if let index = try PinIndex(handle, in: tpm), index.isWritten { return index }
    // The share tells the three causes apart.
    _ = try loadShare(handle, in: tpm)
    throw Failures.indexRemoved
  }

  private func loadShare(_ handle: TPMHandle, in tpm: TPM) throws -> (Parent, sealed: ESYS_TR) {
    let parent = try Parent(in: tpm, isOwners: handle.parentIsOwners)
    guard try tpm.name(of: parent.object) == handle.parentName else {
      throw handle.parentIsOwners ? Failures.clearedOrAnother : Failures.another
    }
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
    let crowded = [RC_OBJECT_MEMORY, RC_SESSION_MEMORY, RC_SESSION_HANDLES]
    while true {
      do {
        guard let tpm = try? TPM(tcti: tcti) else { throw Failures.unreachable(tcti: tcti) }
        try tpm.setAuth(ESYS_TR_RH_OWNER, ownerPassword)
        return try body(tpm)
      } catch let error as TPMError {
        guard retrying, crowded.contains(error.cause), SystemClock().uptime < deadline else {
          throw Failures.describe(error)
        }
        SystemClock.sleep(nanoseconds: Random.number(below: Instant.second / 2))
      }
    }
  }
}
