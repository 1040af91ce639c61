import SecretText
import Sodium

/// A seed phrase as people and wallets save it, among titles, labels, comments and notes.
///
/// Any 12 words of the list pass the checksum one time in 16. So finding a valid phrase in a file is
/// not enough: it may be half of a mistyped longer one. It counts only if nothing else in the file
/// could be more of it.
package struct PhraseFile {
  /// A file with more pieces of text than this is no phrase with notes.
  private static let pieceLimit: Int = 400

  /// Every phrase that the file can mean: one, unless it fits several languages.
  package let readings: [Phrase]
  /// The lines that hold the phrase, counted from 1. Nil if the file holds nothing else.
  package let lines: ClosedRange<Int>?

  package init(_ text: SecretBytes, language: Language? = nil) throws(PhraseError) {
    let failure: PhraseError
    switch Result(catching: { () throws(PhraseError) in
      try Phrase.readings(of: text, language: language)
    }) {
    case .success(let whole):
      (readings, lines) = (whole, nil)
      return
    case .failure(let error): failure = error
    }
    let languages = language.map { [$0] } ?? Language.allCases
    guard failure != .notText, failure != .heapOfMarks,
      let pieces = Piece.all(in: text, limit: PhraseFile.pieceLimit, languages: languages)
    else { throw NearMiss.cause(in: text) ?? failure }

    let found = PhraseFile.validRuns(in: pieces, of: text, language: language)
    for run in found {
      // A second copy of the same phrase is no rival.
      let copies = found.filter { $0.readings[0].canonical == run.readings[0].canonical }
      let others = pieces.indices.filter { index in
        pieces[index].isAside || !copies.contains { $0.range.contains(index) }
      }
      let first = pieces[run.range.lowerBound]
      guard others.allSatisfy({ pieces[$0].isClearlyNoPart(ofPhraseStartingWith: first) }) else {
        continue
      }
      (readings, lines) = (run.readings, first.line...pieces[run.range.upperBound].line)
      return
    }

    if let first = found.first,
      let second = found.first(where: {
        !$0.range.overlaps(first.range) && $0.readings[0].canonical != first.readings[0].canonical
      })
    {
      throw .severalPhrases(lines: [first, second].map { pieces[$0.range.lowerBound].line })
    }
    // The fault is named as it would be without the titles and notes.
    let likely = pieces.filter(\.isLikelyPartOfPhrase)
    guard !likely.isEmpty else { throw NearMiss.cause(in: text) ?? failure }
    do {
      _ = try Phrase.readings(of: Piece.joined(likely[...], from: text), language: language)
    } catch {
      // Beside a valid phrase, a wrong count is as likely to come from a note.
      if case .wordCount = error, !found.isEmpty { throw .unclear }
      throw NearMiss.cause(in: text) ?? error
    }
    throw .unclear
  }

  /// Each run of neighbouring pieces that is a valid phrase. Comments within it are passed over.
  private static func validRuns(in pieces: [Piece], of text: SecretBytes, language: Language?)
    -> [(range: ClosedRange<Int>, readings: [Phrase])]
  {
    var runs: [(range: ClosedRange<Int>, readings: [Phrase])] = []
    for start in pieces.indices where pieces[start].isAllListed && !pieces[start].isAside {
      var run: [Piece] = []
      for end in start..<pieces.count where !pieces[end].isAside {
        run.append(pieces[end])
        let count = run.reduce(0) { $0 + $1.wordCount }
        guard pieces[end].isAllListed, count <= 24 else { break }
        guard Phrase.wordCounts.contains(count),
          let readings = try? Phrase.readings(
            of: Piece.joined(run[...], from: text), language: language)
        else { continue }
        runs.append((start...end, readings))
      }
    }
    return runs
  }
}
