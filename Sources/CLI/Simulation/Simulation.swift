import Backend
import Pin
import PinHasher
import Platform
import Sodium
import Wallet
import WalletFormats

/// Runs brute-force scenarios against the production code, on a throwaway wallet.
package struct Simulation {
  package struct Sweep {
    package let listed: Int
    /// When each checked guess was made, in simulated seconds.
    package let times: [Int]
  }

  package private(set) var findings: [Finding] = []
  package private(set) var sweep: Sweep?
  /// For all six-digit PINs on one core of this machine. It is scaled up from one cheap hash, since
  /// the wallet's own may take minutes.
  package let offlineCoreSeconds: Int

  /// Nil if a signal ended it. Nothing is left behind either way.
  package init?(
    _ scenarios: [Scenario], settings: Settings, pins: PinList?,
    credential: @escaping (BackendSettings) -> SecretBytes?,
    warn: @escaping (Warning) -> Void, progress: (_ done: Int, Scenario) -> Void
  ) throws {
    // Neither the hash's cost nor the kind of PIN changes how guesses are counted.
    var cheap = settings
    (cheap.cost, cheap.pinKind) = (.cheapest, .digits)
    let wallet = try ThrowawayWallet(settings: cheap, credential: credential, warn: warn)
    defer { wallet.cleanUp() }
    let start = SystemClock().uptime
    _ = try HashedPin(wallet.pin, cost: cheap.cost)
    let cheapSeconds = (SystemClock().uptime - start) / (Instant.second / Exposure.sixDigitPins)
    offlineCoreSeconds =
      cheapSeconds * (settings.cost.mebibytes * settings.cost.passes)
      / (cheap.cost.mebibytes * cheap.cost.passes)
    do {
      for scenario in scenarios {
        progress(findings.count, scenario)
        let start = SystemClock().uptime
        let (held, checked) = try run(scenario, in: wallet, pins: pins)
        let expected = scenario.isMeantToHold(with: settings.backend.kind)
        findings.append(
          Finding(
            scenario: scenario, held: held, expected: expected, guessesChecked: checked,
            wasCutOff: !held && checked >= wallet.cutOff,
            seconds: Double(SystemClock().uptime - start) / Double(Instant.second)))
      }
      try Interrupted.check()
    } catch is Interrupted {
      return nil
    }
  }

  private mutating func run(_ scenario: Scenario, in wallet: ThrowawayWallet, pins: PinList?) throws
    -> ThrowawayWallet.Result
  {
    switch scenario {
    case .sweep:
      let sweep = try wallet.sweep(pins)
      self.sweep = sweep
      let count = sweep.times.count
      return (
        sweep.times.enumerated().allSatisfy { $0 < wallet.allowedGuesses(seconds: $1) }, count
      )
    case .parallel: return try wallet.guessInParallel()
    case .kill: return try wallet.killMidCheck()
    case .setPin: return try wallet.guessThroughSetPin()
    case .clock: return try wallet.moveTheClock()
    case .deleteLockout: return try wallet.deleteLockout()
    case .restoreData: return try wallet.restore([wallet.location.data])
    case .restoreBoth: return try wallet.restore([wallet.location.data, wallet.location.state])
    case .offline: return try wallet.guessOffline()
    }
  }
}
