import SecretText
import Sodium

/// The words in a phrase as people type, paste or save it: folded, and without the separators and
/// numbering.
package struct TypedWords: RandomAccessCollection {
  private let text: SecretBytes
  private let ranges: [Range<Int>]

  /// Nil if the bytes are not UTF-8 text.
  package init?(_ typed: SecretBytes) {
    // NULs are how UTF-16 without a byte order mark looks.
    guard !typed.contains(0), let text = typed.folded() else { return nil }
    var words: [(range: Range<Int>, label: Int?)] = []
    var label: Int?
    var (wordEnd, labelEnd) = (-1, -1)
    text.forEachScalar { scalar, range in
      if let digit = scalar.digitValue {
        let before = range.lowerBound == labelEnd ? label ?? 0 : 0
        label = Swift.min(before * 10 + Int(digit), 1000)
        labelEnd = range.upperBound
      } else if scalar.properties.isAlphabetic {
        if range.lowerBound == wordEnd, !scalar.properties.isIdeographic {
          words[words.count - 1].range = words[words.count - 1].range.lowerBound..<range.upperBound
        } else {
          words.append((range, label))
          label = nil
        }
        // Each Chinese character is a word, with or without spaces.
        wordEnd = scalar.properties.isIdeographic ? -1 : range.upperBound
      }
    }
    // A card with two columns reads 1, 7, 2, 8 and so on.
    if words.compactMap(\.label).sorted() == words.indices.map({ $0 + 1 }) {
      words.sort { $0.label ?? 0 < $1.label ?? 0 }
    }
    self.text = text
    ranges = words.map(\.range)
  }

  package var startIndex: Int { 0 }
  package var endIndex: Int { ranges.count }
  package subscript(position: Int) -> Slice<SecretBytes> { text[ranges[position]] }
}
