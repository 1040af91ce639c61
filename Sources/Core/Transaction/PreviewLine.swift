import PlainText

/// A line of pinctl's own, in ASCII. Where it wraps, it goes on under its text and not its label.
/// Or else words of the file's, which stand behind a bar.
struct PreviewLine {
  static let labelWidth: Int = 10

  private var label: String
  private let text: String
  private(set) var quoted: QuotedText?

  init(_ text: String, label: String = "") {
    self.label = label
    self.text = text
  }

  /// A row of a table.
  init(_ label: String, _ text: String) {
    self.init(text, label: (label + " ").padded(to: PreviewLine.labelWidth))
  }

  init(quoting text: String) {
    self.init("")
    quoted = QuotedText(text, rowLimit: Limit.wholeTextRows)
  }

  func indented(by count: Int) -> PreviewLine {
    var line = self
    line.label = String(repeating: " ", count: count) + label
    return line
  }

  func rows(width: Int) -> [String] {
    if let quoted { return quoted.rows(width: width) }
    if label.utf8.count + text.utf8.count <= width { return [label + text] }
    // In a narrow window the label gets a row of its own.
    guard width - label.count >= 16 || label.isEmpty else {
      return label.wrappedStrictly(to: width) + text.wrappedStrictly(to: width)
    }
    let indent = "".padded(to: label.count)
    return text.wrappedStrictly(to: width - label.count).enumerated().map {
      ($0 == 0 ? label : indent) + $1
    }
  }
}
