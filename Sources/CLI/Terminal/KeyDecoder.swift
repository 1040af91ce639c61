import Glibc

enum KeyPress: Equatable {
  /// One byte of UTF-8 text.
  case text(UInt8)
  case enter, tab, backspace, clear, eraseWord, endOfInput, left
  /// Home, Delete or a control key. Elsewhere it edits a line, so the user may think that it has.
  case otherEdit
  /// Ctrl-C, Ctrl-Z or Ctrl-\, which came as an escape sequence and so raised nothing.
  case signal(Int32)
  /// It may have been meant as a character, such as one with Alt held, and we cannot tell which.
  case unknownCharacter
  case pasteStart, pasteEnd
  /// The left button was released at this screen position, counted from 1.
  case click(column: Int, row: Int)
  /// The terminal's answer to "where is the cursor?".
  case cursor(row: Int)
}

/// Turns a terminal's bytes into key presses. An escape sequence becomes text only if it stands for
/// a character.
struct KeyDecoder {
  private enum State {
    case ground, afterReturn
    /// Nothing followed at once, so it may have been the Esc key, or a slow link.
    case escape(isStale: Bool)
    /// `ESC [` and `ESC O`, with the parameters so far.
    case sequence(introducer: UInt8, parameters: [UInt8])
    /// OSC, DCS and the like, which run to BEL or `ESC \`.
    case string
    case skipping(count: Int)
  }

  private var state: State = .ground

  var isAfterEscape: Bool {
    if case .escape(isStale: false) = state { true } else { false }
  }

  mutating func notePause() {
    if isAfterEscape { state = .escape(isStale: true) }
  }

  mutating func decode(_ byte: UInt8) -> KeyPress? {
    let before = state
    state = .ground
    let letter = Unicode.Scalar(byte)
    switch (before, letter) {
    case (.skipping(let count), _): if count > 1 { state = .skipping(count: count - 1) }
    case (_, "\u{1b}"): state = .escape(isStale: false)
    case (.afterReturn, "\n"): break
    case (.escape, "["), (.escape, "O"): state = .sequence(introducer: byte, parameters: [])
    case (.escape(isStale: false), "]"), (.escape(isStale: false), "P"),
      (.escape(isStale: false), "X"), (.escape(isStale: false), "^"),
      (.escape(isStale: false), "_"):
      state = .string
    case (.escape(isStale: false), " "..."/"):
      // It is Alt with that key, or the start of a longer sequence.
      state = before
      return .unknownCharacter
    // ESC \ only ends a string.
    case (.escape(isStale: false), "\\"): break
    case (.escape(isStale: false), _): return .unknownCharacter
    case (.string, "\u{7}"), (.string, "\r"): break
    case (.string, _): state = .string
    case (.sequence(UInt8(ascii: "O"), []), " "): return .text(byte)
    case (.sequence(let introducer, let parameters), " "..."?"):
      state = .sequence(introducer: introducer, parameters: Array((parameters + [byte]).prefix(32)))
    case (.sequence(let introducer, let parameters), _):
      return finish(introducer: introducer, parameters: parameters, final: letter)
    case (_, "\r"):
      state = .afterReturn
      return .enter
    default: return KeyDecoder.key(for: byte)
    }
    return nil
  }

  private static func key(for byte: UInt8) -> KeyPress? {
    switch Unicode.Scalar(byte) {
    case "\r", "\n": .enter
    case "\t": .tab
    case "\u{7f}", "\u{8}": .backspace
    case "\u{15}": .clear
    case "\u{17}": .eraseWord
    case "\u{4}": .endOfInput
    // Esc alone, and Ctrl-L, edit nothing.
    case "\u{1b}", "\u{c}": nil
    default: byte >= 0x20 ? .text(byte) : .otherEdit
    }
  }

  /// For two protocols that another program may have left on: kitty's, and xterm's modifyOtherKeys.
  /// `modifiers` is one more than their bits.
  private static func key(code: Int, modifiers: Int) -> KeyPress? {
    let (shift, control, capsLock, numLock) = (1, 4, 64, 128)
    let held = (modifiers - 1) & ~numLock
    let signals: [Unicode.Scalar: Int32] = ["c": SIGINT, "z": SIGTSTP, "\\": SIGQUIT]
    switch code {
    case 0x61...0x7a where held & ~capsLock == control, 0x5c where held & ~capsLock == control:
      return signals[Unicode.Scalar(UInt8(code))].map(KeyPress.signal)
        ?? key(for: UInt8(code & 0x1f))
    case 0x20...0x7e where held == 0: return .text(UInt8(code))
    case 9, 13, 27, 127: return held & ~(shift | capsLock) == 0 ? key(for: UInt8(code)) : .otherEdit
    // kitty's codes for the keypad's digits and Enter, and for the locks and modifiers themselves.
    case 57399...57408: return .text(UInt8(code - 57399) + 0x30)
    case 57414: return .enter
    case 57358...57360, 57441...57454: return nil
    default: return .unknownCharacter
    }
  }

  private mutating func finish(introducer: UInt8, parameters: [UInt8], final: Unicode.Scalar)
    -> KeyPress?
  {
    let text = String(decoding: parameters, as: UTF8.self)
    let numbers = text.split { $0 == ";" || $0 == "<" }
      .compactMap { UInt16($0.prefix { $0 != ":" }).map(Int.init) }
    let isControl = introducer == UInt8(ascii: "[")
    switch final {
    // kitty reports a key's release too, if it was asked to.
    case _ where text.hasSuffix(":3") || text.contains(":3;"): break
    case "D": return .left
    case "H": return .otherEdit
    case "~" where [1, 3, 7].contains(numbers.first): return .otherEdit
    // The numeric keypad in application mode sends each of * + , - . / and 0 to 9 plus 64.
    case "j"..."y" where !isControl: return .text(UInt8(final.value) - 64)
    case "X" where !isControl: return .text(UInt8(ascii: "="))
    case "M" where !isControl: return .enter
    case "I" where !isControl: return .tab
    case "u" where !text.hasPrefix("?"):
      return KeyDecoder.key(code: numbers.first ?? 0, modifiers: numbers.dropFirst().first ?? 1)
    case "~" where numbers.count == 3 && numbers[0] == 27:
      return KeyDecoder.key(code: numbers[2], modifiers: numbers[1])
    case "~" where text == "200": return .pasteStart
    case "~" where text == "201": return .pasteEnd
    case "m" where numbers.count == 3 && numbers[0] == 0:
      return .click(column: numbers[1], row: numbers[2])
    case "R" where isControl && numbers.count == 2: return .cursor(row: numbers[0])
    // An old terminal's mouse report has three more bytes, the Linux console's F1 to F5 one.
    case "M" where isControl && text.isEmpty: state = .skipping(count: 3)
    case "[" where isControl && text.isEmpty: state = .skipping(count: 1)
    default: break
    }
    return nil
  }
}
