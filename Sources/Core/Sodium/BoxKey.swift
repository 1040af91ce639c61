import CSodium

/// An X25519 key pair, for libsodium's sealed boxes: the public half seals, and only the pair opens.
package struct BoxKey {
  package static let publicKeySize: Int = 32
  /// A one-time public key and a tag are added.
  package static let sealedKeySize: Int = Key.size + 48

  package let publicKey: [UInt8]
  private let secret: SecretBytes

  package init(seed: Key) {
    var publicKey = [UInt8](repeating: 0, count: BoxKey.publicKeySize)
    secret = SecretBytes(count: 32) { crypto_box_seed_keypair(&publicKey, $0, seed.bytes.pointer) }
    self.publicKey = publicKey
  }

  package static func seal(_ key: Key, to publicKey: [UInt8]) -> [UInt8] {
    precondition(publicKey.count == publicKeySize)
    var box = [UInt8](repeating: 0, count: sealedKeySize)
    let status = crypto_box_seal(&box, key.bytes.pointer, UInt64(Key.size), publicKey)
    precondition(status == 0, "no key pair has that public half")
    return box
  }

  package func openKey(_ box: [UInt8]) -> Key? {
    guard box.count == BoxKey.sealedKeySize else { return nil }
    var status: Int32 = -1
    let key = Key {
      status = crypto_box_seal_open($0, box, UInt64(box.count), publicKey, secret.pointer)
    }
    return status == 0 ? key : nil
  }
}
