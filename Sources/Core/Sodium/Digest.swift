import CSodium

package enum Digest {
  package static let size: Int = 32

  package static func blake2b(_ bytes: some Collection<UInt8>, size: Int = size) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: size)
    lend(bytes) { crypto_generichash(&digest, size, $0, $1, nil, 0) }
    return digest
  }

  package static func sha256(_ bytes: some Collection<UInt8>) -> SecretBytes {
    SecretBytes(count: size) { digest in lend(bytes) { crypto_hash_sha256(digest, $0, $1) } }
  }

  /// For what is no secret, since guarded memory takes system calls.
  package static func publicSHA256(_ bytes: some Collection<UInt8>) -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: size)
    lend(bytes) { crypto_hash_sha256(&digest, $0, $1) }
    return digest
  }

  package static func hmacSHA512(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
    precondition(sodiumIsReady && key.count == crypto_auth_hmacsha512_keybytes())
    var tag = [UInt8](repeating: 0, count: crypto_auth_hmacsha512_bytes())
    crypto_auth_hmacsha512(&tag, message, UInt64(message.count), key)
    return tag
  }

  /// Takes the same time wherever the difference lies.
  package static func areEqual(_ left: [UInt8], _ right: [UInt8]) -> Bool {
    left.count == right.count && sodium_memcmp(left, right, left.count) == 0
  }

  private static func lend(
    _ bytes: some Collection<UInt8>, to call: (UnsafePointer<UInt8>?, UInt64) -> Int32
  ) {
    precondition(sodiumIsReady)
    let status = bytes.withContiguousStorageIfAvailable { call($0.baseAddress, UInt64($0.count)) }
    if status == nil { lend(SecretBytes(bytes), to: call) }
  }
}

/// `Digest.blake2b` of bytes that come in parts.
package final class RunningDigest {
  private let state: UnsafeMutableRawPointer = .allocate(
    byteCount: crypto_generichash_statebytes(), alignment: 64)

  package init() {
    precondition(sodiumIsReady)
    crypto_generichash_init(OpaquePointer(state), nil, 0, Digest.size)
  }

  deinit { state.deallocate() }

  package func add(_ bytes: SecretBytes) {
    crypto_generichash_update(OpaquePointer(state), bytes.pointer, UInt64(bytes.count))
  }

  package func finish() -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: Digest.size)
    crypto_generichash_final(OpaquePointer(state), &digest, Digest.size)
    return digest
  }
}

package enum Random {
  package static func bytes(_ count: Int) -> [UInt8] {
    precondition(sodiumIsReady)
    var bytes = [UInt8](repeating: 0, count: count)
    randombytes_buf(&bytes, count)
    return bytes
  }

  package static func number(below limit: Int) -> Int {
    precondition(sodiumIsReady)
    return Int(randombytes_uniform(UInt32(limit)))
  }
}
