import PlainText

extension String {
  /// For XML and HTML, in text or in an attribute. Hidden characters are spelled out, which XML needs too.
  var asMarkup: String {
    let entities: [Unicode.Scalar: String] = [
      "&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;", "'": "&#39;",
    ]
    return visible.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
  }

  /// For one line of Markdown, where a backslash makes any punctuation plain.
  var asMarkdown: String {
    let marks = #"\`*_[]<>|&~#@$!"#.unicodeScalars
    return visible.unicodeScalars.map { marks.contains($0) ? "\\" + String($0) : String($0) }
      .joined()
  }

  package var lines: [String] { split(whereSeparator: \.isNewline).map(String.init) }
}

extension Case {
  /// The steps and the output, under their headings.
  var blocks: [(heading: String, lines: [String])] {
    [
      ("To reproduce it", steps.flatMap(\.lines)),
      ("What the program printed", output?.lines ?? []),
    ]
    .filter { !$0.1.isEmpty }
  }
}
