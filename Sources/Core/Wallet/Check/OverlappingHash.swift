import Pin
import PinHasher
import Platform
import WalletFormats

/// The hash of one guess. A helper takes a while to tell its count, and the hash may use that time.
final class OverlappingHash {
  private let pin: Pin
  private let salt: [UInt8]
  private let cost: HashCost
  /// The same hash, if it was begun while the PIN was typed.
  private let begun: Background<HashedPin?>?
  private var done: Result<HashedPin, any Error>?

  init(of pin: Pin, salt: [UInt8], cost: HashCost, early: EarlyHash?) {
    begun = early?.take(of: pin, salt: salt, cost: cost)
    self.pin = pin
    self.salt = salt
    self.cost = cost
  }

  /// Hashes now, unless that would take so long that the helper could give up on us. A failure is
  /// kept for `finish`, since the count may yet refuse the guess.
  func runWhileHelperWorks() {
    if cost.isBrief { done = Result { try finish() } }
  }

  func finish() throws -> HashedPin {
    try done?.get() ?? begun?.value.flatMap { $0 } ?? HashedPin(pin, salt: salt, cost: cost)
  }
}
