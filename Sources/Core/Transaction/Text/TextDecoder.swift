func decodeText(_ file: TransactionFile) -> Decoded? {
  file.text.map { Decoded(text: $0, of: file, doubt: Stowaway.find(in: $0)?.caution) }
}

extension Decoded {
  /// A text that is in doubt may be more than text, and so meets no expectation.
  init(text: String, of file: TransactionFile, doubt: Caution?) {
    let start = Substring(text.unicodeScalars.prefix(Preview.standardWidth))
      .split(whereSeparator: \.isWhitespace).joined(separator: " ")
    self.init(
      unread: file, kind: "text", historyLine: "text of \(file.sizeText), starting: \(start)",
      cautions: doubt.map { [$0] } ?? [])
    meets = doubt == nil ? .text : nil
    (quotedText, argument) = (text, { text })
  }
}
