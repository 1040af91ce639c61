import Coding
import Sodium

/// The data folder's `secrets`. Values are sealed one by one, so only the one asked for is opened.
package struct SecretsFile {
  package enum Failure: Error {
    case unknownName, nameTaken, full, valueAltered
  }

  /// What an intact file tells without a key.
  package struct Outline {
    let version: Int
    package let seedSlot: SeedSlot
    /// Tells this version of the file from every other.
    package let checksum: [UInt8]
    /// Nil in version 1.
    package let lineage: Lineage?
    /// Whether it has no secret, signer or payee.
    package let isEmpty: Bool

    /// A file of version 1 does not say what it was made from, but that was no later version.
    package func mayStem(from other: Outline) -> Bool {
      lineage?.includes(other.checksum) ?? (other.lineage == nil)
    }
  }

  private struct Entry {
    let name: String
    let sealed: Slice<SecretBytes>
    /// Of `sealed`, as the sealed list of names has it. So no older value of that name can stand in.
    let digest: [UInt8]
  }

  package static let countLimit: Int = 1000
  package static let valueLimit: Int = 64 << 10
  package static let format: StoredFormat = StoredFormat(letter: "S", version: 3)
  package static let sizeLimit: Int = countLimit * (valueLimit + 256) + Rulebook.sizeLimit

  /// The sealed list then has only a count and a length.
  private static let emptyListSize: Int = Key.sealOverhead + 8

  package var seedSlot: SeedSlot
  package var rulebook: Rulebook = Rulebook()
  /// The stored file that these secrets come from. Nil if they are new.
  package private(set) var source: Outline?
  private let namesKey: Key
  private let valuesKey: Key
  private var entries: [Entry] = []

  package init(seedSlot: SeedSlot, walletKey: Key) {
    self.seedSlot = seedSlot
    namesKey = walletKey.derive("pinctl secret names")
    valuesKey = walletKey.derive("pinctl secret values")
  }

  package init(stored: SecretBytes, walletKey: Key) throws {
    let (outline, sealedList, values) = try SecretsFile.parts(of: stored)
    self.init(seedSlot: outline.seedSlot, walletKey: walletKey)
    source = outline
    guard let list = namesKey.open(Array(sealedList)) else { throw FormatError.malformed }
    (entries, rulebook) = try Reader.whole(values) { values in
      try Reader.whole(list[...]) { list in
        let entries: [Entry] = try (0..<list.number(in: 0...SecretsFile.countLimit)).map { _ in
          let (name, sealed) = (try list.text(), try values.sized())
          // Version 1 has no digests, so its values are taken on trust.
          let digest = outline.lineage == nil ? Digest.blake2b(sealed) : try list.fixed(Digest.size)
          return Entry(name: name, sealed: sealed, digest: digest)
        }
        guard outline.version >= 2 else { return (entries, Rulebook()) }
        return (entries, try Rulebook(stored: try list.sized(), version: outline.version - 1))
      }
    }
  }

  package static func outline(of stored: SecretBytes) throws -> Outline {
    try parts(of: stored).outline
  }

  /// How a file of the current version starts if it has this slot.
  package static func start(with slot: SeedSlot) -> [UInt8] {
    format.header + Writer(slot.write).bytes
  }

  /// The size of the start from which `hasRulebook` can tell.
  package static let headSize: Int = StoredFormat.headerSize + SeedSlot.size + 1

  /// Whether a file that starts so has signers or payees. Nil for an earlier version, which does not say.
  package static func hasRulebook(head: [UInt8]) throws(FormatError) -> Bool? {
    guard head.count == headSize, head.starts(with: format.header.dropLast()) else {
      throw .malformed
    }
    return head[StoredFormat.headerSize - 1] >= 3 ? head.last != 0 : nil
  }

  private static func parts(of stored: SecretBytes) throws -> (
    outline: Outline, sealedList: Slice<SecretBytes>, values: Slice<SecretBytes>
  ) {
    try format.decode(stored) { reader, version in
      let slot = try SeedSlot(from: &reader)
      if version >= 3 { _ = try reader.flag() }
      let lineage = version >= 2 ? try Lineage(from: &reader) : nil
      let (list, values) = (try reader.sized(), reader.takeRest())
      let checksum = Array(stored.suffix(Digest.size))
      let isEmpty = values.isEmpty && list.count <= emptyListSize
      return (
        Outline(
          version: version, seedSlot: slot, checksum: checksum, lineage: lineage, isEmpty: isEmpty),
        list,
        values
      )
    }
  }

  package func stored(lineage: Lineage) -> SecretBytes {
    let list = Writer { writer in
      writer.number(entries.count)
      for entry in entries {
        writer.text(entry.name)
        writer.fixed(entry.digest)
      }
      writer.sized(rulebook.stored)
    }
    return SecretsFile.format.encode { writer in
      seedSlot.write(to: writer)
      writer.flag(!rulebook.isEmpty)
      lineage.write(to: writer)
      writer.sized(namesKey.seal(list.bytes))
      for entry in entries { writer.sized(entry.sealed) }
    }
  }

  package var names: [String] { entries.map(\.name) }

  /// Those whose values were altered.
  package var unreadableNames: [String] { entries.filter { open($0) == nil }.map(\.name) }

  /// False if they come from a file of version 1.
  package var areValuesBound: Bool { source.map { $0.lineage != nil } ?? true }

  package func value(named name: String) throws -> SecretBytes {
    guard let entry = entries.first(where: { $0.name == name }) else { throw Failure.unknownName }
    guard let value = open(entry) else { throw Failure.valueAltered }
    return value
  }

  package mutating func set(_ name: String, to value: SecretBytes, replacing: Bool) throws {
    if entries.contains(where: { $0.name == name }) {
      guard replacing else { throw Failure.nameTaken }
      entries.removeAll { $0.name == name }
    }
    guard entries.count < SecretsFile.countLimit else { throw Failure.full }
    let sealed = SecretBytes(valuesKey.seal(value, context: Array(name.utf8)))
    entries.insert(
      Entry(name: name, sealed: sealed[...], digest: Digest.blake2b(sealed)),
      at: entries.firstIndex { $0.name > name } ?? entries.count)
  }

  /// Its signer goes with it.
  package mutating func remove(_ name: String) throws {
    guard let index = entries.firstIndex(where: { $0.name == name }) else {
      throw Failure.unknownName
    }
    entries.remove(at: index)
    if rulebook[signer: name] != nil { try rulebook.removeSigner(name) }
  }

  /// Whether that name has the very same value in both.
  package func hasSameValue(named name: String, as other: SecretsFile) -> Bool {
    let digest = { (file: SecretsFile) in file.entries.first { $0.name == name }?.digest }
    return digest(self) == digest(other)
  }

  /// The same secrets, under another wallet key. It throws if one of them does not open.
  package func resealed(seedSlot: SeedSlot, walletKey: Key) throws -> SecretsFile {
    var copy = SecretsFile(seedSlot: seedSlot, walletKey: walletKey)
    (copy.source, copy.rulebook) = (source, rulebook)
    for name in names { try copy.set(name, to: try value(named: name), replacing: false) }
    return copy
  }

  private func open(_ entry: Entry) -> SecretBytes? {
    guard Digest.blake2b(entry.sealed) == entry.digest else { return nil }
    return valuesKey.open(Array(entry.sealed), context: Array(entry.name.utf8))
  }
}
