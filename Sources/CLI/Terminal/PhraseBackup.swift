import PlainText
import Platform
import SecretText
import SeedPhrase
import Sodium

extension Terminal {
  private static let wordsAskedBack: Int = 3

  /// The answer is hidden, since someone may paste their phrase at once.
  package func wantsOwnPhrase() throws -> Bool {
    say("A seed phrase lets you back in if you forget the PIN.")
    while true {
      let answer = try askHidden(
        "Generate a new phrase, or enter your own? [G/e] ", limit: Phrase.textLimit)
      let letter = answer.count <= 8 ? (answer.first ?? UInt8(ascii: "g")) | 0x20 : 0
      if "ge".utf8.contains(letter) { return letter == UInt8(ascii: "e") }
      try discardInput()
      say("Type g or e, and press Enter.")
    }
  }

  /// Shows a new phrase, and returns once the user has typed a few of its words from their copy.
  package func backUp(_ phrase: Phrase) throws {
    var intro = "Write down your seed phrase"
    while true {
      try show(phrase, title: intro)
      let positions = (0..<phrase.wordCount).shuffled().prefix(Terminal.wordsAskedBack).sorted()
      let mistake = try positions.first { position in
        let typed = try askHidden("Word \(position + 1) from your copy (hidden): ", limit: 256)
        return !phrase.hasWord(typed, at: position)
      }
      guard let mistake else { return }
      intro = "That was not word \(mistake + 1). Check your copy"
    }
  }

  private func show(_ phrase: Phrase, title: String) throws {
    let cells = (0..<phrase.wordCount).map { position in
      let cell = SecretBytes(((position < 9 ? " " : "") + "\(position + 1). ").utf8)
      cell.append(contentsOf: phrase.word(at: position).normalized() ?? SecretBytes())
      return cell
    }
    let width = cells.map(\.displayWidth).max() ?? 0
    let columns = max(1, min(3, (size.columns - 1) / (width + 2)))
    let rows = (cells.count + columns - 1) / columns
    guard canDraw, rows + 5 <= size.rows else {
      say(title + ":")
      for cell in cells {
        cell.append("\n")
        write(cell)
      }
      _ = try askHidden(
        "It stays in this window until you clear it. Press Enter to go on. ", limit: 256)
      return
    }
    let frame = Frame()
    frame.line("  " + Escape.bold(title))
    frame.line()
    for cell in cells { cell.append("".padded(to: width - cell.displayWidth)) }
    for row in 0..<rows {
      frame.line("  ", secrets: stride(from: row, to: cells.count, by: rows).map { cells[$0] })
    }
    frame.line()
    frame.line("  Only these words reset a forgotten PIN.")
    frame.line("  Press Enter when they are on paper.")
    enter(Escape.screenOn, undoText: Escape.screenOff)
    defer { leave() }
    // An Enter that was typed ahead must not dismiss it unread.
    try discardInput()
    while true {
      draw(frame)
      switch try nextEvent() {
      case .key(.enter): return
      case .key(.endOfInput): throw Cancelled()
      default: break
      }
    }
  }
}
