/// Words such as `{}` in a command's arguments, and what each becomes.
struct Placeholders {
  private var replacements: [(word: [UInt8], text: [UInt8])] = []

  mutating func set(_ word: String, to text: String) {
    replacements.append((Array(word.utf8), Array(text.utf8)))
  }

  /// In one pass, so that what was put in is never taken for a placeholder itself.
  func filled(in argument: [UInt8]) -> [UInt8] {
    var result: [UInt8] = []
    var rest = argument[...]
    while let first = rest.first {
      let match = replacements.first { rest.starts(with: $0.word) }
      result += match?.text ?? [first]
      rest = rest.dropFirst(match?.word.count ?? 1)
    }
    return result
  }
}
