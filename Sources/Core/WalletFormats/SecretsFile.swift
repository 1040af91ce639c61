import Coding
import Sodium

/// The data folder's `secrets`. Values are sealed one by one, so only the one asked for is opened.
package struct SecretsFile {
  package enum Failure: Error {
    case unknownName, nameTaken, full, valueAltered
  }

  package static let countLimit: Int = 1000
  package static let valueLimit: Int = 64 << 10
  package static let format: StoredFormat = StoredFormat(letter: "S", version: 1)
  package static let sizeLimit: Int = countLimit * (valueLimit + 256)

  package let seedSlot: SeedSlot
  private let namesKey: Key
  private let valuesKey: Key
  package private(set) var names: [String] = []
  private var sealedValues: [Slice<SecretBytes>] = []

  package init(seedSlot: SeedSlot, walletKey: Key) {
    self.seedSlot = seedSlot
    namesKey = walletKey.derive("pinctl secret names")
    valuesKey = walletKey.derive("pinctl secret values")
  }

  package init(stored: SecretBytes, walletKey: Key) throws {
    self = try SecretsFile.format.decode(stored) { reader, _ in
      try SecretsFile(from: &reader, walletKey: walletKey)
    }
  }

  /// What an intact file tells without a key. It is empty if no value follows the sealed names.
  package static func outline(of stored: SecretBytes) throws -> (seedSlot: SeedSlot, isEmpty: Bool)
  {
    try format.decode(stored) { reader, _ in
      let slot = try SeedSlot(from: &reader)
      _ = try reader.sized()
      return (slot, reader.takeRest().isEmpty)
    }
  }

  private init(from reader: inout Reader, walletKey: Key) throws {
    self.init(seedSlot: try SeedSlot(from: &reader), walletKey: walletKey)
    guard let list = namesKey.open(Array(try reader.sized())) else { throw FormatError.malformed }
    names = try Reader.whole(list[...]) { list in
      try (0..<list.number(in: 0...SecretsFile.countLimit)).map { _ in try list.text() }
    }
    sealedValues = try names.map { _ in try reader.sized() }
  }

  package var stored: SecretBytes {
    let list = Writer { writer in
      writer.number(names.count)
      for name in names { writer.text(name) }
    }
    return SecretsFile.format.encode { writer in
      seedSlot.write(to: writer)
      writer.sized(namesKey.seal(list.bytes))
      for value in sealedValues { writer.sized(value) }
    }
  }

  package func value(named name: String) throws -> SecretBytes {
    guard let index = names.firstIndex(of: name) else { throw Failure.unknownName }
    guard let value = valuesKey.open(Array(sealedValues[index]), context: Array(name.utf8)) else {
      throw Failure.valueAltered
    }
    return value
  }

  /// Those whose values were altered.
  package var unreadableNames: [String] { names.filter { (try? value(named: $0)) == nil } }

  package mutating func set(_ name: String, to value: SecretBytes, replacing: Bool) throws {
    if names.contains(name) {
      guard replacing else { throw Failure.nameTaken }
      try remove(name)
    }
    guard names.count < SecretsFile.countLimit else { throw Failure.full }
    let index = names.firstIndex { $0 > name } ?? names.count
    names.insert(name, at: index)
    sealedValues.insert(
      SecretBytes(valuesKey.seal(value, context: Array(name.utf8)))[...], at: index)
  }

  package mutating func add(contentsOf other: SecretsFile) throws {
    for name in other.names { try set(name, to: try other.value(named: name), replacing: false) }
  }

  package mutating func remove(_ name: String) throws {
    guard let index = names.firstIndex(of: name) else { throw Failure.unknownName }
    names.remove(at: index)
    sealedValues.remove(at: index)
  }
}
