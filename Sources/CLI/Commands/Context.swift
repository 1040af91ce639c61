import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Terminal
import Wallet

/// What one run of a command works with.
final class Context {
  let invocation: Invocation
  let surroundings: Surroundings
  let input: Input
  let wantsJSON: Bool
  /// Standard output carries one JSON object at most. Generated secrets go out in it early.
  var hasPrintedJSON: Bool = false
  /// Of the lines on the terminal that the user must copy before they scroll away.
  var widthsShownOnce: [Int] = []
  /// The wallet that the command last asked for.
  var currentWallet: Wallet?
  private let usesWallet: Bool
  private var warnings: [Warning] = []

  init(
    _ invocation: Invocation, of command: Subcommand, in surroundings: Surroundings, wantsJSON: Bool
  ) {
    usesWallet =
      invocation.accepts(.wallet) && (command.hasDefaultWallet || invocation.has(.wallet))
    self.invocation = invocation
    self.surroundings = surroundings
    self.wantsJSON = wantsJSON
    input = Input(invocation, in: surroundings)
  }

  /// Nil if the command has no wallet, or the name is not valid.
  var walletName: String? {
    let name = invocation.value(.wallet) ?? surroundings.environment("PINCTL_WALLET") ?? "default"
    return usesWallet && name.isPlainName ? name : nil
  }

  var location: Location? { currentWallet?.location }

  func roots() throws -> Location.Roots {
    try Location.Roots(environment: surroundings.environment)
  }

  /// The wallet that the command line names, whether or not it is set up.
  func wallet() throws -> Wallet {
    if let currentWallet { return currentWallet }
    guard let walletName else { throw UsageError("A wallet's name is \(String.plainNameRule).") }
    return try wallet(named: walletName)
  }

  func wallet(named name: String) throws -> Wallet {
    let location = try Location(name: name, in: try roots())
    let wallet = Wallet(
      at: location, credential: input.credential, userCanAnswer: userCanAnswerKeyring, warn: warn,
      announceWait: announceWait)
    currentWallet = wallet
    return wallet
  }

  /// Saying that there is no wallet beats asking for its PIN.
  func existingWallet() throws -> Wallet {
    let wallet = try wallet()
    try wallet.requireExists()
    return wallet
  }

  /// Warnings wait for `endPrompting`, since the PIN pad would erase them.
  func warn(_ warning: Warning) { warnings.append(warning) }

  /// A terminal is the sign that someone is there. If so, they are told where to look.
  private func userCanAnswerKeyring() -> Bool {
    guard !invocation.has(.noInput), Terminal.device() != nil else { return false }
    say("The keyring is locked. Answer its prompt on the desktop.")
    return true
  }

  private func announceWait(for processID: Int32?) {
    say(
      "Waiting for \(processID.map { "process \($0)" } ?? "another process"), which is using the wallet."
    )
  }

  /// Gives the terminal back, and prints the warnings that waited for it.
  func endPrompting() {
    input.releaseTerminal()
    // A command may meet the same trouble at several steps.
    var said: [String] = []
    for text in warnings.map(describe) where !said.contains(text) {
      say(text, as: .warning)
      said.append(text)
    }
    warnings = []
  }
}
