import Pin
import SecretText
import Sodium

/// Circles above a keypad. What it draws depends on how many digits were typed, never on which.
struct PinPad {
  private enum Button {
    case digit(UInt8)
    case backspace, submit
  }

  static let margin: Int = 2
  /// The circles, the keys and the advice, with a blank row before each.
  static let rowsBelowHeading: Int = 9
  private static let buttonWidth: Int = 6

  private let terminal: Terminal
  private let heading: [String]
  private let question: PinQuestion
  /// Three to a row.
  private let buttons: [Button]
  private let digits: SecretBytes = SecretBytes()
  /// The bytes so far of a character that takes several.
  private let character: SecretBytes = SecretBytes()
  private var complaint: String?
  /// After a refused key the digits may not be what was meant, so it takes a second Enter.
  private var hasSkipped: Bool = false
  /// Clicks wait here until the terminal has said which row the pad starts on.
  private var clicks: [(column: Int, row: Int)] = []

  init(terminal: Terminal, heading: [String], question: PinQuestion) {
    self.terminal = terminal
    self.question = question
    self.heading = heading
    var order: [UInt8] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]
    if terminal.style.scramblesKeys { order.shuffle() }
    buttons = order.dropLast().map(Button.digit) + [.backspace, .digit(order[9]), .submit]
  }

  mutating func run() throws -> SecretBytes {
    terminal.enter(Escape.begin + Escape.mouseOn, undoText: Escape.mouseOff + Escape.end)
    defer { terminal.leave() }
    while true {
      terminal.draw(frame)
      guard case .key(let key) = try terminal.nextEvent(during: question, typed: digits) else {
        continue
      }
      if try handle(key) { return digits }
    }
  }

  /// Returns whether the PIN is complete.
  private mutating func handle(_ key: KeyPress) throws -> Bool {
    switch key {
    case .text(let byte):
      if !UTF8.isContinuation(byte) { character.truncate(to: 0) }
      character.append(byte)
      if character.forEachScalar({ _, _ in }) { _ = add(character) }
    case .pasteStart:
      let text = try terminal.readPaste(limit: Pin.lineLimit)
      return add(text) && text.last == UInt8(ascii: "\n") && press(.submit)
    case .unknownCharacter, .left, .otherEdit: (complaint, hasSkipped) = ("Digits only.", true)
    case .enter: return press(.submit)
    case .backspace: return press(.backspace)
    case .clear, .eraseWord:
      (complaint, hasSkipped) = (nil, false)
      digits.truncate(to: 0)
    case .endOfInput: throw Cancelled()
    case .click(let column, let row):
      clicks.append((column, row))
      terminal.write(Escape.askCursor)
    case .cursor(let top) where !clicks.isEmpty:
      let click = clicks.removeFirst()
      return button(column: click.column - 1, row: click.row - top).map { press($0) } ?? false
    default: break
    }
    return false
  }

  /// All or nothing, so that pasting the wrong thing cannot turn into a guess.
  private mutating func add(_ text: SecretBytes) -> Bool {
    terminal.ring()
    if digits.isEmpty, complaint != nil, !terminal.hasInput { hasSkipped = false }
    guard let added = try? Pin.digits(in: text) else {
      (complaint, hasSkipped) = ("Digits only.", true)
      return false
    }
    let fits = digits.count + added.count <= Pin.digitCounts.upperBound
    complaint = fits ? nil : PinError.length(.digits).message
    if fits { digits.append(contentsOf: added) } else { hasSkipped = true }
    return fits
  }

  private mutating func press(_ button: Button) -> Bool {
    switch button {
    case .digit(let value): _ = add(SecretBytes(CollectionOfOne(0x30 + value)))
    case .backspace:
      terminal.ring()
      complaint = nil
      digits.removeLastScalar()
    case .submit:
      guard Pin.digitCounts.contains(digits.count) else {
        complaint = "Too few digits."
        break
      }
      guard hasSkipped else { return true }
      (complaint, hasSkipped) = ("Some keys were skipped. Enter submits.", false)
      try? terminal.discardInput()
    }
    return false
  }

  private var fitsWindow: Bool {
    terminal.canDraw && heading.count + PinPad.rowsBelowHeading <= terminal.size.rows
  }

  /// Counted from the pad's top left.
  private func button(column: Int, row: Int) -> Button? {
    let (across, down) = (column - PinPad.margin, row - heading.count - 3)
    guard fitsWindow, (0..<3 * PinPad.buttonWidth).contains(across), (0..<4).contains(down),
      across % PinPad.buttonWidth < PinPad.buttonWidth - 1
    else { return nil }
    return buttons[down * 3 + across / PinPad.buttonWidth]
  }

  private var frame: Frame {
    let (frame, margin) = (Frame(), String(repeating: " ", count: PinPad.margin))
    let circles = (0..<max(6, digits.count)).map { $0 < digits.count ? "●" : "○" }
    guard fitsWindow else {
      // The window has shrunk, and a taller drawing would scroll.
      frame.line("PIN " + circles.joined())
      return frame
    }
    for line in heading { frame.line(margin + line) }
    frame.line()
    frame.line(margin + "   " + circles.joined(separator: " "))
    frame.line()
    for row in 0..<4 {
      let labels = buttons[row * 3..<row * 3 + 3].map { button in
        switch button {
        case .digit(let value): "[ \(value) ]"
        case .backspace: "[ ⌫ ]"
        case .submit: "[ ↵ ]"
        }
      }
      frame.line(margin + labels.joined(separator: " "))
    }
    frame.line(question.interjection?.note.map { margin + $0 } ?? "")
    frame.line(margin + (complaint.map(Escape.bold) ?? "Type or click. Ctrl-U clears."))
    return frame
  }
}
