import Coding
import Sodium

/// Which keyring of which provider. Only where that one is in sight does a missing item mean a removed one.
struct Home: Equatable {
  let provider: String
  /// Its path on the bus, which is made from its name.
  let path: String
  /// What tells two of one name apart: when it was made, or else the number of its `KeyringMark`.
  let identity: Int

  /// For people.
  var name: String { String(path.split(separator: "/").last ?? "") }
}

/// All that pinctl stores of a keyring enrolment.
struct KeyringHandle {
  private static let idSize: Int = 16

  /// Of its item.
  let name: String
  /// Nil in a handle from before version 1.2.
  let home: Home?

  static func make(in home: Home) -> SecretBytes {
    Writer { writer in
      writer.fixed(Random.bytes(idSize))
      writer.text(home.provider)
      writer.text(home.path)
      writer.number(home.identity, size: 8)
    }.bytes
  }

  init(stored: SecretBytes) throws {
    (name, home) = try Reader.whole(stored[...]) { reader in
      let name = try reader.fixed(KeyringHandle.idSize).hex
      guard stored.count > KeyringHandle.idSize else { return (name, nil) }
      return (
        name,
        Home(
          provider: try reader.text(), path: try reader.text(), identity: try reader.number(size: 8)
        )
      )
    }
  }
}
