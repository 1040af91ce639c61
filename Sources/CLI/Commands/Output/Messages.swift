import PlainText
import Platform
import Terminal
import Wallet

/// What a line on standard error starts with.
enum Label: String {
  case error = "Error: "
  case warning = "Warning: "
  case hint = "Hint: "

  /// Bold red or yellow.
  fileprivate var coloured: String { "\u{1b}[1;\(self == .error ? 31 : 33)m\(rawValue)\u{1b}[0m" }
}

/// The lines on standard error.
final class Messages {
  private let standardError: Descriptor
  private let allowsColour: Bool
  private var warnings: [(Wording) -> String] = []

  init(isPlain: Bool, in surroundings: Surroundings) {
    standardError = surroundings.standardError
    allowsColour =
      surroundings.environment("NO_COLOR") == nil && !isPlain
  }

  /// If the line cannot be written, there is nowhere left to say so.
  func say(_ text: String, as label: Label? = nil) {
    let start = label?.rawValue ?? ""
    let width = standardError.windowSize?.columns ?? .max
    var message = (start + text.visible).wrappedAsMessage(to: width).joined(separator: "\n")
    if let label, usesColour { message = label.coloured + message.dropFirst(start.count) }
    try? standardError.write(message + "\n")
  }

  /// Keeps a warning for later, since the PIN pad would erase it.
  func warn(_ warning: Warning) { warnings.append { $0.describe(warning) } }

  func warn(_ text: String) { warnings.append { _ in text } }

  /// For a look-up that a command can do without.
  func warnIfFails<Value>(_ step: String, _ lookUp: () throws -> Value?) -> Value? {
    do {
      return try lookUp()
    } catch {
      warn(.unfinished(step: step, error))
      return nil
    }
  }

  func sayWarnings(in wording: Wording) {
    // A command may meet the same trouble at several steps.
    var said: [String] = []
    for text in warnings.map({ $0(wording) }) where !said.contains(text) {
      say(text, as: .warning)
      said.append(text)
    }
    warnings = []
  }

  private var usesColour: Bool {
    allowsColour && standardError.isTerminal && Terminal.understandsEscapes
  }
}
