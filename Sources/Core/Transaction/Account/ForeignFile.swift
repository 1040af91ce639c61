/// Names the files that people take for an account's.
enum ForeignFile {
  private static let starts: [(start: [UInt8], what: String)] = [
    (Array("SQLite format 3".utf8), "a wallet's own database, such as Bitcoin Core's"),
    (Array("H:2,".utf8), "a Sparrow wallet's own database"),
    (Array("H2encrypt".utf8), "a Sparrow wallet's own database"),
    (Array("QklFM".utf8), "an Electrum wallet that is encrypted as a whole"),
    (PSBT.magic, "a PSBT"), (Array("cHNidP".utf8), "a PSBT"),
    (Array("%PDF".utf8), "a PDF"), (Array("{\\rtf".utf8), "a word processor's document"),
    ([0x50, 0x4b, 3, 4], "a ZIP archive or a word processor's document"),
  ]

  static func refusal(of bytes: [UInt8]) -> AccountFailure? {
    starts.first { bytes.starts(with: $0.start) }.map { .seems(toBe: $0.what) }
  }

  static func refusal(of lines: [AccountLine]) -> AccountFailure? {
    guard let first = lines.first else { return nil }
    if first.label == "ur" || first.value.hasPrefix("B$") {
      return .seems(toBe: "the text of a QR code")
    }
    guard lines.count == 1 || lines.count >= 12 else { return nil }
    let text = lines.map(\.value).joined()
    if ["bc1", "tb1", "bcrt1"].contains(where: text.lowercased().hasPrefix)
      || (text.count <= 40 && Base58Check.decode(text[...])?.count == 21)
    {
      return .seems(toBe: "an address")
    }
    // Spaces are gone by now, and twelve words have 36 letters at least.
    guard text.count >= 36, text.allSatisfy(\.isLowercase) else { return nil }
    return .seems(
      toBe: "a seed phrase", hint: "Keep that secret. pinctl needs only the wallet's public key.")
  }

  static func refusal(of json: JSONValue) -> AccountFailure {
    if json["p2wsh"] != nil || json["p2sh"] != nil { return .cosigner }
    return .seems(
      toBe: json["keystores"] == nil
        ? "JSON of a kind that pinctl does not read" : "a Sparrow wallet")
  }
}
