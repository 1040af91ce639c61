import CommandLineKit
import Pin
import PlainText
import Platform
import Sodium
import Terminal

/// A new PIN on its way from the user. Lines are read at once, and the terminal is asked later.
struct NewPin {
  private let context: Context
  private let line: SecretBytes?

  init(_ context: Context) throws {
    self.context = context
    line = context.invocation.has(.generatePin) ? nil : try context.input.pinLine(.newPinFile)
  }

  /// For a command that replaces a PIN. A new wallet has nothing to lose, and scripts make them so.
  static func refuseIfDiscarded(in context: Context) throws {
    guard context.invocation.has(.generatePin), context.surroundings.standardOutput.discardsWrites
    else { return }
    throw Report(
      .usage, "Standard output would discard the generated PIN. Nothing was changed.",
      hint: "Send it where you will read it, or give your own with --new-pin-file.")
  }

  /// Nil if it has yet to be asked for.
  func given(kind: PinKind) throws -> Pin? {
    context.invocation.has(.generatePin)
      ? .random() : try line.map { try accept($0, kind: kind, isTyped: false) }
  }

  func obtain(kind: PinKind) throws -> Pin {
    if let pin = try given(kind: kind) { return pin }
    let terminal = try context.input.terminal(instead: .newPinFile)
    var notes = [kind == .digits ? "6 to 16 digits." : "8 to 256 bytes."]
    while true {
      do {
        let pin = try accept(
          try terminal.askPin(PinQuestion("Choose a new \(kind.noun)", kind: kind, notes: notes)),
          kind: kind, isTyped: true)
        let again = try terminal.askPin(PinQuestion("Enter it again", kind: kind))
        if (try? Pin(again, kind: kind)) == pin { return pin }
        notes = ["The two entries did not match."]
      } catch let error as PinError where error != .empty(kind) {
        notes = error.message.wrapped(to: 41)
      }
    }
  }

  private func accept(_ typed: SecretBytes, kind: PinKind, isTyped: Bool) throws -> Pin {
    let pin = try Pin(typed, kind: kind)
    guard !context.invocation.has(.allowWeak), let weakness = pin.weakness else { return pin }
    let refusal = PinError.weak(kind, weakness)
    guard !isTyped, weakness.isOnlyAWarningInScripts else { throw refusal }
    context.messages.say(refusal.message + " Choose another when you can.", as: .warning)
    return pin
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
