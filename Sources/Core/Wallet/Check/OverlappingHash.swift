import Pin
import PinHasher
import WalletFormats

/// The hash of one guess. A helper takes a while to tell its count, and the hash may use that time.
final class OverlappingHash {
  private let pin: Pin
  private let salt: [UInt8]
  private let cost: HashCost
  private var early: Result<HashedPin, any Error>?

  init(of pin: Pin, salt: [UInt8], cost: HashCost) {
    self.pin = pin
    self.salt = salt
    self.cost = cost
  }

  /// Hashes now, unless that would take so long that the helper could give up on us. A failure is
  /// kept for `finish`, since the count may yet refuse the guess.
  func runWhileHelperWorks() {
    if cost.isBrief { early = Result { try finish() } }
  }

  func finish() throws -> HashedPin { try early?.get() ?? HashedPin(pin, salt: salt, cost: cost) }
}
