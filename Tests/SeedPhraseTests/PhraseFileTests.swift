import SeedPhrase
import Sodium
import TestSupport
import Testing

private let words = phrase.split(separator: " ").map(String.init)

private func read(_ text: String) throws -> PhraseFile { try PhraseFile(SecretBytes(text.utf8)) }
private func rows(_ words: [String], of size: Int) -> [String] {
  stride(from: 0, to: words.count, by: size).map {
    words[$0...].prefix(size).joined(separator: " ")
  }
}

@Test(
  arguments: [
    ("Secret Recovery Phrase:\n\(phrase)\n", 2...2), ("Seed phrase\r\n\r\n\(phrase)\r\n", 3...3),
    ("mnemonic: \(phrase)", 1...1), ("MNEMONIC=\"\(phrase)\"", 1...1),
    ("\(phrase)  # my old wallet", 1...1),
    ("\(phrase) (written down in May)", 1...1),
    ("# Ledger, 2024-01-05\n\(phrase)\nKeep this safe!\n", 2...2),
    ("\(phrase)\nkeep this paper safe and never share it", 1...1),
    ("\(phrase)\nPassphrase: correct horse", 1...1),
    (#"{"name": "main", "mnemonic": "\#(phrase)", "path": "m/44'/60'/0'"}"#, 1...1),
    (
      #""number","word"\#r\#n"# + words.enumerated().map { "\"\($0 + 1)\",\"\($1)\"\r\n" }.joined(),
      2...13
    ),
    ("MetaMask\n" + words.joined(separator: "\n"), 2...13),
    ("Seed\n" + words.enumerated().map { "\($0 + 1). \($1)\n" }.joined(), 2...13),
    (words.enumerated().map { "Word \($0 + 1): \($1)\n" }.joined(), 1...12),
    (
      "My backup\n\n" + rows(words, of: 4).joined(separator: "\n")
        + "\n\nDo not share it with anyone.", 3...5
    ),
    ("Copy one:\n\(phrase)\nCopy two:\n\(phrase)\nEnd of file", 2...2),
  ] as [(String, ClosedRange<Int>)])
func whatSurroundsAPhraseIsSkipped(text: String, lines: ClosedRange<Int>) throws {
  let file = try read(text)
  #expect(file.readings.map { String(decoding: $0.canonical, as: UTF8.self) } == [phrase])
  #expect(file.lines == lines)
}

@Test(arguments: [
  ("Old:\n\(phrase)\nNew:\n\(otherPhrase)", PhraseError.severalPhrases(lines: [2, 4])),
  (
    "Seed:\n" + phrase.replacing("wave", with: "wvae"),
    .unknownWords(positions: [5], language: .english)
  ),
  ("1020 2016 1791 2040 1984 1534 2032 1920 1020 2016 1791 2041", .nearMiss(.wordNumbers)),
  (String(repeating: "1019", count: 12), .nearMiss(.seedQR)),
  ("0x" + String(repeating: "7f", count: 32), .nearMiss(.key)),
  (words.joined(), .nearMiss(.runTogether)),
  ("{\\rtf1\\ansi \(phrase)\\par legal}", .nearMiss(.document)),
])
func aNearMissIsNamed(text: String, error: PhraseError) {
  #expect(throws: error) { try read(text) }
}

/// The first or last twelve words are a valid phrase by themselves, as happens one time in 16.
@Test(arguments: [1, 3, 4, 6, 12], [3, 6, 12])
func partOfAMistypedPhraseIsNeverTaken(rowSize: Int, extra: Int) throws {
  let rest = Array(otherPhrase.split(separator: " ").map(String.init).prefix(extra))
  let slips: [([String]) -> [String]] = [
    { ["lettre"] + $0.dropFirst() }, { $0.dropLast() + ["xyzzy"] }, { Array($0.dropLast()) },
    { $0 + ["zoo"] },
    { ["in", "to"] + $0.dropFirst() },
  ]
  for slip in slips {
    var layouts = [rows(words, of: rowSize) + rows(slip(rest), of: rowSize)]
    if extra >= rowSize { layouts.append(rows(slip(rest), of: rowSize) + rows(words, of: rowSize)) }
    for lines in layouts {
      let numbered = lines.enumerated().map { "Line \($0 + 1): \($1)" }
      for text in [lines, ["Recovery phrase:"] + lines, numbered].map({ $0.joined(separator: "\n") }
      ) {
        #expect((try? read(text))?.readings[0].wordCount != 12, "\(text)")
      }
    }
  }
}

@Test(arguments: [
  otherPhrase.replacing("a", with: "qq"), otherPhrase.replacing(" ", with: ""),
  "qletter qadvice qcage",
])
func aRowThatIsMistypedThroughoutIsNoNote(row: String) {
  #expect(throws: PhraseError.self) { try read(phrase + "\n" + row) }
}
