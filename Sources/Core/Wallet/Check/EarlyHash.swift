import Pin
import PinHasher
import Platform
import Sodium
import WalletFormats

/// Hashes what is being typed, so that the answer can come at Enter. A hash alone tells nothing: nothing is
/// counted, compared with the wallet or sent until `PinCheck` takes it.
package final class EarlyHash {
  private static let leastDigits: Int = 6

  private let salt: [UInt8]
  private let settings: Settings
  private var latest: (pin: Pin, work: Background<HashedPin?>)?

  /// Nil unless there is a core and memory for a second hash beside a stale one, which cannot be stopped. Nil too for a wallet that
  /// cannot be read, since the check will say why.
  package init?(for wallet: Wallet) {
    guard Background<Void>.hasOwnCore, let current = try? wallet.snapshot(),
      Memory.hasRoom(for: 3 * current.settings.cost.mebibytes << 20)
    else { return nil }
    (salt, settings) = (current.keys.pinSalt, current.settings)
  }

  deinit { Argon2id.releasePrepared() }

  /// Call when no key is waiting. Returns whether to call again soon, since a stale hash is still running.
  package func offer(_ typed: SecretBytes) -> Bool {
    let pin = try? Pin(typed, kind: settings.pinKind)
    if let latest, latest.pin == pin { return false }
    guard latest?.work.isDone != false else {
      // The stale one has the pages that were prepared.
      Argon2id.prepare(for: settings.cost)
      return true
    }
    latest = nil
    guard let pin, pin.bytes.count >= EarlyHash.leastDigits else { return false }
    let work = Background { [salt, settings] in try? HashedPin(pin, salt: salt, cost: settings.cost)
    }
    latest = work.map { (pin, $0) }
    return false
  }

  /// Nil unless it is the hash of exactly these. Any other is given up.
  func take(of pin: Pin, salt: [UInt8], cost: HashCost) -> Background<HashedPin?>? {
    guard let (hashed, work) = latest.take() else { return nil }
    return hashed == pin && salt == self.salt && cost == settings.cost ? work : nil
  }
}
