import CommandLineKit
import SeedPhrase
import Terminal
import Wallet

extension Option {
  /// The same option as `seedFile`, with help that says when it is needed.
  static let seedFileForLock: Option = Option(
    Option.seedFile.name, value: "PATH", "Read the seed phrase from a file, if this takes it.",
    .file)
}

/// The phrase, for a change that may take it, as one does that sets or loosens a lock. Only the PIN shows whether it does.
final class LockPhrase {
  private let given: [Phrase]?
  private let hint: String
  private let context: Context
  /// So that it is asked for once.
  private var shown: Recovery?

  /// Call before the PIN is checked, so that a file that is no good is told of at once. `hint` is for
  /// when the phrase is needed and cannot be had.
  init(
    from option: SecretFile = .seedFile,
    hint: String = "Give it with --seed-file, or at a terminal.", in context: Context
  ) throws {
    self.hint = hint
    self.context = context
    given = context.input.has(option) ? try context.input.phrase(from: option) : nil
  }

  /// Runs a change, and once more with the phrase if it turns out to take that.
  func ifNeeded<Result>(by change: (Recovery?) throws -> Result) throws -> Result {
    do {
      return try change(shown)
    } catch WalletError.needsPhrase(let names) {
      return try change(try recovery(for: names))
    }
  }

  func recovery(for lockedNames: [String]) throws -> Recovery {
    try recovery(
      because: "The lock takes pinctl's seed phrase",
      otherwise: context.wording.describeNeedForPhrase(toChange: lockedNames, hint: hint))
  }

  /// `refusal` is for when it was not given, and cannot be asked for.
  func recovery(because reason: String, otherwise refusal: Report) throws -> Recovery {
    if let recovery = try recoveryIfGiven() { return recovery }
    guard let terminal = context.input.terminalIfAny() else { throw refusal }
    return try check(try terminal.askPhrase(language: nil, reason: reason))
  }

  func recoveryIfGiven() throws -> Recovery? { try shown ?? given.map(check) }

  private func check(_ readings: [Phrase]) throws -> Recovery {
    let wallet = try context.wallets.chosen()
    let recovery = try Recovery(of: wallet, with: readings)
    PhraseChecks(of: wallet).note(by: recovery)
    shown = recovery
    return recovery
  }
}
