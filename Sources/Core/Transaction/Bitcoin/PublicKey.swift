import CSecp256k1
import Sodium

/// A point on secp256k1. All arithmetic is libsecp256k1's.
struct PublicKey {
  /// It holds no secret, and the library only reads it.
  nonisolated(unsafe) private static let context: OpaquePointer = secp256k1_context_create(
    UInt32(SECP256K1_FLAGS_TYPE_CONTEXT | SECP256K1_FLAGS_BIT_CONTEXT_VERIFY))

  private var point: secp256k1_pubkey = secp256k1_pubkey()

  init?(serialized: [UInt8]) {
    guard secp256k1_ec_pubkey_parse(PublicKey.context, &point, serialized, serialized.count) == 1
    else {
      return nil
    }
  }

  /// `signature` is r and then s. Nil if it is no key's.
  init?(signerOf hash: [UInt8], signature: [UInt8], parity: Int) {
    var parsed = secp256k1_ecdsa_recoverable_signature()
    guard
      secp256k1_ecdsa_recoverable_signature_parse_compact(
        PublicKey.context, &parsed, signature, Int32(parity)) == 1,
      secp256k1_ecdsa_recover(PublicKey.context, &point, &parsed, hash) == 1
    else { return nil }
  }

  /// x and then y.
  var coordinates: [UInt8] {
    var (point, bytes, size) = (point, [UInt8](repeating: 0, count: 65), 65)
    let flags = UInt32(SECP256K1_FLAGS_TYPE_COMPRESSION)
    secp256k1_ec_pubkey_serialize(PublicKey.context, &bytes, &size, &point, flags)
    return Array(bytes.dropFirst())
  }

  var compressed: [UInt8] {
    var (point, bytes, size) = (point, [UInt8](repeating: 0, count: 33), 33)
    let flags = UInt32(SECP256K1_FLAGS_TYPE_COMPRESSION | SECP256K1_FLAGS_BIT_COMPRESSION)
    secp256k1_ec_pubkey_serialize(PublicKey.context, &bytes, &size, &point, flags)
    return bytes
  }

  /// This point plus `tweak` times the generator. Nil if that is no valid key.
  func adding(_ tweak: [UInt8]) -> PublicKey? {
    var sum = self
    return secp256k1_ec_pubkey_tweak_add(PublicKey.context, &sum.point, tweak) == 1 ? sum : nil
  }

  /// What a Taproot output holds for this internal key and no scripts (BIP 86).
  static func taprootOutputKey(for compressed: [UInt8]) -> [UInt8]? {
    let x = Array(compressed.dropFirst())
    // Taproot knows a key by its x alone, and takes the point whose y is even.
    let tweaked = PublicKey(serialized: [2] + x)?.adding(Hash.tagged("TapTweak", x))
    return tweaked.map { Array($0.compressed.dropFirst()) }
  }
}

/// A public key from which others follow, by BIP 32.
struct ExtendedKey {
  static let firstHardenedIndex: UInt32 = 1 << 31

  let key: PublicKey
  let chainCode: [UInt8]

  /// Nil for a hardened index, which takes the private key.
  func child(_ index: UInt32) -> ExtendedKey? {
    guard index < ExtendedKey.firstHardenedIndex else { return nil }
    let indexBytes = withUnsafeBytes(of: index.bigEndian) { [UInt8]($0) }
    let mixed = Digest.hmacSHA512(key.compressed + indexBytes, key: chainCode)
    return key.adding(Array(mixed[..<32])).map {
      ExtendedKey(key: $0, chainCode: Array(mixed[32...]))
    }
  }
}
