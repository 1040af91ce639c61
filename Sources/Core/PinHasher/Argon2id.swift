import CHugePages
import CSodium
import Sodium

package struct HashCost: Equatable, Sendable {
  package static let memoryRange: ClosedRange<Int> = 19...4096
  package static let passesRange: ClosedRange<Int> = 2...64
  package static let standard: HashCost = HashCost(mebibytes: 256, passes: 3)
  package static let cheapest: HashCost = HashCost(mebibytes: 19, passes: 2)

  package var mebibytes: Int
  package var passes: Int

  package init(mebibytes: Int, passes: Int) {
    self.mebibytes = mebibytes
    self.passes = passes
  }

  /// Whether it takes a few seconds at most, even on a slow machine.
  package var isBrief: Bool {
    mebibytes * passes <= 4 * HashCost.standard.mebibytes * HashCost.standard.passes
  }
}

package struct OutOfMemory: Error {
  package let cost: HashCost
}

package enum Argon2id {
  package static let saltSize: Int = 32

  /// Call while waiting for a PIN. On an idle machine, getting the pages can take longer than the hash.
  package static func prepare(for cost: HashCost) { hash_memory_prepare(cost.mebibytes << 20) }

  /// Gives back what no hash has taken.
  package static func releasePrepared() { hash_memory_release() }

  /// Version 1.3, one lane. `crypto_pwhash` takes 16 bytes of salt, so the salt is hashed down.
  package static func hash(_ secret: SecretBytes, salt: [UInt8], cost: HashCost) throws -> Key {
    try hash(secret, shortSalt: Digest.blake2b(salt, size: crypto_pwhash_saltbytes()), cost: cost)
  }

  static func hash(_ secret: SecretBytes, shortSalt: [UInt8], cost: HashCost) throws -> Key {
    try Key { output in
      let status = secret.withBytes { input in
        guard let start = input.bindMemory(to: CChar.self).baseAddress else { return Int32(-1) }
        return crypto_pwhash(
          output, UInt64(Key.size), start, UInt64(input.count), shortSalt, UInt64(cost.passes),
          cost.mebibytes << 20, crypto_pwhash_ALG_ARGON2ID13)
      }
      // With the cost in range, only the allocation can fail.
      guard status == 0 else { throw OutOfMemory(cost: cost) }
    }
  }
}
