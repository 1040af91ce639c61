import Coding
import Platform
import Sodium

extension SecretsFile {
  /// What an intact file tells without a key.
  package struct Outline {
    /// The sealed list of an empty file has only a count and a length.
    private static let emptyListSize: Int = Key.sealOverhead + 8

    let version: Int
    package let seedSlot: SeedSlot
    /// Tells this version of the file from every other.
    package let checksum: [UInt8]
    /// That of the first version with these very secrets. A new secrets key does not change it.
    package let firstChecksum: [UInt8]
    /// Empty if the wallet key stands in for the secrets key.
    package let keySeal: [UInt8]
    /// Nil in version 1.
    package let ancestors: Ancestors?
    /// Whether it has no value, signer or payee.
    package let isEmpty: Bool

    /// It leaves the reader at the sealed list.
    init(from reader: inout Reader, version: Int, bodySize: Int, checksum: [UInt8]) throws {
      let start = reader
      (self.version, self.checksum) = (version, checksum)
      seedSlot = try SeedSlot(from: &reader)
      if version >= 3 { _ = try reader.flag() }
      keySeal = version >= 3 ? try reader.sizedBytes() : []
      let first = version >= 3 ? try reader.sizedBytes() : []
      firstChecksum = first.isEmpty ? checksum : first
      ancestors = version >= 2 ? try Ancestors(from: &reader) : nil
      var ahead = reader
      let listSize = try ahead.number()
      let valuesSize = bodySize - ahead.count(since: start) - listSize
      guard valuesSize >= 0 else { throw FormatError.malformed }
      isEmpty = valuesSize == 0 && listSize <= Outline.emptyListSize
    }

    /// A file of version 1 does not say what it was made from, but that was no later version.
    package func mayStem(from other: Outline) -> Bool {
      ancestors?.includes(other.checksum) ?? (other.ancestors == nil)
    }
  }

  private static let flagOffset: Int = StoredFormat.headerSize + SeedSlot.size
  /// The size of the start from which `hasRulebook` and `keySeal` can tell.
  package static let headSize: Int = flagOffset + 1 + 4 + WalletKeys.sealSize

  package static func outline(of stored: Slice<SecretBytes>) throws -> Outline {
    try parts(of: stored).outline
  }

  /// It never holds the whole file.
  package static func outline(ofFile file: Descriptor) throws -> Outline {
    var (start, version, bodySize, checksum) = try format.skim(file)
    return try Outline(from: &start, version: version, bodySize: bodySize, checksum: checksum)
  }

  /// It reads no more than an outline's fields, and so does not show the file to be whole.
  package static func seemsEmpty(_ file: Descriptor) throws -> Bool {
    let start = SecretBytes(try file.bytes(at: 0, count: 32 << 10))
    guard format.startsAsThisFormat(start), start.count > StoredFormat.headerSize else {
      throw FormatError.malformed
    }
    var reader = Reader(start.dropFirst(StoredFormat.headerSize))
    return try Outline(
      from: &reader, version: Int(start[StoredFormat.headerSize - 1]),
      bodySize: (file.fileSize ?? 0) - StoredFormat.headerSize - Digest.size, checksum: []
    ).isEmpty
  }

  /// How a file of the current version starts if it has this slot.
  package static func start(with slot: SeedSlot) -> [UInt8] {
    format.header + Writer(slot.write).bytes
  }

  package static func isOfEarlierVersion(head: [UInt8]) -> Bool {
    !head.starts(with: format.header)
  }

  /// Nil if that is not the start of such a file.
  package static func keySeal(head: [UInt8]) -> [UInt8]? {
    guard head.starts(with: format.header.dropLast()) else { return nil }
    guard !isOfEarlierVersion(head: head) else { return [] }
    var reader = Reader(SecretBytes(head).dropFirst(flagOffset + 1))
    return try? reader.sizedBytes()
  }

  /// Whether a file that starts so has signers or payees. Nil for an earlier version, which does not say.
  package static func hasRulebook(head: [UInt8]) throws(FormatError) -> Bool? {
    guard head.count > flagOffset, head.starts(with: format.header.dropLast()) else {
      throw .malformed
    }
    return head[StoredFormat.headerSize - 1] >= 3 ? head[flagOffset] != 0 : nil
  }

  static func parts(of stored: Slice<SecretBytes>) throws -> (
    outline: Outline, sealedList: Slice<SecretBytes>, values: Slice<SecretBytes>
  ) {
    try format.decode(stored) { reader, version in
      let outline = try Outline(
        from: &reader, version: version,
        bodySize: stored.count - StoredFormat.headerSize - Digest.size,
        checksum: Array(stored.suffix(Digest.size)))
      return (outline, try reader.sized(), reader.takeRest())
    }
  }
}
