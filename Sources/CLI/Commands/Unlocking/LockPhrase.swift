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

/// The phrase, for a change that may set or loosen a lock. Only the PIN shows whether it does.
final class LockPhrase {
  private let given: [Phrase]?
  private let context: Context
  /// So that it is asked for once.
  private var shown: Recovery?

  /// Call before the PIN is checked, so that a file that is no good is told of at once.
  init(from option: Option = .seedFile, in context: Context) throws {
    self.context = context
    given = context.invocation.has(option) ? try context.input.phrase(from: option) : nil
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
    let wallet = try context.wallets.chosen()
    let recovery = try wallet.recover(with: try given ?? ask(for: lockedNames))
    wallet.notePhraseChecked(by: recovery)
    shown = recovery
    return recovery
  }

  private func ask(for lockedNames: [String]) throws -> [Phrase] {
    guard let terminal = context.input.terminalIfAny() else {
      throw WalletError.needsPhrase(lockedNames: lockedNames)
    }
    return try terminal.askPhrase(language: nil, reason: "The lock takes pinctl's seed phrase")
  }
}
