import CommandLineKit
import Pin
import PlainText
import Platform
import Sodium
import Terminal
import Wallet
import WalletFormats

/// How a new PIN is to be chosen.
struct NewPinOptions {
  let generates: Bool
  let allowsWeak: Bool

  init(_ line: Invocation) throws(UsageError) {
    try line.allowOnlyOne(of: .generatePin, .newPinFile)
    (generates, allowsWeak) = (line.has(.generatePin), line.has(.allowWeak))
  }

  /// For a command that replaces a PIN. A new wallet has nothing to lose, and scripts make them so.
  func refuseIfDiscarded(in context: Context) throws {
    guard generates, context.surroundings.standardOutput.discardsWrites
    else { return }
    throw Report(
      .usage, "Standard output would discard the generated PIN. Nothing was changed.",
      hint: "Send it where you will read it, or give your own with --new-pin-file.")
  }

  /// A program may drop what it is given, and with an unseen phrase nothing would open the secrets then.
  func refuseIfOnlyWayIn(to wallet: Wallet, _ unlocked: Unlocked, in context: Context) throws {
    let output = context.surroundings.standardOutput
    guard generates, !output.isTerminal, output.fileSize == nil,
      try PhraseChecks(of: wallet).lastTime() == nil,
      Destruction(of: wallet).countSecrets(unlocked) != 0
    else { return }
    throw Report(
      .usage,
      "A pipe may drop the generated PIN, and the seed phrase has never been typed back. Nothing was changed.",
      hint: "Send it to a file, or first run \(context.wording.command("reset-via-seed --check")).")
  }

}

/// A new PIN on its way from the user. Lines are read at once, and the terminal is asked later.
struct NewPin {
  private let options: NewPinOptions
  private let context: Context
  private let line: SecretBytes?

  init(_ options: NewPinOptions, in context: Context) throws {
    (self.options, self.context) = (options, context)
    line = options.generates ? nil : try context.input.pinLine(.newPinFile)
  }

  /// At the terminal, whatever standard input and output are.
  static func chosen(for settings: Settings, in context: Context) throws -> Pin {
    guard settings.pinKind == .passcode else {
      return try ask(kind: .digits, allowsWeak: false, in: context)
    }
    let pin = Pin.randomPasscode()
    try context.input.terminal(instead: .newPinFile).showAndHaveTypedBack(pin)
    return pin
  }

  /// Nil if it has yet to be asked for, or generated.
  func given(kind: PinKind) throws -> Pin? { try line.map { try acceptOrExplain($0, kind: kind) } }

  /// Throws as `obtain` would. At a terminal it asks once. With `mayFollowCurrent`, standard input may hold
  /// the current PIN first, as it does for a change.
  func judge(kind: PinKind, mayFollowCurrent: Bool) throws {
    let line = try (mayFollowCurrent && line != nil ? context.input.furtherPinLine() : nil) ?? line
    let question = PinQuestion("Try a new \(kind.noun)", kind: kind)
    let typed = try line ?? context.input.terminal(instead: .newPinFile).askPin(question)
    _ = try acceptOrExplain(typed, kind: kind)
  }

  private func acceptOrExplain(_ typed: SecretBytes, kind: PinKind) throws -> Pin {
    do {
      return try NewPin.accept(typed, kind: kind, allowsWeak: options.allowsWeak)
    } catch let error as PinError {
      let hint =
        switch error {
        case .weak(.passcode, _):
          "Choose four random words, use --generate-pin, or insist with --allow-weak."
        case .weak: "Choose another, use --generate-pin, or insist with --allow-weak."
        case .notDigits: "For a new PIN with letters, add --passcode."
        case .length(.passcode): "For a new PIN of digits, use --no-passcode."
        default: "Nothing was counted. Give it on one line, at the prompt or with --new-pin-file."
        }
      throw Report(because: error.reason, error.message, hint: hint)
    }
  }

  func obtain(kind: PinKind) throws -> Pin {
    if let pin = try given(kind: kind) { return pin }
    if options.generates {
      let pin: Pin = kind == .digits ? .random() : .randomPasscode()
      try context.printer.show(generated: pin)
      return pin
    }
    return try NewPin.ask(kind: kind, allowsWeak: options.allowsWeak, in: context)
  }

  private static func ask(kind: PinKind, allowsWeak: Bool, in context: Context) throws -> Pin {
    let terminal = try context.input.terminal(instead: .newPinFile)
    var notes = [
      kind == .digits ? "6 to 16 digits." : "Four random words make a good one. 8 to 256 bytes."
    ]
    while true {
      do {
        let pin = try accept(
          try terminal.askPin(PinQuestion("Choose a new \(kind.noun)", kind: kind, notes: notes)),
          kind: kind, allowsWeak: allowsWeak)
        let again = try terminal.askPin(PinQuestion("Enter it again", kind: kind))
        if (try? Pin(again, kind: kind)) == pin { return pin }
        notes = ["The two entries did not match."]
      } catch let error as PinError where error != .empty(kind) {
        notes = error.message.wrapped(to: 41)
      }
    }
  }

  private static func accept(_ typed: SecretBytes, kind: PinKind, allowsWeak: Bool) throws -> Pin {
    let pin = try Pin(typed, kind: kind)
    guard !allowsWeak, let weakness = pin.weakness else { return pin }
    throw PinError.weak(kind, weakness)
  }
}

extension Descriptor {
  /// A phrase that a full disk or a power cut swallowed could never be printed again.
  func writeDurably(line: SecretBytes) throws {
    let text = SecretBytes(line)
    text.append("\n")
    try write(text)
    if fileSize != nil { try synchronize() }
  }
}

extension Terminal {
  /// A stray key must not put a PIN in force that nobody has read.
  func showAndHaveTypedBack(_ pin: Pin) throws {
    var title = "Your new \(pin.kind.noun). Copy it, to type it back:"
    repeat {
      try showUntilKey(pin.bytes, title: title)
      title = "That was not it. Here it is again:"
    } while try askPin(PinQuestion("Type it back", kind: pin.kind)) != pin.bytes
  }
}
