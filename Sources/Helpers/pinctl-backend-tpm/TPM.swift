import Backend
import CTss2
import Glibc
import Sodium

struct TPMError: Error {
  let code: TSS2_RC

  /// Whether the TPM has no room for another loaded object or session.
  var isOutOfSlots: Bool {
    [RC_OBJECT_MEMORY, RC_SESSION_MEMORY, RC_SESSION_HANDLES].contains(cause)
  }

  /// Without the bits that say which handle, session or parameter is meant, or that the kernel's
  /// resource manager answered in the TPM's place.
  var cause: TSS2_RC {
    let own = code & ~0xffff == RC_RESOURCE_MANAGER_LAYER ? code & 0xffff : code
    return own & TPM2_RC_FMT1 != 0 && own < 0x1000 ? own & 0xbf : own
  }
}

/// A connection to a TPM. There may be no resource manager, so it flushes whatever it loaded.
final class TPM {
  static let none: ESYS_TR = ESYS_TR_NONE

  private(set) var context: OpaquePointer?
  private var transport: OpaquePointer?
  private var loaded: [ESYS_TR] = []

  private let hasOwnerPassword: Bool

  init(tcti: String, ownerPassword: SecretBytes) throws {
    hasOwnerPassword = !ownerPassword.isEmpty
    let code = Tss2_TctiLdr_Initialize(tcti, &transport)
    guard code == 0 else { throw Failures.notConnected(tcti: tcti, code: code) }
    try check(Esys_Initialize(&context, transport, nil))
    try setAuth(ESYS_TR_RH_OWNER, ownerPassword)
  }

  deinit {
    for handle in loaded { Esys_FlushContext(context, handle) }
    if context != nil { Esys_Finalize(&context) }
    if transport != nil { Tss2_TctiLdr_Finalize(&transport) }
  }

  /// Runs a command that loads an object or starts a session.
  func load(_ command: (inout ESYS_TR) -> TSS2_RC) throws -> ESYS_TR {
    var handle = TPM.none
    try check(command(&handle))
    loaded.append(handle)
    return handle
  }

  func flush(_ handle: ESYS_TR) throws {
    loaded.removeAll { $0 == handle }
    try check(Esys_FlushContext(context, handle))
  }

  /// With a salt, someone who listens on the bus can neither read a secret nor test guesses at one.
  func session(_ type: TPM2_SE, salt: ESYS_TR = none, encrypting: TPMA_SESSION = 0) throws
    -> ESYS_TR
  {
    var cipher = TPMT_SYM_DEF(
      algorithm: TPM2_ALG_AES, keyBits: .init(aes: 128), mode: .init(aes: TPM2_ALG_CFB))
    let session = try load {
      Esys_StartAuthSession(
        context, salt, TPM.none, TPM.none, TPM.none, TPM.none, nil, type, &cipher, TPM2_ALG_SHA256,
        &$0)
    }
    try check(
      Esys_TRSess_SetAttributes(context, session, encrypting | TPMA_SESSION_CONTINUESESSION, 0xff))
    return session
  }

  /// Lends a session that authorises the owner. With a password it is salted, since a listener on the
  /// bus could otherwise test guesses at it. Without one, the slow salt would protect nothing.
  func asOwner<Result>(_ body: (_ session: ESYS_TR) throws -> Result) throws -> Result {
    guard hasOwnerPassword else { return try body(ESYS_TR_PASSWORD) }
    let salt = try primary(in: ESYS_TR_RH_NULL)
    let owner = try session(TPM2_SE_HMAC, salt: salt)
    try flush(salt)
    let result = try body(owner)
    try flush(owner)
    return result
  }

  /// Nil if no index has that number.
  func index(at number: TPM2_HANDLE) throws -> ESYS_TR? {
    var object = TPM.none
    let code = Esys_TR_FromTPMPublic(context, number, TPM.none, TPM.none, TPM.none, &object)
    if TPMError(code: code).cause == RC_HANDLE {
      // While the storage hierarchy is off, every index of the owner's answers as if it were not there.
      guard try isOn(TPMA_STARTUP_CLEAR_SHENABLE) else {
        throw Failures.switchedOff(isStorage: true)
      }
      return nil
    }
    try check(code)
    return object
  }

