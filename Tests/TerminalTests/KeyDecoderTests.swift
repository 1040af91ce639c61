import Glibc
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
  "[15~", "[1;5A", "OP", "O2P", "[[A", "[M123", "[?1;2c", "]11;rgb:12/34\u{7}",
  "P1$r0m\u{1b}\\", "[<0;12;3M", "|[15~", "[1|5~", "\u{1b}[5~", "[97;1:3u", "[57441;2u", "[27u",
])
func noEscapeSequenceBecomesText(sequence: String) {
  #expect(keys("\u{1b}" + sequence + "7") == [.text(0x37)])
}

@Test(arguments: ["5", "x", "(0", "[53;5u", "[27;5;53~"])
func aKeyThatMayBeACharacterIsReportedAndNeverGuessedAt(sequence: String) {
  let decoded = keys("\u{1b}" + sequence + "7")
  #expect(decoded.first == .unknownCharacter)
  #expect(decoded.filter { $0 != .unknownCharacter } == [.text(0x37)])
}

@Test func theKeypadInApplicationModeIsText() {
  let typed = "jklmnopqrstuvwxyX M".map { "\u{1b}O\($0)" }.joined()
  #expect(keys(typed) == "*+,-./0123456789= ".utf8.map(KeyPress.text) + [.enter])
}

@Test func aLoneEscapeKeySwallowsNothing() { #expect(keys("\u{1b}|7") == [.text(0x37)]) }

@Test func decodesTheKeysThatMatter() {
  #expect(keys("\r\n\n\u{7f}\u{15}\u{4}") == [.enter, .enter, .backspace, .clear, .endOfInput])
  #expect(
    keys("\u{1b}[200~\u{1b}[201~\u{1b}[<0;12;3m\u{1b}[7;1R\u{1b}[D") == [
      .pasteStart, .pasteEnd, .click(column: 12, row: 3), .cursor(row: 7), .left,
    ])
}

@Test(arguments: [
  ("[99;5u", KeyPress.signal(SIGINT)), ("[99;133u", .signal(SIGINT)),
  ("[27;5;122~", .signal(SIGTSTP)),
  ("[117;5u", .clear), ("[119;5:1u", .eraseWord), ("[100;5u", .endOfInput), ("[13u", .enter),
  ("[127;1:2u", .backspace), ("[52u", .text(0x34)), ("[57403;129u", .text(0x34)),
  ("[97;2u", .unknownCharacter), ("[97;65u", .unknownCharacter), ("[97;5u", .otherEdit),
  ("[3~", .otherEdit), ("[H", .otherEdit), ("[1~", .otherEdit),
])
func aKeyMeansTheSameInEachProtocol(sequence: String, key: KeyPress) {
  #expect(keys("\u{1b}" + sequence) == [key])
}
