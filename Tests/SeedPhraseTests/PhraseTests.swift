import Foundation
import Sodium
import TestSupport
import Testing

@testable import SeedPhrase

private let published = projectRoot + "/../shared/bip39"
private let hasVectors = FileManager.default.fileExists(atPath: published)

private func read(_ text: String, _ language: Language? = nil) throws -> [[UInt8]] {
  try Phrase.readings(of: SecretBytes(text.utf8), language: language).map { Array($0.canonical) }
}

private func text(_ phrase: Phrase) -> String { String(decoding: phrase.canonical, as: UTF8.self) }

private func sample(_ language: Language, seed: Int, words: Int = 12) -> Phrase {
  var random = SeededGenerator(seed: seed)
  return Phrase(
    entropy: SecretBytes(
      (0..<words * 4 / 3).map { _ in UInt8.random(in: 0...255, using: &random) }),
    language: language)
}

extension Language {
  fileprivate var fileName: String { rawValue.replacing("-", with: "_") }
}

@Test(.enabled(if: hasVectors, "the published vectors are absent"), arguments: Language.allCases)
func passesThePublishedVectors(language: Language) throws {
  let all = try JSONDecoder().decode(
    [String: [[String]]].self,
    from: Data(contentsOf: URL(fileURLWithPath: published + "/vectors.json")))
  let rows = try #require(all[language.fileName])
  #expect(rows.count >= 24)
  for row in rows {
    let canonical = Array(row[1].decomposedStringWithCompatibilityMapping.utf8)
    let made = Phrase(entropy: try #require(SecretBytes(hex: row[0].utf8)), language: language)
    #expect(Array(made.canonical) == canonical)
    #expect(try read(row[1]) == [canonical])
  }
}

@Test(.enabled(if: hasVectors, "the published checksums are absent"), arguments: Language.allCases)
func embedsTheStandardsList(language: Language) throws {
  let digest = Array(Digest.sha256(language.wordlist.words.flatMap { $0 + [0x0a] })).hex
  #expect(
    try String(contentsOfFile: published + "/wordlists.sha256", encoding: .utf8).contains(
      "\(digest)  \(language.fileName).txt"))
}

@Test(arguments: Language.allCases)
func everyWordIsFoundWholeAndByFourLetters(language: Language) throws {
  #expect(language.wordlist.words.count == 2048)
  for (index, bytes) in language.wordlist.words.enumerated() {
    let word = String(decoding: bytes, as: UTF8.self).precomposedStringWithCanonicalMapping
    for form in [word, String(word.prefix(4))] {
      let typed = try #require(TypedWords(SecretBytes(form.utf8)))
      #expect(typed.map(language.index) == [index])
    }
  }
}

@Test(arguments: Language.allCases, Phrase.wordCounts)
func readsItsOwnPhrasesInEverySpelling(language: Language, words: Int) throws {
  let made = sample(language, seed: words, words: words)
  let composed = text(made).precomposedStringWithCanonicalMapping
  let unaccented = String(
    String.UnicodeScalarView(
      text(made).unicodeScalars.filter { !(0x300...0x36f).contains($0.value) }))
  for form in [
    text(made), composed, composed.uppercased(), unaccented,
    composed.replacing(" ", with: "\u{3000}"),
  ] {
    #expect(try read(form) == [Array(made.canonical)])
  }
}

@Test func readsAPhraseHoweverItIsLaidOut() throws {
  let words = phrase.split(separator: " ").map(String.init)
  func numbered(_ mark: String) -> [String] { words.enumerated().map { "\($0 + 1)\(mark)\($1)" } }
  let forms: [String] = [
    phrase.capitalized, "  " + words.joined(separator: "  ") + "\t\n\n",
    words.joined(separator: ", "),
    words.joined(separator: "\r\n"), words.joined(separator: "\r"), words.joined(separator: "-"),
    words.joined(separator: "\u{a0}"), "\u{feff}" + phrase, "“\(phrase)”.", "\(words)",
    numbered(". ").joined(separator: " "), numbered(")").joined(separator: "\n"),
    numbered("").joined(),
    numbered(";").map { "#0" + $0 }.joined(separator: "\n"),
    words.map { "1. " + $0 }.joined(separator: "\n"),
    (0..<6).map { "\(numbered(". ")[$0])\t\(numbered(". ")[$0 + 6])" }.joined(separator: "\n"),
    phrase.replacing("nn", with: "n\u{ad}n").replacing(" ", with: "\u{200b} \u{200e}"),
    phrase.replacing("legal", with: "ｌｅｇａｌ"), words.map { $0.prefix(4) }.joined(separator: " "),
    words.map { $0.prefix(5) }.joined(separator: " "),
  ]
  for form in forms { #expect(try read(form) == [Array(phrase.utf8)], "\(form)") }
}

@Test func chineseNeedsNoSpaces() throws {
  let made = sample(.chineseSimplified, seed: 1)
  #expect(try read(text(made).replacing(" ", with: "")) == [Array(made.canonical)])
}

@Test func aWholeWordIsNeverAnAbbreviation() {
  let word = { (text: String) in
    Language.english.wordlist.index(of: SecretBytes(text.utf8)[...]).map {
      String(decoding: Language.english.wordlist.words[$0], as: UTF8.self)
    }
  }
  #expect(
    [word("act"), word("acti"), word("leg"), word("aba"), word("legall")] == [
      "act", "action", "leg", nil, nil,
    ])
}

@Test func theLanguageIsJudgedOnAllWords() throws {
  let made = Phrase(
    entropy: SecretBytes([0, 0x20] + Array(repeating: 0x5a, count: 14)), language: .french)
  #expect(text(made).hasPrefix("abandon "))
  #expect(try Phrase.readings(of: made.canonical).map(\.language) == [.french])
}

@Test func aPhraseThatFitsTwoLanguagesHasBothReadings() throws {
  let readings = try Phrase.readings(of: SecretBytes(twoLanguagePhrase.utf8))
  #expect(readings.map(\.language) == [.english, .french])
  #expect(throws: PhraseError.ambiguous([.english, .french])) { try Phrase.only(in: readings) }
  #expect(try read(twoLanguagePhrase, .french) == [Array(readings[1].canonical)])
}

@Test func namesWhatIsWrong() {
  let cases: [(String, PhraseError)] = [
    ("", .wordCount(0)), (phrase + " TREZOR", .wordCount(13)),
    (phrase + " " + phrase + " x", .wordCount(25)),
    (
      phrase.replacing("sausage", with: "sosage"), .unknownWords(positions: [6], language: .english)
    ),
    (
      phrase.replacing("legal", with: "lgeal"),
      .unknownWords(positions: [1, 9], language: .english)
    ),
    (phrase.replacing("yellow", with: "year"), .checksum), ("l\0e\0g\0", .notText),
  ]
  for (text, error) in cases { #expect(throws: error) { try read(text) } }
}

@Test(arguments: [
  ("sausge", "sausage"), ("yelow", "yellow"), ("wnner", "winner"), ("lgeal", "legal"),
  ("usefull", "useful"),
])
func suggestsNearMatches(typo: String, meant: String) {
  #expect(
    Vocabulary(.english).nearMatches(to: SecretBytes(typo.utf8)[...]).contains(
      SecretBytes(meant.utf8)))
}
