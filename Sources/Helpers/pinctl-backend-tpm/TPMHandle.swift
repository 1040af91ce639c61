import CTss2
import Coding
import Sodium

/// All that pinctl stores of a TPM enrolment. None of it is of use without that TPM.
struct TPMHandle {
  private static let currentVersion: Int = 2

  let index: TPM2_HANDLE
  /// Unique, since it names an object that existed once. It is how we know that an index is ours.
  let policy: [UInt8]
  /// In version 1 the policy was an OR of a read and this write branch. Reading needs both.
  var version1WriteBranch: [UInt8]?
  let parentIsOwners: Bool
  let parentName: [UInt8]
  /// Empty until the index exists.
  var sealed: [UInt8] = []

  var isVersion1: Bool { version1WriteBranch != nil }

  /// Only new handles are stored, so this is always the current version.
  var stored: SecretBytes {
    Writer { writer in
      writer.number(TPMHandle.currentVersion, size: 1)
      writer.number(Int(index))
      writer.fixed(policy)
      writer.flag(parentIsOwners)
      writer.sized(parentName)
      writer.sized(sealed)
    }.bytes
  }
}

extension TPMHandle {
  init(stored: SecretBytes) throws {
    self = try Reader.whole(stored[...]) { reader in
      let version = try reader.number(size: 1, in: 1...255)
      guard version <= TPMHandle.currentVersion else { throw FormatError.newer }
      return TPMHandle(
        index: TPM2_HANDLE(try reader.number()), policy: try reader.fixed(32),
        version1WriteBranch: version == 1 ? try reader.fixed(32) : nil,
        parentIsOwners: try reader.flag(), parentName: Array(try reader.sized()),
        sealed: Array(try reader.sized()))
    }
  }
}
