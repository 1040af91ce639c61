import Backend
import Glibc
import Lockout
import Pin
import Platform
import SeedPhrase
import Sodium
import Wallet
import WalletFormats

/// Ctrl-C, SIGTERM or SIGHUP arrived.
struct Interrupted: Error {
  static func check() throws {
    if Process.interrupt != nil { throw Interrupted() }
  }
}

/// A throwaway wallet in a temporary folder, and the ways to guess at it.
final class ThrowawayWallet {
  enum Pace {
    /// Waits are those of `clock`. A helper cannot see that clock, so it keeps only the limit.
    case simulated
    case real
    case noWaits
  }

  let settings: Settings
  let clock: SimulatedClock = SimulatedClock()
  /// Sixteen digits, so that no guess ends a scenario by luck.
  let pin: Pin = .random(digitCount: 16)
  let location: Location
  let home: TemporaryFolder
  private let phrase: Phrase = .random(wordCount: 12, language: .english)
  private let credential: (BackendSettings) -> SecretBytes?
  private let warn: (Warning) -> Void
  private var pace: Pace = .real

  init(
    settings: Settings, credential: @escaping (BackendSettings) -> SecretBytes?,
    warn: @escaping (Warning) -> Void
  ) throws {
    self.settings = settings
    self.credential = credential
    self.warn = warn
    home = try TemporaryFolder(prefix: "pinctl-simulate-")
    location = try Location(name: "simulation", in: Location.Roots(home: home.folder))
  }

  var policy: Policy { settings.policy }

  private var wallet: Wallet {
    let dropsWaits = pace == .simulated && settings.backend.kind.abilities.runsApart
    return Wallet(
      at: location, clock: clock, credential: credential,
      wrapBackend: { dropsWaits ? BackendWithoutWaits(base: $0) : $0 }, warn: warn)
  }

  /// Starts from no failures. Later scenarios reset the same wallet, since an invite works once.
  func begin(_ pace: Pace) throws {
    self.pace = pace
    var settings = settings
    if pace == .noWaits { settings.policy.delay = 0 }
    if try wallet.exists() {
      try Reset(of: wallet).run(
        try Recovery(of: wallet, with: [phrase]), to: pin, settings: settings)
    } else {
      try PinSetting(of: wallet).create(pin: pin, phrase: phrase, settings: settings)
    }
  }

  func cleanUp() {
    do {
      if settings.backend.kind.abilities.runsApart, try wallet.exists() {
        try Destruction(of: wallet).run(try Recovery(of: wallet, with: [phrase]))
      }
    } catch {
      warn(.unfinished(step: "removing the simulated enrolment", error))
    }
    do {
      try home.remove()
    } catch {
      warn(.unfinished(step: "removing the throwaway wallet", error))
    }
  }

  func recordedFailures() throws -> Int { try Status(readOnly: wallet).failures }

  /// Nil if the guess was checked, or else the state that refused it.
  func guess(_ typed: SecretBytes = SecretBytes("000000".utf8)) throws -> LockoutState? {
    try Interrupted.check()
    do {
      _ = try PinCheck(of: wallet).run(typed)
      return nil
    } catch WalletError.wrongPin {
      return nil
    } catch WalletError.refused(let status) {
      return status.state
    }
  }

  /// Sits out any wait on the simulated clock. False once the wallet is blocked.
  func guessPatiently(_ typed: SecretBytes = SecretBytes("000000".utf8)) throws -> Bool {
    guard let refusal = try guess(typed) else { return true }
    guard case .waiting(let nanoseconds) = refusal else { return false }
    clock.advance(nanoseconds: nanoseconds)
    return try guess(typed) == nil
  }

  /// Starts this very program on the throwaway wallet.
  func start(_ command: String, input: Descriptor, output: Descriptor? = nil) throws -> Child {
    try Interrupted.check()
    let output = try output ?? Descriptor(open: "/dev/null", flags: O_WRONLY)
    let others = Process.environmentEntries.filter { !$0.starts(with: "PINCTL_".utf8) }
    return try Child(
      try Process.executablePath(), arguments: [command, "--wallet", location.name, "--no-input"],
      environment: others + [Array("PINCTL_HOME=\(home.folder.path)".utf8)],
      descriptors: [input, output, output])
  }
}
