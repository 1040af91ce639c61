import Coding
import Sodium

/// The state folder's `finger-reach`, sealed under the finger share: the keys of the values that have no
/// signer. It has no other key of `secrets`, so no program gets more from a finger.
package struct FingerReach {
  private struct Entry {
    let name: String
    let digest: [UInt8]
    let key: Slice<SecretBytes>
    /// Its place among the values of `secrets`.
    let index: Int
  }

  package static let name: String = "finger-reach"
  package static let sizeLimit: Int = 1 << 20
  private static let format: StoredFormat = StoredFormat(letter: "F", version: 1)

  /// Seals the history's record of a finger's use, and nothing else.
  package let historyKey: Key
  private let secretsChecksum: [UInt8]
  private var entries: [Entry] = []

  /// `checksum` is that of the stored file.
  package init(of secrets: SecretsFile, checksum: [UInt8], walletKey: Key) {
    (historyKey, secretsChecksum) = (walletKey.forFingerUses, checksum)
    var index = 0
    for secret in secrets.entries {
      // A value that is not padded shares its key with others.
      if let value = secret.current, value.isPadded, secrets.rulebook[signer: secret.name] == nil {
        entries.append(Entry(name: secret.name, digest: value.digest, key: value.key, index: index))
      }
      index += secret.values.count
    }
  }

  package init(stored: SecretBytes, share: Key, deviceKey: Key) throws {
    let sealed = try FingerReach.format.decode(stored) { reader, _ in try reader.sizedBytes() }
    guard let plain = FingerReach.key(share, deviceKey).open(sealed) else {
      throw FormatError.malformed
    }
    (historyKey, secretsChecksum, entries) = try Reader.whole(plain[...]) { reader in
      (
        try reader.key(), try reader.fixed(Digest.size),
        try reader.list {
          Entry(
            name: try $0.text(), digest: try $0.fixed(Digest.size), key: try $0.take(Key.size),
            index: try $0.number())
        }
      )
    }
  }

  package func stored(share: Key, deviceKey: Key) -> SecretBytes {
    let plain = Writer { writer in
      writer.key(historyKey)
      writer.fixed(secretsChecksum)
      writer.list(entries) { entry in
        writer.text(entry.name)
        writer.fixed(entry.digest)
        writer.fixed(entry.key)
        writer.number(entry.index)
      }
    }
    return FingerReach.format.encode {
      $0.sized(FingerReach.key(share, deviceKey).seal(plain.bytes))
    }
  }

  /// Nil unless it reaches them all, in this very `secrets`.
  package func values(named names: [String], in storedSecrets: SecretBytes) throws -> [SecretBytes]?
  {
    let (outline, _, rest) = try SecretsFile.parts(of: storedSecrets[...])
    guard outline.checksum == secretsChecksum else { return nil }
    let values = try names.compactMap { name in entries.first { $0.name == name } }.compactMap {
      entry in
      var reader = Reader(rest)
      for _ in 0..<entry.index { _ = try reader.sized() }
      return StoredSecret.Value(
        sealed: try reader.sized(), key: entry.key, digest: entry.digest, isPadded: true
      ).opened(as: entry.name)
    }
    return values.count == names.count ? values : nil
  }

  private static func key(_ share: Key, _ deviceKey: Key) -> Key {
    deviceKey.derive("pinctl finger reach", with: share)
  }
}

extension Key {
  /// Of a wallet key.
  var forFingerUses: Key { derive("pinctl finger uses") }
}
