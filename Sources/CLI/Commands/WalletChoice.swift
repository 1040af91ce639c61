import CommandLineKit
import PlainText
import Platform
import Terminal
import Wallet

/// Finds the wallet that a command is for, and connects it to the user.
final class WalletChoice {
  /// Nil if the command has no wallet, or the name is not valid.
  let name: String?
  /// The wallet that the command last asked for.
  var current: Wallet?
  /// Whether `--wallet` names it.
  let isNamed: Bool
  /// Whether the owner has been here. A guesser's tries never touch the drive of a backup.
  var mayBackUp: Bool = false
  private let given: String
  private let input: Input
  private let messages: Messages

  init(_ choice: CommonOptions.WalletName, _ input: Input, _ messages: Messages) {
    self.input = input
    self.messages = messages
    let usual = input.surroundings.environment("PINCTL_WALLET") ?? "default"
    (given, isNamed) = if case .given(let name) = choice { (name, true) } else { (usual, false) }
    name = if case .unneeded = choice { nil } else { given.isPlainName ? given : nil }
  }

  func roots() throws -> Location.Roots {
    try Location.Roots(environment: input.surroundings.environment)
  }

  /// The wallet that the command line names, whether or not it is set up.
  func chosen() throws -> Wallet {
    if let current { return current }
    guard let name else { throw UsageError("A wallet's name is \(String.plainNameRule).") }
    return try named(name)
  }

  /// The same, if it is set up. Saying that there is no wallet beats asking for its PIN.
  func existing() throws -> Wallet {
    let wallet = try chosen()
    try wallet.requireExists()
    return wallet
  }

  /// For a command that has no wallet of its own. Nil if even its place cannot be told.
  var usual: Wallet? {
    given.isPlainName ? try? Wallet(at: Location(name: given, in: roots())) : nil
  }

  func named(_ name: String) throws -> Wallet {
    let wallet = Wallet(
      at: try Location(name: name, in: try roots()), credential: input.credential,
      userCanAnswer: userCanAnswerKeyring, warn: messages.warn, announceWait: announceWait,
      backUpSoon: { self.mayBackUp = true })
    current = wallet
    return wallet
  }

  /// Whether a file lies among the wallets' data, where backups of the home will pick it up.
  func isInsideDataFolder(_ path: String) -> Bool {
    guard let data = current?.location.data else { return false }
    return Path.isInside(path, data) || Path.isInside(path, data.parent)
  }

  /// A terminal or a window is the sign that someone is there. If so, they are told where to look.
  private func userCanAnswerKeyring() -> Bool {
    guard input.mayPrompt, Terminal.device() != nil || input.hasAskedInDialogue else {
      return false
    }
    messages.say("The keyring is locked. Answer its prompt on the desktop.")
    return true
  }

  private func announceWait(for processID: Int32?) {
    let holder = processID.map { "process \($0)" } ?? "another process"
    messages.say("Waiting for \(holder), which is using the wallet.")
  }
}
