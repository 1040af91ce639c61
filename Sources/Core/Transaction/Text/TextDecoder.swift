func decodeText(_ file: TransactionFile) -> Decoded? {
  guard let text = file.text else { return nil }
  let start = text.prefix(Preview.standardWidth).split(whereSeparator: \.isWhitespace).joined(
    separator: " ")
  var decoded = Decoded(
    unread: file, kind: "text", historyLine: "text of \(file.sizeText), starting: \(start)",
    cautions: [])
  decoded.quotedText = text
  return decoded
}
