import Coding
import Sodium

/// The state folder's `rulebook`. A preview comes before the PIN, and so reads this copy. Whoever can
/// write that folder can forge it, so the gate compares it with the true one.
package struct RulebookCopy {
  package static let name: String = "rulebook"
  package static let format: StoredFormat = StoredFormat(letter: "R", version: 2)
  package static let sizeLimit: Int = Rulebook.sizeLimit + 1024

  package let rulebook: Rulebook
  /// Of the `secrets` that it was taken from. With another one in place, it is stale.
  package let secretsChecksum: [UInt8]
  /// Opens the spending record, and seals the details of a refusal.
  package let keyBeforePin: Key

  package init(of rulebook: Rulebook, secretsChecksum: [UInt8], walletKey: Key) {
    self.rulebook = rulebook
    self.secretsChecksum = secretsChecksum
    keyBeforePin = walletKey.beforePin
  }

  package init(stored: SecretBytes, deviceKey: Key) throws {
    let (sealed, version) = try RulebookCopy.format.decode(stored) { (try $0.sizedBytes(), $1) }
    guard let plain = deviceKey.derive("pinctl rulebook").open(sealed) else {
      throw FormatError.malformed
    }
    (secretsChecksum, keyBeforePin, rulebook) = try Reader.whole(plain[...]) {
      (
        try $0.fixed(Digest.size), try $0.key(),
        try Rulebook(stored: try $0.sized(), version: version)
      )
    }
  }

  package var plain: SecretBytes {
    Writer { writer in
      writer.fixed(secretsChecksum)
      writer.key(keyBeforePin)
      writer.sized(rulebook.stored)
    }.bytes
  }

  package func stored(deviceKey: Key) -> SecretBytes {
    RulebookCopy.format.encode { $0.sized(deviceKey.derive("pinctl rulebook").seal(plain)) }
  }
}

extension Key {
  /// Of a wallet key: the one part of it that the state folder holds.
  package var beforePin: Key { derive("pinctl before the pin") }
}
