import CTss2
import Sodium

/// A write-once PIN-fail index. The TPM counts wrong proofs in it, and refuses for good at the limit.
///
/// Its one write needs an object that is then destroyed. The owner can still delete and redefine
/// it, but never write it again, so it never regains the Name that the share is sealed to.
struct PinIndex {
  private static let attributes: TPMA_NV =
    TPMA_NV(TPM2_NT_PIN_FAIL) << 4 | TPMA_NV_POLICYWRITE | TPMA_NV_POLICYREAD | TPMA_NV_AUTHREAD
    | TPMA_NV_NO_DA

  let tpm: TPM
  let object: ESYS_TR
  let isWritten: Bool

  /// Nil if there is no such index, or it is someone else's.
  init?(_ handle: TPMHandle, in tpm: TPM) throws {
    guard let object = try PinIndex.object(at: handle.index, in: tpm) else { return nil }
    let area: TPM2B_NV_PUBLIC = try fetch {
      Esys_NV_ReadPublic(tpm.context, object, TPM.none, TPM.none, TPM.none, &$0, nil)
    }
    let (policy, attributes) = (area.nvPublic.authPolicy, area.nvPublic.attributes)
    guard bytes(of: policy.buffer, count: policy.size) == handle.policy,
      attributes & ~TPMA_NV_WRITTEN == PinIndex.attributes
    else { return nil }
    self.tpm = tpm
    self.object = object
    isWritten = attributes & TPMA_NV_WRITTEN != 0
  }

  /// Defines and writes a new index. `remember` runs just before it comes to exist.
  static func create(
    in tpm: TPM, proof: Key, limit: Int, parent: Parent, remember: (TPMHandle) throws -> Void
  ) throws -> (object: ESYS_TR, handle: TPMHandle) {
    let once = try tpm.oneTimeObject(salt: parent.object)
    let readBranch = try tpm.trial { try tpm.policyCommand($0, TPM2_CC_NV_Read) }
    let writer = try tpm.session(TPM2_SE_POLICY)
    try tpm.policySecret(writer, of: once, auth: ESYS_TR_PASSWORD)
    try tpm.flush(once)
    try check(Esys_PolicyNvWritten(tpm.context, writer, TPM.none, TPM.none, TPM.none, 0))
    try tpm.policyCommand(writer, TPM2_CC_NV_Write)
    let writeBranch = try tpm.policyDigest(writer)
    try tpm.policyOr(writer, readBranch, writeBranch)

    let handle = TPMHandle(
      index: try freeNumber(in: tpm), policy: try tpm.policyDigest(writer),
      writeBranch: writeBranch,
      parentIsOwners: parent.isOwners, parentName: try tpm.name(of: parent.object))
    try remember(handle)

    var area = TPM2B_NV_PUBLIC()
    area.nvPublic = TPMS_NV_PUBLIC(
      nvIndex: handle.index, nameAlg: TPM2_ALG_SHA256, attributes: attributes,
      authPolicy: TPM2B_DIGEST(handle.policy), dataSize: 8)
    var (auth, object) = (TPM2B_AUTH(), TPM.none)
    defer { wipe(&auth) }
    auth.size = fill(&auth.buffer, with: SecretBytes(copying: proof))
    let owner = try tpm.session(TPM2_SE_HMAC, salt: parent.object, encrypting: TPMA_SESSION_DECRYPT)
    let code = Esys_NV_DefineSpace(
      tpm.context, ESYS_TR_RH_OWNER, owner, TPM.none, TPM.none, &auth, &area, &object)
    guard TPMError(code: code).cause != RC_ATTRIBUTES else { throw Failures.noPinIndices }
    try check(code)
    try tpm.flush(owner)

    var counts = TPM2B_MAX_NV_BUFFER()
    counts.size = fill(&counts.buffer, with: [0, 0, 0, 0, 0, 0, 0, UInt8(limit)])
    try check(Esys_NV_Write(tpm.context, object, object, writer, TPM.none, TPM.none, &counts, 0))
    try tpm.flush(writer)
    return (object, handle)
  }

  /// Needs no PIN.
  func read(_ handle: TPMHandle) throws -> (failures: Int, limit: Int) {
    let reader = try tpm.session(TPM2_SE_POLICY)
    try tpm.policyCommand(reader, TPM2_CC_NV_Read)
    try tpm.policyOr(reader, try tpm.policyDigest(reader), handle.writeBranch)
    let data: TPM2B_MAX_NV_BUFFER = try fetch {
      Esys_NV_Read(tpm.context, object, object, reader, TPM.none, TPM.none, 8, 0, &$0)
    }
    try tpm.flush(reader)
    let counts = bytes(of: data.buffer, count: 8)
    let number = { (part: ArraySlice<UInt8>) in part.reduce(0) { $0 << 8 | Int($1) } }
    return (number(counts[..<4]), number(counts[4...]))
  }

  func remove() throws {
    // An HMAC session keeps the owner password off the bus; a salt keeps guesses at it off too.
    let salt = try tpm.primary(in: ESYS_TR_RH_NULL)
    let owner = try tpm.session(TPM2_SE_HMAC, salt: salt)
    try check(
      Esys_NV_UndefineSpace(tpm.context, ESYS_TR_RH_OWNER, object, owner, TPM.none, TPM.none))
  }

  private static func object(at number: TPM2_HANDLE, in tpm: TPM) throws -> ESYS_TR? {
    var object = TPM.none
    let code = Esys_TR_FromTPMPublic(tpm.context, number, TPM.none, TPM.none, TPM.none, &object)
    guard TPMError(code: code).cause != RC_HANDLE else { return nil }
    try check(code)
    return object
  }

  /// In the part of the range that the TCG leaves to the owner.
  private static func freeNumber(in tpm: TPM) throws -> TPM2_HANDLE {
    while true {
      let number = 0x0180_0000 + TPM2_HANDLE(Random.number(below: 0x40_0000))
      if try object(at: number, in: tpm) == nil { return number }
    }
  }
}
