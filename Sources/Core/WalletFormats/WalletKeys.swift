import Coding
import Sodium

/// What the PIN or the phrase opens.
///
/// The wallet key lasts until a rotation. The secrets key is new with each PIN, so that an old copy opens
/// no later secret. `secrets` carries that key sealed to the phrase, which need not be typed for that.
package struct WalletKeys {
  private static let idSize: Int = 16
  private static let earlierLimit: Int = 3
  /// Of the `keySeal` in `secrets`: the key's id, and the key in a box that the wallet key seals.
  static let sealSize: Int = idSize + BoxKey.sealedKeySize + Key.sealOverhead

  package let walletKey: Key
  /// Nil for a wallet from before version 2.0 whose phrase has not been typed since.
  package private(set) var phrasePublicKey: [UInt8]?
  /// The first is in use. The others are for a `secrets` that has yet to be sealed anew. With none, the
  /// wallet key stands in.
  private var secretsKeys: [Key] = []
  /// Only if the phrase was typed. It is never stored.
  private var phraseKey: BoxKey?

  init(walletKey: Key, phraseKey: BoxKey) {
    self.walletKey = walletKey
    self.phraseKey = phraseKey
    phrasePublicKey = phraseKey.publicKey
  }

  /// From the PIN slot.
  package init(stored: SecretBytes) throws {
    var reader = Reader(stored[...])
    walletKey = try reader.key()
    guard stored.count > Key.size else { return }
    phrasePublicKey = try reader.fixed(BoxKey.publicKeySize)
    secretsKeys = try reader.list { try $0.key() }
  }

  var stored: SecretBytes {
    Writer { writer in
      writer.key(walletKey)
      guard let phrasePublicKey else { return }
      writer.fixed(phrasePublicKey)
      writer.list(secretsKeys, writer.key)
    }.bytes
  }

  /// The same keys, for a wallet that has learned the public half of its phrase's key.
  package func knowing(phrasePublicKey: [UInt8]?) -> WalletKeys {
    var keys = self
    keys.phrasePublicKey = phrasePublicKey ?? self.phrasePublicKey
    return keys
  }

  /// With a new secrets key, if the phrase could open that. They still open a `secrets` with this seal,
  /// since the commit comes before that file is sealed anew. Nil stands for one that cannot be read.
  package func renewed(opening keySeal: [UInt8]? = nil) -> WalletKeys {
    guard phrasePublicKey != nil else { return self }
    let earlier =
      keySeal.flatMap(secretsKey).map { [$0] } ?? Array(secretsKeys.prefix(WalletKeys.earlierLimit))
    var keys = self
    keys.secretsKeys = [.random()] + earlier.filter { $0 != walletKey }
    keys.phraseKey = nil
    return keys
  }

  /// Whether a `secrets` with this seal is under the key that is in use.
  package func isInUse(_ keySeal: [UInt8]) -> Bool {
    keySeal.prefix(WalletKeys.idSize).elementsEqual(secretsKeys.first.map(WalletKeys.id) ?? [])
  }

  /// Nil if the seal is of a key that these do not reach.
  package func secretsKey(for keySeal: [UInt8]) -> Key? {
    guard !keySeal.isEmpty else { return walletKey }
    if let key = secretsKeys.first(where: { keySeal.starts(with: WalletKeys.id(of: $0)) }) {
      return key
    }
    guard let box = boxSealer.open(Array(keySeal.dropFirst(WalletKeys.idSize))) else { return nil }
    return phraseKey?.openKey(Array(box))
  }

  /// What to write `secrets` with.
  var inUse: (key: Key, seal: [UInt8]) {
    precondition(phraseKey == nil, "what the phrase opens must be renewed before it writes")
    guard let key = secretsKeys.first, let phrasePublicKey else { return (walletKey, []) }
    let box = SecretBytes(BoxKey.seal(key, to: phrasePublicKey))
    return (key, WalletKeys.id(of: key) + boxSealer.seal(box))
  }

  /// Anyone who has a public key can make a box for it, so the wallet key vouches for this one.
  private var boxSealer: Key { walletKey.derive("pinctl secrets key") }

  private static func id(of key: Key) -> [UInt8] {
    Array(key.tag(for: Array("pinctl secrets key id".utf8)).prefix(idSize))
  }
}