  private func isOn(_ hierarchy: TPMA_STARTUP_CLEAR) throws -> Bool {
    let answer: TPMS_CAPABILITY_DATA = try fetch {
      Esys_GetCapability(
        context, TPM.none, TPM.none, TPM.none, TPM2_CAP_TPM_PROPERTIES, PT_STARTUP_CLEAR, 1, nil,
        &$0)
    }
    let found = answer.data.tpmProperties.tpmProperty.0
    return found.property == PT_STARTUP_CLEAR && found.value & hierarchy != 0
  }

  func setAuth(_ handle: ESYS_TR, _ secret: SecretBytes) throws {
    var auth = TPM2B_AUTH()
    defer { wipe(&auth) }
    auth.size = fill(&auth.buffer, with: secret)
    try check(Esys_TR_SetAuth(context, handle, &auth))
  }

  func name(of handle: ESYS_TR) throws -> [UInt8] {
    let name: TPM2B_NAME = try fetch { Esys_TR_GetName(context, handle, &$0) }
    return bytes(of: name.name, count: name.size)
  }

  func policyDigest(_ session: ESYS_TR) throws -> [UInt8] {
    let digest: TPM2B_DIGEST = try fetch {
      Esys_PolicyGetDigest(context, session, TPM.none, TPM.none, TPM.none, &$0)
    }
    return bytes(of: digest.buffer, count: digest.size)
  }

  func policySecret(_ session: ESYS_TR, of entity: ESYS_TR, auth: ESYS_TR) throws {
    try check(
      Esys_PolicySecret(
        context, entity, session, auth, TPM.none, TPM.none, nil, nil, nil, 0, nil, nil))
  }

  func policyCommand(_ session: ESYS_TR, _ code: TPM2_CC) throws {
    try check(Esys_PolicyCommandCode(context, session, TPM.none, TPM.none, TPM.none, code))
  }

  func policyOr(_ session: ESYS_TR, _ first: [UInt8], _ second: [UInt8]) throws {
    var list = TPML_DIGEST()
    list.count = 2
    (list.digests.0, list.digests.1) = (TPM2B_DIGEST(first), TPM2B_DIGEST(second))
    try check(Esys_PolicyOR(context, session, TPM.none, TPM.none, TPM.none, &list))
  }
}

func check(_ code: TSS2_RC) throws {
  if code != 0 { throw TPMError(code: code) }
}

/// Copies a result out of ESAPI's allocation, and wipes and frees that.
func fetch<Value>(_ command: (inout UnsafeMutablePointer<Value>?) -> TSS2_RC) throws -> Value {
  var pointer: UnsafeMutablePointer<Value>?
  try check(command(&pointer))
  guard let pointer else { throw TPMError(code: RC_FAILURE) }
  defer {
    wipe(&pointer.pointee)
    Esys_Free(pointer)
  }
  return pointer.pointee
}

func wipe<Value>(_ value: inout Value) {
  withUnsafeMutablePointer(to: &value) { explicit_bzero($0, MemoryLayout<Value>.size) }
}

/// C arrays arrive in Swift as tuples.
func bytes<Tuple>(of tuple: Tuple, count: UInt16) -> [UInt8] {
  withUnsafeBytes(of: tuple) { Array($0.prefix(Int(count))) }
}

func fill<Tuple>(_ tuple: inout Tuple, with bytes: some Collection<UInt8>) -> UInt16 {
  withUnsafeMutableBytes(of: &tuple) { room in
    room.copyBytes(from: bytes.prefix(room.count))
    return UInt16(min(bytes.count, room.count))
  }
}

extension TPM2B_DIGEST {
  init(_ bytes: [UInt8]) {
    self.init()
    size = fill(&buffer, with: bytes)
  }
}
