import PlainText
import Platform
import SecretText
import SeedPhrase
import Sodium

extension Terminal {
  private static let wordsAskedBack: Int = 3

  /// The answer is hidden, since someone may paste their phrase at once.
  package func wantsOwnPhrase() throws -> Bool {
    let explanation = [
      "A seed phrase resets a forgotten PIN. One that pinctl generates holds no coins.",
      "A real wallet's phrase works too, but you would type it here at each reset.",
    ]
    try page(reserving: 3) { width in explanation.flatMap { $0.wrappedStrictly(to: width) } }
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
    while try !showOnce(phrase, title: title) {}
  }

  /// The numbered words, down as many columns as fit.
  private func rows(of phrase: Phrase, width: Int) -> [SecretBytes] {
    let cells = (0..<phrase.wordCount).map { position in
      let cell = SecretBytes(((position < 9 ? " " : "") + "\(position + 1). ").utf8)
      cell.append(contentsOf: phrase.word(at: position).normalized() ?? SecretBytes())
      return cell
    }
    let cellWidth = (cells.map(\.displayWidth).max() ?? 0) + 2
    // A screen reader goes along each row, so a plain terminal gets the words in their order.
    let columns = takesEscapes ? max(1, min(3, (width - 1) / cellWidth)) : 1
    let rowCount = (cells.count + columns - 1) / columns
    return (0..<rowCount).map { first in
      let row = SecretBytes()
      for index in stride(from: first, to: cells.count, by: rowCount) {
        row.append("".padded(to: index / rowCount * cellWidth - row.displayWidth))
        row.append(contentsOf: cells[index])
      }
      return row
    }
  }

  /// False if the window changed, so that it must be laid out anew.
  private func showOnce(_ phrase: Phrase, title: String) throws -> Bool {
    let words = rows(of: phrase, width: size.columns)
    guard takesEscapes else {
      let prompt =
        "It stays in this window and its scrollback until you clear them. Press Enter to go on. "
      try page(
        reserving: rowCount(of: prompt),
        secretRows: { width in
          (title + ":").wrappedStrictly(to: width).map { SecretBytes($0.utf8) }
            + rows(of: phrase, width: width)
        })
      try discardInput()
      _ = try askHidden(prompt, limit: 256)
      return true
    }
    guard canErase, words.count + 5 <= size.rows else {
      try showUntilKey(title: title + ":") { rows(of: phrase, width: $0) }
      return true
    }
    let frame = Frame()
    frame.line("  " + Escape.bold(title))
    frame.line()
    for row in words { frame.line("  ", secrets: [row]) }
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
      case .key(.enter): return true
      case .resized: return false
      case .key(.endOfInput): throw Cancelled()
      default: break
      }
    }
  }
}
