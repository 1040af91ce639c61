import CBotan
import Sodium

/// The hashes of Bitcoin and Ethereum, from libsodium and Botan.
package enum Hash {
  static func sha256(_ bytes: some Collection<UInt8>) -> [UInt8] { Digest.publicSHA256(bytes) }
  static func doubleSHA256(_ bytes: some Collection<UInt8>) -> [UInt8] { sha256(sha256(bytes)) }

  static func hash160(_ bytes: some Collection<UInt8>) -> [UInt8] {
    botan("RIPEMD-160", size: 20, of: sha256(bytes))
  }

  /// With Keccak's own padding, which is not that of SHA-3.
  package static func keccak256(_ bytes: some Collection<UInt8>) -> [UInt8] {
    botan("Keccak-1600(256)", size: 32, of: bytes)
  }

  /// As BIP 340 defines it.
  static func tagged(_ tag: String, _ bytes: [UInt8]) -> [UInt8] {
    sha256(sha256(tag.utf8) + sha256(tag.utf8) + bytes)
  }

  /// It makes no copy of the bytes, which may be secret.
  private static func botan(_ name: String, size: Int, of bytes: some Collection<UInt8>) -> [UInt8]
  {
    var state: botan_hash_t?
    var digest = [UInt8](repeating: 0, count: size)
    defer { botan_hash_destroy(state) }
    let statuses = [
      botan_hash_init(&state, name, 0),
      bytes.withContiguousStorageIfAvailable { botan_hash_update(state, $0.baseAddress, $0.count) },
      botan_hash_final(state, &digest),
    ]
    precondition(statuses == [0, 0, 0], "Botan lacks \(name)")
    return digest
  }
}
