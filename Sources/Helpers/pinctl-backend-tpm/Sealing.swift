import CTss2
import Sodium

/// The key that the share is sealed under. It is made anew from the TPM's seed on each use, so it
/// takes up no persistent slot.
///
/// The endorsement hierarchy comes first: it needs no owner password, and its key outlasts a clear,
/// which tells a cleared TPM from another one.
struct Parent {
  let object: ESYS_TR
  let isOwners: Bool

  init(in tpm: TPM, isOwners: Bool) throws {
    object = try tpm.primary(in: isOwners ? ESYS_TR_RH_OWNER : ESYS_TR_RH_ENDORSEMENT)
    self.isOwners = isOwners
  }

  init(choosingIn tpm: TPM) throws {
    do {
      try self.init(in: tpm, isOwners: false)
    } catch let error as TPMError where [RC_BAD_AUTH, RC_HIERARCHY].contains(error.cause) {
      try self.init(in: tpm, isOwners: true)
    }
  }
}

extension TPM {
  private static let fixed: TPMA_OBJECT =
    TPMA_OBJECT_FIXEDTPM | TPMA_OBJECT_FIXEDPARENT | TPMA_OBJECT_NODA

  /// A P-256 storage key.
  func primary(in hierarchy: ESYS_TR) throws -> ESYS_TR {
    var area = TPMT_PUBLIC()
    (area.type, area.nameAlg) = (TPM2_ALG_ECC, TPM2_ALG_SHA256)
    area.objectAttributes =
      TPM.fixed | TPMA_OBJECT_SENSITIVEDATAORIGIN | TPMA_OBJECT_USERWITHAUTH
      | TPMA_OBJECT_RESTRICTED
      | TPMA_OBJECT_DECRYPT
    area.parameters.eccDetail.symmetric = TPMT_SYM_DEF_OBJECT(
      algorithm: TPM2_ALG_AES, keyBits: .init(aes: 128), mode: .init(aes: TPM2_ALG_CFB))
    area.parameters.eccDetail.scheme.scheme = TPM2_ALG_NULL
    area.parameters.eccDetail.curveID = TPM2_ECC_NIST_P256
    area.parameters.eccDetail.kdf.scheme = TPM2_ALG_NULL
    func create(auth: ESYS_TR) throws -> ESYS_TR {
      try createPrimary(in: hierarchy, area, TPM2B_SENSITIVE_CREATE(), auth: auth)
    }
    // No other hierarchy is ever given a password.
    return hierarchy == ESYS_TR_RH_OWNER ? try asOwner(create) : try create(auth: ESYS_TR_PASSWORD)
  }

  /// Random sealed data in the null hierarchy. Once flushed, nobody can make it again.
  func oneTimeObject(salt: ESYS_TR) throws -> ESYS_TR {
    var sensitive = TPM.sensitive(.random())
    defer { wipe(&sensitive) }
    let auth = try session(TPM2_SE_HMAC, salt: salt, encrypting: TPMA_SESSION_DECRYPT)
    let area = TPM.sealedArea(TPMA_OBJECT_USERWITHAUTH, policy: [])
    let object = try createPrimary(in: ESYS_TR_RH_NULL, area, sensitive, auth: auth)
    try flush(auth)
    return object
  }

  /// The digest of the policy that `build` lays out.
  func trial(_ build: (ESYS_TR) throws -> Void) throws -> [UInt8] {
    let trial = try session(TPM2_SE_TRIAL)
    try build(trial)
    let digest = try policyDigest(trial)
    try flush(trial)
    return digest
  }

  /// Returns the private and public parts, marshalled. Only the policy opens it, never a password.
  func seal(_ share: Key, under parent: Parent, policy: [UInt8]) throws -> [UInt8] {
    var sensitive = TPM.sensitive(share)
    defer { wipe(&sensitive) }
    var template = TPM2B_PUBLIC(
      size: 0, publicArea: TPM.sealedArea(TPMA_OBJECT_ADMINWITHPOLICY, policy: policy))
    var registers = TPML_PCR_SELECTION()
    let auth = try session(TPM2_SE_HMAC, salt: parent.object, encrypting: TPMA_SESSION_DECRYPT)
    var publicPart: UnsafeMutablePointer<TPM2B_PUBLIC>?
    defer { Esys_Free(publicPart) }
    var privatePart: TPM2B_PRIVATE = try fetch {
      Esys_Create(
        context, parent.object, auth, TPM.none, TPM.none, &sensitive, &template, nil, &registers,
        &$0,
        &publicPart, nil, nil, nil)
    }
    var (blob, size) = ([UInt8](repeating: 0, count: 4096), 0)
    try check(Tss2_MU_TPM2B_PRIVATE_Marshal(&privatePart, &blob, 4096, &size))
    try check(Tss2_MU_TPM2B_PUBLIC_Marshal(publicPart, &blob, 4096, &size))
    return Array(blob[..<size])
  }

  func loadSealed(_ blob: [UInt8], under parent: Parent) throws -> ESYS_TR {
    var (privatePart, publicPart, offset) = (TPM2B_PRIVATE(), TPM2B_PUBLIC(), 0)
    try check(Tss2_MU_TPM2B_PRIVATE_Unmarshal(blob, blob.count, &offset, &privatePart))
    try check(Tss2_MU_TPM2B_PUBLIC_Unmarshal(blob, blob.count, &offset, &publicPart))
    return try load {
      Esys_Load(
        context, parent.object, ESYS_TR_PASSWORD, TPM.none, TPM.none, &privatePart, &publicPart, &$0
      )
    }
  }

  func unseal(_ object: ESYS_TR, policy: ESYS_TR) throws -> Key {
    var data: TPM2B_SENSITIVE_DATA = try fetch {
      Esys_Unseal(context, object, policy, TPM.none, TPM.none, &$0)
    }
    defer { wipe(&data) }
    guard data.size == Key.size else { throw TPMError(code: RC_SIZE) }
    return withUnsafePointer(to: &data.buffer.0) { start in
      Key { $0.update(from: start, count: Key.size) }
    }
  }

  private func createPrimary(
    in hierarchy: ESYS_TR, _ area: TPMT_PUBLIC, _ sensitive: TPM2B_SENSITIVE_CREATE, auth: ESYS_TR
  ) throws -> ESYS_TR {
    var (template, sensitive, registers) = (
      TPM2B_PUBLIC(size: 0, publicArea: area), sensitive, TPML_PCR_SELECTION()
    )
    defer { wipe(&sensitive) }
    return try load {
      Esys_CreatePrimary(
        context, hierarchy, auth, TPM.none, TPM.none, &sensitive, &template, nil, &registers, &$0,
        nil, nil, nil, nil)
    }
  }

  private static func sensitive(_ key: Key) -> TPM2B_SENSITIVE_CREATE {
    var sensitive = TPM2B_SENSITIVE_CREATE()
    sensitive.sensitive.data.size = fill(
      &sensitive.sensitive.data.buffer, with: SecretBytes(copying: key))
    return sensitive
  }

  private static func sealedArea(_ attributes: TPMA_OBJECT, policy: [UInt8]) -> TPMT_PUBLIC {
    var area = TPMT_PUBLIC()
    (area.type, area.nameAlg) = (TPM2_ALG_KEYEDHASH, TPM2_ALG_SHA256)
    area.objectAttributes = fixed | attributes
    area.authPolicy = TPM2B_DIGEST(policy)
    area.parameters.keyedHashDetail.scheme.scheme = TPM2_ALG_NULL
    return area
  }
}
