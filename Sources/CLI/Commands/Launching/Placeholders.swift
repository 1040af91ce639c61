/// Words such as `{}` in a command's arguments, and what each becomes.
struct Placeholders {
  private var replacements: [ArraySlice<UInt8>: [UInt8]] = [:]

  /// Each innermost pair of braces, with what stands between them.
  static func words(in argument: [UInt8]) -> [ArraySlice<UInt8>] {
    var (words, start): ([ArraySlice<UInt8>], Int?) = ([], nil)
    for (index, byte) in argument.enumerated() {
      if byte == UInt8(ascii: "{") { start = index }
      if byte == UInt8(ascii: "}"), let opening = start.take() {
        words.append(argument[opening...index])
      }
    }
    return words
  }

  static func isMentioned(_ word: String, in arguments: [[UInt8]]) -> Bool {
    arguments.contains { words(in: $0).contains(Array(word.utf8)[...]) }
  }

  mutating func set(_ word: String, to text: String) {
    replacements[Array(word.utf8)[...]] = Array(text.utf8)
  }

  /// In one pass, so that what was put in is never taken for a placeholder itself.
  func filled(in argument: [UInt8]) -> [UInt8] {
    var (result, done): ([UInt8], Int) = ([], 0)
    for word in Placeholders.words(in: argument) {
      guard let text = replacements[word] else { continue }
      result += argument[done..<word.startIndex] + text
      done = word.endIndex
    }
    return result + argument[done...]
  }
}
