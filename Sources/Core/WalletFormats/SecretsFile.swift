import Coding
import Sodium

/// The data folder's `secrets`. Values are sealed one by one, so only the one asked for is opened.
package struct SecretsFile {
  package enum Failure: Error {
    case unknownName, nameTaken, full, valueAltered
    /// The name has only earlier values.
    case removed
    case noEarlierValue
    /// There is no room for one more earlier value, and none is dropped in silence.
    case fullOfEarlierValues
  }

  /// For the secrets, and again for the removed ones.
  package static let countLimit: Int = 1000
  package static let valueLimit: Int = 64 << 10
  /// For all values together: twice what the present ones can take.
  package static let valuesLimit: Int = 128 << 20
  package static let format: StoredFormat = StoredFormat(letter: "S", version: 3)
  /// The names, digests and keys take less than the last 2 MiB.
  package static let sizeLimit: Int = valuesLimit + Rulebook.sizeLimit + (2 << 20)

  package var seedSlot: SeedSlot
  package var rulebook: Rulebook = Rulebook()
  /// The stored file that these secrets come from. Nil if they are new.
  package private(set) var source: Outline?
  /// In the order of their names, the removed ones too.
  package private(set) var entries: [StoredSecret] = []
  /// Holds what is sealed anew. Guarded memory for each value would run out of mappings.
  private var arena: SecretBytes = SecretBytes()

  package init(seedSlot: SeedSlot) { self.seedSlot = seedSlot }

  package init(stored: Slice<SecretBytes>, keys: WalletKeys) throws {
    let (outline, sealedList, values) = try SecretsFile.parts(of: stored)
    self.init(seedSlot: outline.seedSlot)
    source = outline
    guard let key = keys.secretsKey(for: outline.keySeal),
      let list = SecretsFile.listKey(from: key).open(Array(sealedList), context: outline.keySeal)
    else { throw FormatError.malformed }
    let sharedKey = SecretBytes(copying: key.derive("pinctl secret values"))
    (entries, rulebook) = try Reader.whole(values) { values in
      try Reader.whole(list[...]) { list in
        let entries = try (0..<list.number(in: 0...2 * SecretsFile.countLimit)).map { _ in
          try StoredSecret(
            from: &list, values: &values, version: outline.version, sharedKey: sharedKey)
        }
        guard outline.version >= 2 else { return (entries, Rulebook()) }
        return (entries, try Rulebook(stored: try list.sized(), version: outline.version - 1))
      }
    }
  }

  /// `isUnchanged` says that these are the very secrets of their source.
  package func stored(ancestors: Ancestors, keys: WalletKeys, isUnchanged: Bool = false) -> Pieces {
    let (key, keySeal) = keys.inUse
    let entries = entries.map { entry in
      entry.mapValues { value in
        value.isPadded
          ? value : value.opened(as: entry.name).map { seal($0, as: entry.name) } ?? value
      }
    }
    let list = Writer { writer in
      writer.list(entries) { $0.write(to: writer) }
      writer.sized(rulebook.stored)
    }
    let head = Writer { writer in
      seedSlot.write(to: writer)
      writer.flag(!rulebook.isEmpty)
      writer.sized(keySeal)
      writer.sized(isUnchanged ? source?.firstChecksum ?? [] : [])
      ancestors.write(to: writer)
      // With the seal bound in, the PIN opens no file that the phrase would not.
      writer.sized(SecretsFile.listKey(from: key).seal(list.bytes, context: keySeal))
    }
    var body = [head.bytes[...]]
    for value in entries.flatMap(\.values) {
      body += [head.slice { $0.number(value.sealed.count) }, value.sealed]
    }
    return Pieces(SecretsFile.format, body: body)
  }

  /// Without the removed ones.
  package var names: [String] { entries.filter { !$0.isRemoved }.map(\.name) }

  /// Those of which a value was altered, be it an earlier one.
  package var unreadableNames: [String] {
    entries.filter { entry in entry.values.contains { $0.opened(as: entry.name) == nil } }.map(
      \.name)
  }

  /// False if they come from a file of version 1.
  package var areValuesBound: Bool { source.map { $0.ancestors != nil } ?? true }

  package func value(named name: String) throws -> SecretBytes {
    guard let current = entries[try index(of: name)].current else { throw Failure.removed }
    guard let value = current.opened(as: name) else { throw Failure.valueAltered }
    return value
  }

  /// Returns false, and changes nothing, if that is its value already.
  @discardableResult
  package mutating func set(_ name: String, to value: SecretBytes, replacing: Bool, at now: Int)
    throws -> Bool
  {
    let old = entries.first { $0.name == name } ?? StoredSecret(name: name)
    guard old.isRemoved || replacing else { throw Failure.nameTaken }
    guard !old.isRemoved || names.count < SecretsFile.countLimit else { throw Failure.full }
    guard old.current.flatMap({ $0.opened(as: name) }) != value else { return false }
    // What does not open is of no use, and no value needs two places.
    var entry = old.mapValues { kept in kept.opened(as: name).flatMap { $0 == value ? nil : kept } }
    entry.replace(with: seal(value, as: name), at: now)
    entries.removeAll { $0.name == name }
    entries.insert(entry, at: entries.firstIndex { $0.name > name } ?? entries.count)
    guard valuesSize <= SecretsFile.valuesLimit else { throw Failure.fullOfEarlierValues }
    return true
  }

  /// Its value becomes an earlier one, and its signer stays.
  package mutating func remove(_ name: String, at now: Int) throws {
    let index = try index(of: name)
    guard !entries[index].isRemoved else { throw Failure.removed }
    guard entries.count(where: \.isRemoved) < SecretsFile.countLimit else {
      throw Failure.fullOfEarlierValues
    }
    entries[index].replace(with: nil, at: now)
  }

  /// Erases all its values, and its signer.
  package mutating func purge(_ name: String) throws {
    entries.remove(at: try index(of: name))
    if rulebook[signer: name] != nil { try rulebook.removeSigner(name) }
  }

  /// Brings back an earlier value, counting from 1. Returns when that was replaced or removed.
  @discardableResult
  package mutating func undo(_ name: String, to number: Int = 1, at now: Int) throws -> Int {
    let index = try index(of: name)
    guard let wanted = entries[index].earlier.dropFirst(number - 1).first else {
      throw Failure.noEarlierValue
    }
    guard wanted.value.opened(as: name) != nil else { throw Failure.valueAltered }
    guard !entries[index].isRemoved || names.count < SecretsFile.countLimit else {
      throw Failure.full
    }
    entries[index].bringBack(number - 1, at: now)
    return wanted.until
  }

  /// A name that is left with no value goes, with its signer.
  package mutating func dropUnreadableValues() throws {
    entries = entries.map { entry in entry.mapValues { $0.opened(as: entry.name) == nil ? nil : $0 }
    }
    for entry in entries where entry.values.isEmpty { try purge(entry.name) }
  }

  /// Whether that name has the very same values in both.
  package func hasSameValues(named name: String, as other: SecretsFile) -> Bool {
    let (own, theirs) = (entries.first { $0.name == name }, other.entries.first { $0.name == name })
    return own?.isRemoved == theirs?.isRemoved
      && own?.values.map(\.digest) == theirs?.values.map(\.digest)
  }

  /// The same secrets, each under a new key. It throws if one value does not open.
  package func resealed(seedSlot: SeedSlot) throws -> SecretsFile {
    var copy = SecretsFile(seedSlot: seedSlot)
    (copy.source, copy.rulebook) = (source, rulebook)
    copy.arena = SecretBytes(capacity: valuesSize + entries.flatMap(\.values).count * Key.size)
    copy.entries = try entries.map { entry in
      try entry.mapValues { sealed in
        guard let value = sealed.opened(as: entry.name) else { throw Failure.valueAltered }
        return copy.seal(value, as: entry.name)
      }
    }
    return copy
  }

  private var valuesSize: Int { entries.flatMap(\.values).reduce(0) { $0 + $1.sealed.count } }

  private func index(of name: String) throws -> Int {
    guard let index = entries.firstIndex(where: { $0.name == name }) else {
      throw Failure.unknownName
    }
    return index
  }

  private func seal(_ value: SecretBytes, as name: String) -> StoredSecret.Value {
    let padded = value.padded(toMultipleOf: StoredSecret.Value.paddingBlock)
    let key = Key.random()
    let (start, sealed) = (arena.count, key.seal(padded, context: Array(name.utf8)))
    key.withBytes { arena.append(contentsOf: $0) }
    arena.append(contentsOf: sealed)
    return StoredSecret.Value(
      sealed: arena[(start + Key.size)...], key: arena[start..<start + Key.size],
      digest: Digest.blake2b(sealed), isPadded: true)
  }

  private static func listKey(from secretsKey: Key) -> Key {
    secretsKey.derive("pinctl secret names")
  }
}
