import Pin
import PinHasher
import Sodium

/// A PIN's hash. It does not say whether the PIN is right.
package struct HashedPin {
  package let salt: [UInt8]
  private let hash: Key

  package init(_ pin: Pin, salt: [UInt8] = Random.bytes(Argon2id.saltSize), cost: HashCost) throws {
    self.salt = salt
    hash = try Argon2id.hash(pin.bytes, salt: salt, cost: cost)
  }

  /// The keys for one enrolment. With its device key in them, no PIN can be tested without the state
  /// folder. Nil is for an enrolment that was made without: see `KeysFile.usesDeviceKey`.
  package func keys(deviceKey: Key?) -> PinKeys {
    PinKeys(
      proof: hash.derive("pinctl proof", with: deviceKey),
      localKey: hash.derive("pinctl half", with: deviceKey))
  }
}

/// The two keys that a PIN yields for one enrolment.
package struct PinKeys {
  /// Goes to the backend.
  package let proof: Key
  /// Never leaves the process, so the backend cannot open the PIN slot by itself.
  fileprivate let localKey: Key

  /// The key of the PIN slot.
  package func slotKey(share: Key) -> Key { localKey.derive("pinctl pin slot", with: share) }
}
