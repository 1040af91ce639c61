import CSecp256k1
import Sodium
import Transaction

/// An Ethereum account's key, in guarded memory.
package final class PrivateKey {
  static let size: Int = 32

  package let address: EthereumAddress
  private let secret: SecretBytes
  private let context: OpaquePointer

  /// Nil if the bytes are no key of the curve.
  init?(_ secret: SecretBytes) {
    let flags = UInt32(SECP256K1_CONTEXT_SIGN | SECP256K1_CONTEXT_VERIFY)
    guard secret.count == PrivateKey.size, let context = secp256k1_context_create(flags) else {
      return nil
    }
    var point = secp256k1_pubkey()
    // Blinding hides the key from whoever times the arithmetic.
    guard secp256k1_context_randomize(context, Random.bytes(32)) == 1,
      secret.lend({ secp256k1_ec_pubkey_create(context, &point, $0) }) == 1
    else {
      secp256k1_context_destroy(context)
      return nil
    }
    (self.secret, self.context) = (secret, context)
    address = PrivateKey.address(of: point, context)
  }

  deinit { secp256k1_context_destroy(context) }

  /// r and then s, by RFC 6979 and with the low s. Nil if it does not verify: a signature that a fault
  /// has spoiled can give the key away.
  package func sign(hash: [UInt8]) -> (signature: [UInt8], parity: Int)? {
    var made = secp256k1_ecdsa_recoverable_signature()
    var (compact, parity): ([UInt8], Int32) = ([UInt8](repeating: 0, count: 64), 0)
    guard hash.count == 32,
      secret.lend({ secp256k1_ecdsa_sign_recoverable(context, &made, hash, $0, nil, nil) }) == 1,
      secp256k1_ecdsa_recoverable_signature_serialize_compact(context, &compact, &parity, &made)
        == 1,
      parity <= 1, signer(of: hash, compact, parity) == address
    else { return nil }
    return (compact, Int(parity))
  }

  /// As a chain finds it, from the very bytes that are printed.
  private func signer(of hash: [UInt8], _ compact: [UInt8], _ parity: Int32) -> EthereumAddress? {
    var (recoverable, plain) = (
      secp256k1_ecdsa_recoverable_signature(), secp256k1_ecdsa_signature()
    )
    var point = secp256k1_pubkey()
    guard
      secp256k1_ecdsa_recoverable_signature_parse_compact(context, &recoverable, compact, parity)
        == 1,
      secp256k1_ecdsa_recover(context, &point, &recoverable, hash) == 1,
      secp256k1_ecdsa_signature_parse_compact(context, &plain, compact) == 1,
      secp256k1_ecdsa_verify(context, &plain, hash, &point) == 1
    else { return nil }
    return PrivateKey.address(of: point, context)
  }

  private static func address(of point: secp256k1_pubkey, _ context: OpaquePointer)
    -> EthereumAddress
  {
    var (point, size) = (point, 65)
    var bytes = [UInt8](repeating: 0, count: size)
    secp256k1_ec_pubkey_serialize(context, &bytes, &size, &point, UInt32(SECP256K1_EC_UNCOMPRESSED))
    return EthereumAddress(publicKey: Array(bytes.dropFirst()))
  }
}

extension SecretBytes {
  fileprivate func lend(_ body: (UnsafePointer<UInt8>) -> Int32) -> Int32 {
    withBytes { $0.bindMemory(to: UInt8.self).baseAddress.map(body) ?? 0 }
  }
}
