import PlainText
import SecretText
import Sodium

/// Shows a secret so that nothing of it stays on the screen or in the scrollback.
extension Terminal {
  package func showUntilKey(_ secret: SecretBytes, title: String) throws {
    try showUntilKey(title: title) { Terminal.rows(of: secret, width: $0) }
  }

  /// As many rows at a time as the window has room for. If it changes, it all starts again.
  func showUntilKey(title: String, _ layOut: (_ width: Int) -> [SecretBytes]) throws {
    if !takesEscapes { say(title + " (any key erases a row)") }
    // The last column stays free, since writing there makes some terminals wrap.
    while try !showEachPage(of: layOut(max(1, size.columns - 1))[...], title: title) {}
  }

  private func showEachPage(of rows: ArraySlice<SecretBytes>, title: String) throws -> Bool {
    var rest = rows
    repeat {
      let page = rest.prefix(takesEscapes ? max(1, size.rows - 2) : 1)
      rest = rest.dropFirst(page.count)
      // A key that was typed ahead must not dismiss it unread.
      try discardInput()
      defer { leave() }
      if takesEscapes {
        let frame = Frame()
        frame.line(title)
        for row in page { frame.line(secrets: [row]) }
        frame.line(rest.isEmpty ? "Any key erases it." : "Any key shows more.")
        enter(Escape.screenOn, undoText: Escape.screenOff)
        draw(frame)
      } else {
        let blanks = String(repeating: " ", count: min(size.columns - 1, Terminal.plainRowLimit))
        enter("", undoText: "\r" + blanks + "\r")
        for row in page { write(row) }
      }
      guard case .key(let key) = try nextEvent() else { return false }
      if key == .endOfInput { throw Cancelled() }
    } while !rest.isEmpty
    return true
  }

  /// The text that erases a row must fit the room that a signal handler has for it.
  private static let plainRowLimit: Int = 120

  /// What is no text is in hexadecimal, and a character that could move the cursor is spelled out.
  private static func rows(of secret: SecretBytes, width: Int) -> [SecretBytes] {
    let isText = secret.forEachScalar { _, _ in }
    var (rows, used): ([SecretBytes], Int) = ([SecretBytes()], 0)
    (isText ? secret : secret.hex).forEachScalar { scalar, _ in
      for shown in scalar.isHidden && scalar != "\n"
        ? Array(scalar.spelledOut.unicodeScalars) : [scalar]
      {
        if shown == "\n" || used + shown.widestCellCount > min(width, plainRowLimit) {
          rows.append(SecretBytes())
          used = 0
        }
        guard shown != "\n" else { continue }
        rows[rows.count - 1].append(scalar: shown)
        used += shown.widestCellCount
      }
    }
    return isText ? rows : [SecretBytes("(no text, so in hexadecimal)".utf8.prefix(width))] + rows
  }
}
