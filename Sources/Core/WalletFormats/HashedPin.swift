import Pin
import PinHasher
import Sodium

/// The two keys that a PIN yields. Neither says whether the PIN is right.
package struct HashedPin {
  package let salt: [UInt8]
  /// Goes to the backend.
  package let proof: Key
  /// Never leaves the process, so the backend cannot open the PIN slot by itself.
  private let localKey: Key

  package init(_ pin: Pin, salt: [UInt8] = Random.bytes(Argon2id.saltSize), cost: HashCost) throws {
    let hash = try Argon2id.hash(pin.bytes, salt: salt, cost: cost)
    self.salt = salt
    proof = hash.derive("pinctl proof")
    localKey = hash.derive("pinctl half")
  }

  /// The key of the PIN slot.
  package func slotKey(share: Key) -> Key { localKey.derive("pinctl pin slot", with: share) }
}
