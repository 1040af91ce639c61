import CSodium

/// An Ed25519 key pair.
package struct SigningKey {
  package let publicKey: [UInt8]
  private let secret: SecretBytes

  package init(seed: Key) {
    var publicKey = [UInt8](repeating: 0, count: 32)
    secret = SecretBytes(count: 64) { crypto_sign_seed_keypair(&publicKey, $0, seed.bytes.pointer) }
    self.publicKey = publicKey
  }

  package func signature(for message: [UInt8]) -> [UInt8] {
    var signature = [UInt8](repeating: 0, count: 64)
    crypto_sign_detached(&signature, nil, message, UInt64(message.count), secret.pointer)
    return signature
  }
}
