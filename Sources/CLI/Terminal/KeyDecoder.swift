enum KeyPress: Equatable {
  /// One byte of UTF-8 text.
  case text(UInt8)
  case enter, tab, backspace, clear, endOfInput, left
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
    case (_, "\n"): return .enter
    case (_, "\t"): return .tab
    case (_, "\u{7f}"), (_, "\u{8}"): return .backspace
    case (_, "\u{15}"), (_, "\u{17}"): return .clear
    case (_, "\u{4}"): return .endOfInput
    default: if byte >= 0x20 { return .text(byte) }
    }
    return nil
  }

  private mutating func finish(introducer: UInt8, parameters: [UInt8], final: Unicode.Scalar)
    -> KeyPress?
  {
    let text = String(decoding: parameters, as: UTF8.self)
    let numbers = text.split { $0 == ";" || $0 == "<" }.compactMap { UInt16($0).map(Int.init) }
    let isControl = introducer == UInt8(ascii: "[")
    switch final {
    case "D": return .left
    // The numeric keypad in application mode sends each of * + , - . / and 0 to 9 plus 64.
    case "j"..."y" where !isControl: return .text(UInt8(final.value) - 64)
    case "X" where !isControl: return .text(UInt8(ascii: "="))
    case "M" where !isControl: return .enter
    case "I" where !isControl: return .tab
    // Two protocols that another program may have left on: kitty's, and xterm's modifyOtherKeys.
    case "u" where !text.hasPrefix("?"): return .unknownCharacter
    case "~" where numbers.count == 3 && numbers[0] == 27: return .unknownCharacter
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
