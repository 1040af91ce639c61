import CTss2
import Coding
import Sodium

/// All that pinctl stores of a TPM enrolment. None of it is of use without that TPM.
struct TPMHandle {
  private static let version: Int = 1

  let index: TPM2_HANDLE
  /// Unique, since it names an object that existed once. It is how we know that an index is ours.
  let policy: [UInt8]
  /// The half of the policy that allowed the one write. Reading needs it for the OR.
  let writeBranch: [UInt8]
  let parentIsOwners: Bool
  let parentName: [UInt8]
  /// Empty until the index exists.
  var sealed: [UInt8] = []

  var stored: SecretBytes {
    Writer { writer in
      writer.number(TPMHandle.version, size: 1)
      writer.number(Int(index))
      writer.fixed(policy + writeBranch)
      writer.flag(parentIsOwners)
      writer.sized(parentName)
      writer.sized(sealed)
    }.bytes
  }
}

extension TPMHandle {
  init(stored: SecretBytes) throws {
    self = try Reader.whole(stored[...]) { reader in
      guard try reader.number(size: 1) == TPMHandle.version else { throw FormatError.newer }
      return TPMHandle(
        index: TPM2_HANDLE(try reader.number()), policy: try reader.fixed(32),
        writeBranch: try reader.fixed(32), parentIsOwners: try reader.flag(),
        parentName: Array(try reader.sized()), sealed: Array(try reader.sized()))
    }
  }
}
