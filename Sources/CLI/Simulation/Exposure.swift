import Backend
import Lockout
import PinHasher
import Wallet
import WalletFormats

/// What a wallet's settings allow a guesser. It follows from the settings alone, whatever was run.
package struct Exposure {
  static let sixDigitPins: Int = 1_000_000
  /// hashcat's Argon2id on one RTX 4090, from its pull request 4284.
  private static let gpuReference: (hashesPerSecond: Double, cost: HashCost) = (
    1667, HashCost(mebibytes: 64, passes: 3)
  )

  package let settings: Settings
  /// Whether the wallet under test has an enrolment that does not keep its backend's claim.
  package let isUnsafe: Bool
  private let usesDeviceKey: Bool

  package init(settings: Settings, isUnsafe: Bool = false, usesDeviceKey: Bool = true) {
    self.usesDeviceKey = usesDeviceKey
    self.settings = settings
    self.isUnsafe = isUnsafe
  }

  package var protection: String {
    settings.backend.kind.protection(isUnsafe: isUnsafe, usesDeviceKey: usesDeviceKey)
  }

  /// The N of "1 in N" that all the tries together hit a random six-digit PIN.
  package var odds: Int { Exposure.sixDigitPins / settings.policy.limit }

  /// How soon a guesser who sits out every wait has used all the tries.
  var secondsForAllTries: Int { settings.policy.schedule.reduce(0, +) }

  /// For all six-digit PINs on one GPU. Nil if the backend leaves nothing to try them against.
  package var offlineGPUSeconds: Int? {
    guard isUnsafe || !Scenario.offline.isMeantToHold(with: settings.backend.kind) else {
      return nil
    }
    return Int(gpuSeconds(forGuesses: Double(Exposure.sixDigitPins)).rounded())
  }

  /// An estimate. The GPU is bound by memory traffic, so its rate falls as that grows.
  func gpuSeconds(forGuesses guesses: Double) -> Double {
    // Each pass reads a block and writes one, and each pass but the first also reads the old block.
    let traffic = { (cost: HashCost) in Double(cost.mebibytes * (3 * cost.passes - 1)) }
    let reference = Exposure.gpuReference
    return guesses / reference.hashesPerSecond * traffic(settings.cost) / traffic(reference.cost)
  }
}
