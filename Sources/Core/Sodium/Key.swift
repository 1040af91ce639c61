import CSodium

/// A 256-bit key. Each use takes a key of its own, derived under a label.
package struct Key: Equatable {
  package static let size: Int = 32
  /// What `seal` adds: a 24-byte nonce in front and a 16-byte tag behind.
  package static let sealOverhead: Int = 40
  package static let nonceSize: Int = 24

  /// Never handed out, since whoever held it could change the key.
  let bytes: SecretBytes

  /// Takes a copy.
  package init?(_ bytes: some Collection<UInt8>) {
    guard bytes.count == Key.size else { return nil }
    self.bytes = SecretBytes(bytes)
  }

  package init(_ fill: (UnsafeMutablePointer<UInt8>) throws -> Void) rethrows {
    bytes = try SecretBytes(count: Key.size, fill)
  }

  package static func random() -> Key { Key { randombytes_buf($0, size) } }

  /// Lends the key's bytes for the length of the call.
  package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows
    -> Result
  {
    try bytes.withBytes(body)
  }

  /// BLAKE2b-256 of the label, and of `other` if given, keyed with this key.
  package func derive(_ label: String, with other: Key? = nil) -> Key {
    let message = SecretBytes(label.utf8)
    if let other { message.append(contentsOf: other.bytes) }
    return Key {
      crypto_generichash(
        $0, Key.size, message.pointer, UInt64(message.count), bytes.pointer, Key.size)
    }
  }

  /// Keyed BLAKE2b-256.
  package func tag(for message: [UInt8]) -> [UInt8] {
    var tag = [UInt8](repeating: 0, count: Digest.size)
    crypto_generichash(&tag, tag.count, message, UInt64(message.count), bytes.pointer, Key.size)
    return tag
  }

  /// XChaCha20-Poly1305 under a random nonce. `context` is authenticated but not stored. A nonce
  /// that is given must never have been used with this key for anything else.
  package func seal(
    _ plain: SecretBytes, context: [UInt8] = [], nonce: [UInt8] = Random.bytes(Key.nonceSize)
  ) -> [UInt8] {
    precondition(nonce.count == Key.nonceSize)
    var box = [UInt8](repeating: 0, count: plain.count + Key.sealOverhead - Key.nonceSize)
    crypto_aead_xchacha20poly1305_ietf_encrypt(
      &box, nil, plain.pointer, UInt64(plain.count), context, UInt64(context.count), nil, nonce,
      bytes.pointer)
    return nonce + box
  }

  /// Nil if the key or the context is another, or a byte has changed.
  package func open(_ sealed: [UInt8], context: [UInt8] = []) -> SecretBytes? {
    guard sealed.count >= Key.sealOverhead else { return nil }
    let box = Array(sealed[Key.nonceSize...])
    var status: Int32 = -1
    let plain = SecretBytes(count: sealed.count - Key.sealOverhead) {
      status = crypto_aead_xchacha20poly1305_ietf_decrypt(
        $0, nil, nil, box, UInt64(box.count), context, UInt64(context.count), sealed, bytes.pointer)
    }
    return status == 0 ? plain : nil
  }

  package func seal(_ key: Key) -> [UInt8] { seal(key.bytes) }
  package func openKey(_ sealed: [UInt8]) -> Key? { open(sealed).flatMap { Key($0) } }
}

extension SecretBytes {
  /// A copy of a key, in guarded memory of its own.
  package convenience init(copying key: Key) { self.init(key.bytes) }
}
