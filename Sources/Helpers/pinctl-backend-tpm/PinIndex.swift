import CTss2
import Sodium

/// A write-once PIN-fail index. The TPM counts wrong proofs in it, and refuses for good at the limit.
///
/// Its policy allows one write, with an object that is then destroyed. After that nothing but the
/// proof can authorise it. The owner can still delete and redefine it, but never write it again, so
/// it never regains the Name that the share is sealed to.
struct PinIndex {
  private static let common: TPMA_NV =
    TPMA_NV(TPM2_NT_PIN_FAIL) << 4 | TPMA_NV_POLICYWRITE | TPMA_NV_AUTHREAD | TPMA_NV_NO_DA
  /// The count is read as the owner, which does not authorise the index itself.
  static let attributes: TPMA_NV = common | TPMA_NV_OWNERREAD
  /// Version 1 let a policy session read the count. Such a session encrypts its reply under the
  /// proof, so that anyone could test PINs offline, and on some chips it also clears the count.
  private static let version1Attributes: TPMA_NV = common | TPMA_NV_POLICYREAD

  let tpm: TPM
  let object: ESYS_TR
  let handle: TPMHandle
  let isWritten: Bool

  /// Nil if there is no such index, or it is someone else's.
  static func find(_ handle: TPMHandle, in tpm: TPM) throws -> PinIndex? {
    guard let object = try tpm.index(at: handle.index) else { return nil }
    let area: TPM2B_NV_PUBLIC = try fetch {
      Esys_NV_ReadPublic(tpm.context, object, TPM.none, TPM.none, TPM.none, &$0, nil)
    }
    let (policy, found) = (area.nvPublic.authPolicy, area.nvPublic.attributes)
    guard bytes(of: policy.buffer, count: policy.size) == handle.policy,
      found & ~TPMA_NV_WRITTEN == (handle.isVersion1 ? version1Attributes : attributes)
    else { return nil }
    return PinIndex(
      tpm: tpm, object: object, handle: handle, isWritten: found & TPMA_NV_WRITTEN != 0)
  }

  enum Answer {
    /// `policy` now holds the TPM's word that the proof was right.
    case right
    case wrong
    /// The count is at the limit, so nothing was compared.
    case refused
  }

  /// Has the TPM count and compare a proof. `policy` is a policy session.
  func offer(_ proof: Key, to policy: ESYS_TR, salt: ESYS_TR) throws -> Answer {
    let auth = try tpm.session(TPM2_SE_HMAC, salt: salt)
    try tpm.setAuth(object, SecretBytes(copying: proof))
    var answer = Answer.right
    do {
      try tpm.policySecret(policy, of: object, auth: auth)
    } catch let error as TPMError where error.cause == RC_BAD_AUTH {
      answer = .wrong
    } catch let error as TPMError where error.cause == RC_AUTH_UNAVAILABLE {
      answer = .refused
    }
    try tpm.flush(auth)
    return answer
  }

  /// Needs no PIN. Nil if the TPM has an owner password that we lack.
  func readCount() throws -> (failures: Int, limit: Int)? {
    let data: TPM2B_MAX_NV_BUFFER
    do {
      data = try handle.isVersion1 ? readThroughPolicy() : readAsOwner()
    } catch let error as TPMError where error.cause == RC_BAD_AUTH {
      return nil
    }
    let counts = bytes(of: data.buffer, count: 8)
    let number = { (part: ArraySlice<UInt8>) in part.reduce(0) { $0 << 8 | Int($1) } }
    return (number(counts[..<4]), number(counts[4...]))
  }

  func remove() throws {
    try tpm.asOwner { owner in
      try check(
        Esys_NV_UndefineSpace(tpm.context, ESYS_TR_RH_OWNER, object, owner, TPM.none, TPM.none))
    }
  }

  private func readAsOwner() throws -> TPM2B_MAX_NV_BUFFER {
    try tpm.asOwner { owner in
      try fetch {
        Esys_NV_Read(tpm.context, ESYS_TR_RH_OWNER, object, owner, TPM.none, TPM.none, 8, 0, &$0)
      }
    }
  }

  private func readThroughPolicy() throws -> TPM2B_MAX_NV_BUFFER {
    let reader = try tpm.session(TPM2_SE_POLICY)
    try tpm.policyCommand(reader, TPM2_CC_NV_Read)
    try tpm.policyOr(reader, try tpm.policyDigest(reader), handle.version1WriteBranch ?? [])
    let data: TPM2B_MAX_NV_BUFFER = try fetch {
      Esys_NV_Read(tpm.context, object, object, reader, TPM.none, TPM.none, 8, 0, &$0)
    }
    try tpm.flush(reader)
    return data
  }
}
