import PlainText
import SecretText
import Sodium
import TestSupport
import Testing
import Transaction

/// The first example of EIP-55.
private let address = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
private let padded = String(repeating: "0", count: 24) + address.dropFirst(2).lowercased()

private func word(_ hex: String) -> String { String(repeating: "0", count: 64 - hex.count) + hex }
private func preview(_ text: String) throws -> Preview { try Preview(text: text) }
private func json(_ more: String) -> String { #"{"to":"\#(address)","chainId":1,\#(more)}"# }

@Test(arguments: [
  (json(#""value":10000000000000000000"#), "ethereum", ""),
  (
    json(#""data":"0x095ea7b3\#(padded)\#(word(String(repeating: "e", count: 30)))""#), "ethereum",
    ""
  ),
  (
    json(#""input":"0x095ea7b3\#(padded)\#(word("1" + String(repeating: "0", count: 32)))""#),
    "ethereum", "unlimited-approval signer-may-differ"
  ),
  (
    json(#""memo":"hi","data":"0xa22cb465\#(padded)\#(word("1"))""#), "ethereum",
    "unlimited-approval"
  ),
  (json(#""data":"0xa22cb465\#(padded)\#(word("2"))""#), "ethereum", "unknown-call"),
  (json(#""data":"0xa9059cbb\#(padded)\#(word("1"))00""#), "ethereum", "unknown-call"),
  (json(#""type":"0x4""#), "ethereum", "invalid"),
  (json(#""nonce":18446744073709551615"#), "ethereum", "invalid"),
  (json(#""gasLimit":21000,"data":"0x12""#), "ethereum", "unknown-call invalid"),
  (#"{"chainId":1,"address":"\#(address)","nonce":8}"#, "text", "not-shown"),
  (#"{"to":"\#(address.lowercased())","value":"0x1"}"#, "ethereum", "no-chain-id"),
  (#"{"to":null,"chainId":1,"data":"0x60"}"#, "ethereum", "unknown-call"),
  (json(#""value":1,"valu\u0065":2"#), "text", "ambiguous"),
  (json(#""Value":1"#), "text", "ambiguous"),
  (json(#""data":"0x01","input":"0x02""#), "text", "ambiguous"),
  (json(#""gas":1,"gasLimit":2"#), "text", "ambiguous"),
  (json(#""value":1e18"#), "text", "ambiguous"), (json(#""value":"010""#), "text", "ambiguous"),
  (json(#""value":"0x1\#(word("0"))""#), "text", "ambiguous"),
  (json(#""value":1"#).replacing("aAeb", with: "aaeb"), "text", "ambiguous"),
  (#"{"a":"# + String(repeating: "[", count: 70), "text", "ambiguous"),
  (#"{"params":[\#(json(#""data":"0x095ea7b3""#))]}"#, "text", "ambiguous"),
  (#"{"to":"alice","value":1}"#, "text", ""), (json(#""value":1"#) + " x", "text", "ambiguous"),
  (json(#""value":1,"#), "text", "ambiguous"),
  ("c0", "text", ""),
  (json(#""gasLimit":21000,"gasPrice":4761904761904"#), "ethereum", ""),
  (json(#""gasLimit":1,"gasPrice":4761904761905"#), "ethereum", "invalid high-fee"),
  (json(#""gasPrice":47619047619048"#).replacing(":1,", with: ":137,"), "ethereum", ""),
  (#"{"to":"0x\#(word("0").suffix(40))","chainId":1,"value":1}"#, "ethereum", "lost-funds"),
  (json(#""data":"0xa9059cbb\#(word("0"))\#(word("1"))""#), "ethereum", "lost-funds"),
  (json(#""data":"0xa9059cbb\#(padded)\#(word("1"))""#), "ethereum", "lost-funds"),
  (#"[\#(json(#""value":1"#))]"#, "text", "not-shown"),
  (#"{"tx":"{\"to\":\"\#(address)\"}"}"#, "text", "not-shown"),
  (json(#""value":-0"#), "text", "ambiguous"), (json(#""value":1,"memo":1e999"#), "ethereum", ""),
  (#"{"t\u006f":"x","memo":1e9999}"#, "text", "ambiguous"),
  (#"{"t\u006f":"x","memo":"\ud800"}"#, "text", "ambiguous"),
  (#"{"memo":"\udc00"}"#, "text", "ambiguous"), (#"{"memo":"\ud83d\ude00"}"#, "text", ""),
  (#"{"memo":"invalid string: surrogate"#, "text", ""),
])
func jsonIsDecodedOnlyIfEveryReaderWouldAgree(text: String, kind: String, codes: String) throws {
  #expect(try preview(text).kind == kind)
  #expect(try preview(text).codes == codes)
}

@Test func aTokenTransferIsShownWithWhatTheFileHasBesides() throws {
  let text = json(
    #""gas":60000,"gasPrice":"30000000000","nonce":"0x7","data":"0xa9059cbb\#(padded)\#(word("3e8"))","memo":"x""#
  )
  let rows = try preview(text).rows()
  #expect(
    rows.prefix(11) == [
      "Ethereum transaction of type 0", "Chain:    1 (Ethereum mainnet)", "Token:    " + address,
      "Value:    0 ETH",
      "Call:     transfer", "Send:     1000 of the token's raw units", "To:       " + address,
      "Nonce:    7",
      "Gas:      limit 60000, price up to 30 gwei", "Max fee:  0.0018 ETH",
      "The file has other fields too:",
    ])
  #expect(rows[11...].prefix { !$0.hasPrefix("SHA-256") }.map { $0.dropFirst(2) }.joined() == text)
}

@Test(
  arguments: [
    ("\u{430}lice.eth", "<U+0430>lice.eth"),
    ("p\u{430}\u{443}p\u{430}l", "p<U+0430><U+0443>p<U+0430>l"),
    ("g\u{3bf}\u{3bf}gle", "g<U+03BF><U+03BF>gle"), ("Пpивет", "П<U+0070>ивет"),
    ("0x1\u{430}2b", "0x1<U+0430>2b"),
    ("Оплата счёта, BTC-кошелёк", nil), ("Καλημέρα κόσμε", nil), ("10 kΩ, 5 μs, café", nil),
    (#"а\nещё"#, nil),
  ] as [(String, String?)])
func lookAlikesAreMarkedInMixedWordsOnly(text: String, marked: String?) throws {
  #expect(try preview(text).rows()[1] == "| " + (marked ?? text))
  #expect(try preview(text).codes == (marked == nil ? "" : "mixed-scripts"))
}

@Test(arguments: [10, 20, 44, 80])
func noRowOverflowsItsWindowAndEachOfTheFilesHasABar(width: Int) throws {
  let line = String(repeating: "漢", count: 39) + "Confirmed.😀\u{202e}"
  let rows = try preview(line).rows(width: width)
  #expect(rows.allSatisfy { $0.unicodeScalars.map(\.widestCellCount).reduce(0, +) <= width })
  let quoted = rows.filter { $0.hasPrefix("| ") || $0.hasPrefix("+ ") }.map { $0.dropFirst(2) }
  #expect(quoted.joined() == line.replacing("\u{202e}", with: "<U+202E>"))
}

@Test func aLongTextIsCutOnlyWithAWarning() throws {
  let lines = { (count: Int) in (1...count).map { "\($0)\n" }.joined() }
  #expect(try preview(lines(40)).codes == "")
  #expect(try preview(lines(41)).codes == "not-shown")
  for audience in [Audience(reader: .person), Audience(reader: .script), Audience(isFull: true)] {
    #expect(try Preview(text: lines(41), for: audience).codes == "")
    #expect(try Preview(text: lines(41), for: audience).rows().contains("| 41"))
  }
  #expect(try Preview([0xff]).codes == "not-shown")
}

private let unsigned = "dd01020394\(address.dropFirst(2))0480018080"
private let signed = "f85d01020394\(address.dropFirst(2))048025a0\(word("a1"))a0\(word("b2"))"
private let rawBitcoin =
  "0200000001\(word("1"))000000000151ffffffff0100e1f50500000000160014\(padded.suffix(40))00000000"

@Test(arguments: [
  signed, "0x" + signed + "\n", "send 0x\(unsigned) now", "\"0x\(unsigned)\"", unsigned + "00",
  "de8101" + unsigned.dropFirst(4), "f81d" + unsigned.dropFirst(2), rawBitcoin,
  #"{"hex":"\#(rawBitcoin)"}"#, rawBitcoin.pieces(of: 64).joined(separator: "\n"),
  "UR:CRYPTO-PSBT/" + String(repeating: "HDOSJOJKIDJYZMAD", count: 8),
])
func aTransactionThatIsNotDecodedIsNoHarmlessText(text: String) throws {
  #expect(try preview(text).kind == "text")
  #expect(try preview(text).codes == "not-shown")
}

@Test(arguments: [20, 32, 64]) func aDigestOrACommitIDIsPlainText(size: Int) throws {
  var dice = SeededGenerator(seed: size)
  for _ in 0..<2000 {
    let digest = (0..<size).map { _ in UInt8.random(in: 0...255, using: &dice) }.hex
    #expect(try preview("Deploy \(digest)\n").codes == "", "\(digest)")
  }
}

@Test(arguments: [
  Audience(), Audience(reader: .script), Audience(reader: .person), Audience(isFull: true),
])
func aWarningIsOneWhateverTheOptions(audience: Audience) throws {
  let preview = try Preview(
    text: json(#""value":"10","gasLimit":21000,"gasPrice":1"#), for: audience)
  #expect(preview.codes == "signer-may-differ")
  #expect(preview.noteCodes == "")
}

@Test func fullShowsAllOfACallsData() throws {
  let text = json(#""data":"0x12345678\#(word("abcd"))ef""#)
  #expect(try !preview(text).words.contains("abcd"))
  #expect(
    try Preview(text: text, for: Audience(isFull: true)).words.contains(
      "0x12345678 \(word("abcd")) ef"))
}
