import SecretText
import Sodium

/// A stretch of a file that has words: a line, or the part of one between a label, quotes and a
/// comment. It holds counts and positions, and none of the words.
struct Piece {
  private static let longestLabel: Int = 6

  let line: Int
  let wordCount: Int
  /// A comment, or a remark in brackets.
  let isAside: Bool
  /// With the number of its label, as in "Word 7:", which may say where it belongs.
  private let range: Range<Int>
  private let label: Label?
  /// How many of its words are on the list that has most of them.
  private let listedCount: Int
  /// Whether it has short words that are on no list, such as "it" and "the", in two places. One place
  /// could be one slip, even a word that was split in two.
  private let isSentence: Bool
  private let isCapitalised: Bool
  private let isNumbered: Bool
  /// Small letters and spaces, enough for three words. So it could be a row with every word mistyped.
  private let isBareRow: Bool

  private struct Label {
    let isNumbered: Bool
    let namesPassword: Bool
  }

  var isAllListed: Bool { listedCount == wordCount }

  /// For an error message: whether it is part of the phrase that was meant, typos and all.
  var isLikelyPartOfPhrase: Bool {
    guard !isAside, label?.namesPassword != true, !isSentence else { return false }
    return isNumbered || wordCount >= 9 && isMostlyListed
      || !isCapitalised && (wordCount == 1 || isMostlyListed)
  }

  /// Whether this can be left out of a phrase that was found elsewhere in the file. In doubt it cannot.
  func isClearlyNoPart(ofPhraseStartingWith first: Piece) -> Bool {
    // Nearly a phrase by itself, whatever it is dressed as.
    if wordCount >= 9, listedCount >= wordCount - 2 { return false }
    if isBareRow, wordCount == first.wordCount, wordCount > 1 { return false }
    if isAside || label?.namesPassword == true { return true }
    if isNumbered, first.isNumbered, label?.isNumbered == first.label?.isNumbered,
      wordCount <= first.wordCount
    {
      return false
    }
    let isTitle = line < first.line && wordCount <= 4 && 2 * wordCount <= first.wordCount
    if isBareRow, !isSentence, !isTitle { return false }
    if 3 * listedCount < wordCount || (first.isNumbered && !isNumbered && wordCount < 6) {
      return true
    }
    if let label, !label.isNumbered, wordCount < 3 { return true }
    // From here on it has words of the list, so it must look unlike the phrase's own rows.
    guard wordCount != first.wordCount else { return false }
    return isTitle || isSentence || (isCapitalised && !first.isCapitalised)
  }

  static func joined(_ pieces: ArraySlice<Piece>, from text: SecretBytes) -> SecretBytes {
    let joined = SecretBytes()
    for piece in pieces {
      joined.append(contentsOf: text[piece.range])
      joined.append("\n")
    }
    return joined
  }

  private var isMostlyListed: Bool { 3 * listedCount >= 2 * wordCount }
}

extension Piece {
  /// Nil if there are more than `limit`.
  static func all(in text: SecretBytes, limit: Int, languages: [Language]) -> [Piece]? {
    var pieces: [Piece] = []
    var (line, start) = (1, 0)
    for end in 0...text.count where end == text.count || text[end] == 0x0a || text[end] == 0x0d {
      pieces += Piece.pieces(inLine: text[start..<end], number: line, languages: languages)
      guard pieces.count <= limit else { return nil }
      // CRLF ends one line.
      if end == text.count || text[end] == 0x0a || text.dropFirst(end + 1).first != 0x0a {
        line += 1
      }
      start = end + 1
    }
    return pieces
  }

  private static func pieces(inLine line: Slice<SecretBytes>, number: Int, languages: [Language])
    -> [Piece]
  {
    var pieces: [Piece] = []
    var label: Label?
    var (start, isAside) = (line.startIndex, false)
    func finish(at end: Int) {
      defer { start = end }
      guard
        let piece = Piece(
          line[start..<end], line: number, label: label, isAside: isAside, languages: languages)
      else { return }
      pieces.append(piece)
      label = nil
    }
    // A spreadsheet may put each word and number in quotes.
    let isRowOfCells =
      line.count { $0 == UInt8(ascii: "\"") } >= 4 && !line.contains { " :=".utf8.contains($0) }
    for index in line.indices {
      let next = line[index...].dropFirst().first.map(Unicode.Scalar.init)
      switch Unicode.Scalar(line[index]) {
      // "#1" is a word's number.
      case "#" where next?.digitValue == nil, "/" where next == "/":
        finish(at: index)
        isAside = true
        finish(at: line.endIndex)
        return pieces
      case "(" where next?.digitValue == nil, ")" where isAside:
        finish(at: index)
        isAside.toggle()
      case "\"" where isRowOfCells: break
      // A quoted key of JSON is a label too.
      case "\"" where line[index...].dropFirst().first(where: { $0 != 0x20 }) != UInt8(ascii: ":"):
        finish(at: index)
      case ":" where !isAside, "=" where !isAside:
        guard label == nil, let found = Piece.label(in: line[start..<index]) else { break }
        label = found
        start =
          line[start..<index].lastIndex { $0 != 0x20 && Unicode.Scalar($0).digitValue == nil }.map {
            $0 + 1
          } ?? index
      default: break
      }
    }
    finish(at: line.endIndex)
    return pieces
  }

  /// Nil unless the text before a colon is a few words, and not words that are numbered with colons.
  private static func label(in text: Slice<SecretBytes>) -> Label? {
    guard let words = TypedWords(SecretBytes(text)), (1...longestLabel).contains(words.count),
      !text.contains(UInt8(ascii: ":"))
    else { return nil }
    return Label(
      isNumbered: text.contains { Unicode.Scalar($0).digitValue != nil },
      namesPassword: words.contains { $0.starts(with: "pass".utf8) })
  }

  /// Nil if the text has no word.
  private init?(
    _ text: Slice<SecretBytes>, line: Int, label: Label?, isAside: Bool, languages: [Language]
  ) {
    guard let words = TypedWords(SecretBytes(text)), !words.isEmpty else { return nil }
    let listed = { (language: Language) in words.count { language.index(of: $0) != nil } }
    let best = languages.map { (language: $0, count: listed($0)) }.max { $0.count < $1.count }
    let beforeFirstWord = text.prefix { $0 < 0x80 && !Unicode.Scalar($0).properties.isAlphabetic }
    self.line = line
    self.label = label
    self.isAside = isAside
    range = text.startIndex..<text.endIndex
    wordCount = words.count
    isBareRow =
      label == nil && text.count >= 12
      && text.allSatisfy { $0 == 0x20 || (0x61...0x7a).contains($0) }
    listedCount = best?.count ?? 0
    let fillers = words.indices.filter {
      words[$0].count <= 3 && best?.language.index(of: words[$0]) == nil
    }
    isSentence = (fillers.last ?? 0) - (fillers.first ?? 0) > 1
    isCapitalised =
      text.dropFirst(beforeFirstWord.count).first.map { (0x41...0x5a).contains($0) } ?? false
    isNumbered = beforeFirstWord.contains { Unicode.Scalar($0).digitValue != nil }
  }
}
