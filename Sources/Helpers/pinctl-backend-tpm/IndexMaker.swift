import CTss2
import Sodium

/// Makes the index for one handle. It holds the only object that can write that index, until `finish`.
struct IndexMaker {
  /// Known before the index exists, so that pinctl can remember it first.
  let handle: TPMHandle
  private let tpm: TPM
  private let salt: ESYS_TR
  private let writeKey: ESYS_TR

  init(in tpm: TPM, parent: Parent) throws {
    let writeKey = try tpm.oneTimeObject(salt: parent.object)
    self.tpm = tpm
    self.writeKey = writeKey
    salt = parent.object
    handle = TPMHandle(
      index: try IndexMaker.freeNumber(in: tpm),
      policy: try tpm.trial { try IndexMaker.satisfyWritePolicy($0, with: writeKey, in: tpm) },
      parentIsOwners: parent.isOwners, parentName: try tpm.name(of: parent.object))
  }

  /// Refuses a chip that would not hold a guesser to the limit. The scratch index has the handle's
  /// own number and policy, so retiring the handle removes it too if we are killed.
  func testChip() throws {
    let (proof, limit) = (Key.random(), 2)
    let scratch = try define(proof: proof, limit: limit)
    let policy = try tpm.session(TPM2_SE_POLICY)
    for failures in 1...limit {
      let answer = try scratch.offer(.random(), to: policy, salt: salt)
      // Twice, since a read that cleared the count would still report it the first time.
      let counts = [try scratch.readCount()?.failures, try scratch.readCount()?.failures]
      guard answer == .wrong, counts == [failures, failures] else { throw Failures.doesNotCount }
    }
    guard try scratch.offer(proof, to: policy, salt: salt) == .refused else {
      throw Failures.doesNotCount
    }
    try tpm.flush(policy)
    try scratch.remove()
  }

  /// Makes the real index, and destroys the object that could write it.
  func finish(proof: Key, limit: Int) throws -> PinIndex {
    let index = try define(proof: proof, limit: limit)
    try tpm.flush(writeKey)
    return index
  }

  private func define(proof: Key, limit: Int) throws -> PinIndex {
    var area = TPM2B_NV_PUBLIC()
    area.nvPublic = TPMS_NV_PUBLIC(
      nvIndex: handle.index, nameAlg: TPM2_ALG_SHA256, attributes: PinIndex.attributes,
      authPolicy: TPM2B_DIGEST(handle.policy), dataSize: 8)
    var (auth, object) = (TPM2B_AUTH(), TPM.none)
    defer { wipe(&auth) }
    auth.size = fill(&auth.buffer, with: SecretBytes(copying: proof))
    let owner = try tpm.session(TPM2_SE_HMAC, salt: salt, encrypting: TPMA_SESSION_DECRYPT)
    let code = Esys_NV_DefineSpace(
      tpm.context, ESYS_TR_RH_OWNER, owner, TPM.none, TPM.none, &auth, &area, &object)
    // Revision 1.16 of the standard had no index types, and takes those bits for reserved ones.
    guard ![RC_ATTRIBUTES, RC_RESERVED_BITS].contains(TPMError(code: code).cause) else {
      throw Failures.noPinIndices
    }
    try check(code)
    try tpm.flush(owner)

    // The count and the limit, as two big-endian numbers.
    var counts = TPM2B_MAX_NV_BUFFER()
    counts.size = fill(&counts.buffer, with: [0, 0, 0, 0, 0, 0, 0, UInt8(limit)])
    let writer = try tpm.session(TPM2_SE_POLICY)
    try IndexMaker.satisfyWritePolicy(writer, with: writeKey, in: tpm)
    try check(Esys_NV_Write(tpm.context, object, object, writer, TPM.none, TPM.none, &counts, 0))
    try tpm.flush(writer)
    return PinIndex(tpm: tpm, object: object, handle: handle, isWritten: true)
  }

  /// The index's whole policy: whoever has the one-time object may write it, if nobody has yet.
  private static func satisfyWritePolicy(_ session: ESYS_TR, with writeKey: ESYS_TR, in tpm: TPM)
    throws
  {
    try tpm.policySecret(session, of: writeKey, auth: ESYS_TR_PASSWORD)
    let code = Esys_PolicyNvWritten(tpm.context, session, TPM.none, TPM.none, TPM.none, 0)
    guard TPMError(code: code).cause != RC_COMMAND_CODE else { throw Failures.noWriteOnce }
    try check(code)
    try tpm.policyCommand(session, TPM2_CC_NV_Write)
  }

  /// In the part of the range that the TCG leaves to the owner.
  private static func freeNumber(in tpm: TPM) throws -> TPM2_HANDLE {
    while true {
      let number = 0x0180_0000 + TPM2_HANDLE(Random.number(below: 0x40_0000))
      if try tpm.index(at: number) == nil { return number }
    }
  }
}
