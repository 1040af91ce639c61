import Testing

@testable import Terminal

/// A `|` stands for a pause.
private func keys(_ text: String) -> [KeyPress] {
  var decoder = KeyDecoder()
  return text.utf8.compactMap { byte in
    guard byte == UInt8(ascii: "|") else { return decoder.decode(byte) }
    decoder.notePause()
    return nil
  }
}

@Test(arguments: [
  "[15~", "[1;5A", "OP", "Oq", "O2P", "5", "[[A", "[M123", "[?1;2c", "]11;rgb:12/34\u{7}",
  "P1$r0m\u{1b}\\", "(0", "[<0;12;3M", "|[15~", "[1|5~", "\u{1b}[3~",
])
func noEscapeSequenceBecomesText(sequence: String) {
  #expect(keys("\u{1b}" + sequence + "7") == [.text(0x37)])
}

@Test func aLoneEscapeKeySwallowsNothing() { #expect(keys("\u{1b}|7") == [.text(0x37)]) }

@Test func decodesTheKeysThatMatter() {
  #expect(keys("\r\n\n\u{7f}\u{15}\u{4}") == [.enter, .enter, .backspace, .clear, .endOfInput])
  #expect(
    keys("\u{1b}[200~\u{1b}[201~\u{1b}[<0;12;3m\u{1b}[7;1R\u{1b}[D") == [
      .pasteStart, .pasteEnd, .click(column: 12, row: 3), .cursor(row: 7), .left,
    ])
}
