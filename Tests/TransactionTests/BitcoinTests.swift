import JSONOutput
import PlainText
import Sodium
import Testing

@testable import Transaction

/// An account that embit made from a seed of zeros, and what it derives.
private let tpub =
  "tpubDDTdc5jr92Ukn6u2tNodPXWqdEHBxDjpwzsbdpNdJXXMDKU9EDhGuh1v4kQNvuhLgoVPHFfdTrWfeGMPgtaiuAFNfHytEjSvMHMCvft9Ap8"
private let ownScript = hex("00147937d602f903a965d8b6d7eb1ece3395f04d9ed7")
private let changeScript = hex("00149ab2f97db3293413959622a8b44b54b83b67814e")
private let farScript = hex("0014bcc873f688e7b5a1fa0464c097b81a37bcc0710e")
private let changeAsKeyHash = hex("76a914") + changeScript.dropFirst(2) + hex("88ac")
private let strangerScript = hex("0014") + [UInt8](repeating: 7, count: 20)

private func hex(_ text: String) -> [UInt8] { [UInt8](hex: text.utf8) ?? [] }
private func little(_ value: Int, _ size: Int) -> [UInt8] {
  (0..<size).map { UInt8(value >> (8 * $0) & 0xff) }
}
private func sized(_ bytes: [UInt8]) -> [UInt8] { [UInt8(bytes.count)] + bytes }
private func field(_ key: [UInt8], _ value: [UInt8]) -> [UInt8] { sized(key) + sized(value) }

/// One coin of 1 BTC pays a stranger, and the rest but the fee goes to an output that says it is change.
private struct Sample {
  var paid = 25_000_000
  var fee = 10_000
  var change = changeScript
  var changeIndex = 0
  var hasParent = true
  var hasWitnessUTXO = true
  var claimedAmount = 100_000_000
  var sighash: Int?

  var bytes: [UInt8] {
    func transaction(spending txid: [UInt8], _ outputs: [(Int, [UInt8])]) -> [UInt8] {
      let input: [UInt8] = txid + little(0, 4) + [0] + little(0, 4)
      let paid = outputs.flatMap { little($0, 8) + sized($1) }
      return [little(2, 4), [1], input, [UInt8(outputs.count)], paid, little(0, 4)].flatMap { $0 }
    }
    func path(_ type: UInt8, _ chain: Int, _ index: Int) -> [UInt8] {
      field(
        [type] + [UInt8](repeating: 2, count: 33),
        [1, 2, 3, 4] + little(chain, 4) + little(index, 4))
    }
    let parent = transaction(spending: [UInt8](repeating: 9, count: 32), [(100_000_000, ownScript)])
    let unsigned = transaction(
      spending: Hash.doubleSHA256(parent),
      [(paid, strangerScript), (100_000_000 - paid - fee, change)])
    var input = path(6, 0, 0)
    if hasParent { input += field([0], parent) }
    if hasWitnessUTXO { input += field([1], little(claimedAmount, 8) + sized(ownScript)) }
    if let sighash { input += field([3], little(sighash, 4)) }
    return [PSBT.magic, field([0], unsigned), [0], input, [0, 0], path(2, 1, changeIndex), [0]]
      .flatMap { $0 }
  }

  func preview(account: String? = tpub) throws -> Preview {
    Preview(
      bytes, network: .testnet, account: try account.map { try Account(file: Array($0.utf8)) })
  }
}

extension Preview {
  init(
    _ bytes: [UInt8], network: Network = .mainnet, account: Account? = nil, isWhole: Bool = false
  ) {
    self.init(TransactionFile(bytes, network: network, account: account), isWhole: isWhole)
  }

  /// A field of `transaction` in the JSON output.
  subscript(field: String) -> JSON? {
    if case .object(let fields)? = fields["transaction"] { fields[field] } else { nil }
  }

  var codes: String { cautions.map(\.code.rawValue).joined(separator: " ") }

  fileprivate var change: [Payment.Change] {
    guard case .list(let outputs)? = self["outputs"] else { return [] }
    return outputs.compactMap {
      guard case .object(let fields) = $0, case .text(let word?)? = fields["change"] else {
        return nil
      }
      return Payment.Change(rawValue: word)
    }
  }
}

@Test func aPaymentIsShownWhole() throws {
  #expect(
    try Sample().preview().rows().dropLast().joined(separator: "\n") == """
      Bitcoin transaction (PSBT), taken as testnet: 1 input, 2 outputs
      1.        0.25000000 BTC to
                tb1q qurs wpc8 qurs wpc8 qurs wpc8 qurs wpc8 00zz ll
      2.        0.74990000 BTC back to you (change, verified):
                tb1q n2e0 jldn 9y6p 89vk y25t gj65 hqak 0q2w sunx 4f
      Change:   0.74990000 BTC
      Leaves:   0.25010000 BTC, with the fee
      Fee:      0.00010000 BTC, under 0.1% of that (proven)
      """)
}

@Test(arguments: [
  (Sample(), ""), (Sample(hasWitnessUTXO: false, sighash: 1), ""), (Sample(sighash: 2), "sighash"),
  (Sample(sighash: 0x81), "sighash"), (Sample(paid: 90_000), "high-fee"),
  (Sample(paid: 90_001), ""),
  (Sample(hasParent: false), "fee-unproven"),
  (Sample(hasParent: false, hasWitnessUTXO: false), "fee-unproven"),
  (Sample(claimedAmount: 99_999_999), "malformed"), (Sample(fee: -1), "malformed"),
  (Sample(change: strangerScript), "false-change"),
  (Sample(change: changeAsKeyHash), "false-change"),
  (Sample(changeIndex: 1), "false-change"),
  (Sample(change: farScript, changeIndex: 1_000_000), "false-change"),
])
private func eachWarningHasItsCause(sample: Sample, codes: String) throws {
  let preview = try sample.preview()
  #expect(preview.codes == codes)
  if codes == "false-change" { #expect(preview.change == [.no, .claimed]) }
}

@Test func withoutAnAccountChangeIsOnlyClaimedAndLeaves() throws {
  let preview = try Sample().preview(account: nil)
  #expect(
    preview.change == [.no, .claimed]
      && preview.rows().contains("Leaves:   1.00000000 BTC, with the fee"))
}

@Test func aPSBTIsReadAsPeopleSaveItAndNeverInPart() throws {
  let bytes = Sample().bytes
  let expected = Preview(bytes).rows().dropLast()
  for text in [
    bytes.base64 + "\r\n", "\u{feff}" + bytes.base64.pieces(of: 64).joined(separator: "\n"),
    bytes.hex,
    "0x" + bytes.hex.uppercased() + "\n",
  ] { #expect(Preview(Array(text.utf8)).rows().dropLast() == expected) }
  for size in PSBT.magic.count..<bytes.count {
    #expect(Preview(Array(bytes[..<size])).codes == "malformed")
  }
  for more in [bytes + [0], Array((bytes.base64 + "!").utf8)] {
    #expect(Preview(more).codes == "malformed")
  }
}

@Test func aHugeCountAllocatesNothing() {
  let counts = field([4], [0xff] + little(1 << 60, 8)) + field([5], [1])
  let global = field([0xfb], little(2, 4)) + field([2], little(2, 4)) + counts
  #expect(Preview(PSBT.magic + global + [0]).codes == "malformed")
}

@Test(arguments: [
  "\u{feff}\"\(tpub)\"\r\n", "wpkh([01020304/84h/1h/0h]\(tpub)/<0;1>/*)#abcdefgh",
  "wpkh(\(tpub)/0/*)",
  "# Receive\nwpkh(\(tpub)/0/*)\n\n# Change\nwpkh(\(tpub)/1/*)\n",
])
func anAccountIsReadAsWalletsExportIt(file: String) throws {
  #expect(try Sample().preview(account: file).change == [.no, .verified])
}

@Test(arguments: [
  ("# nothing\n", Account.Failure.empty), ("\nhello", .notAKey(line: 2)),
  (String(tpub.dropLast()), .mistypedKey(line: 1)),
  ("wpkh(tprv8ZgxMB/0/*)", .privateKey),
  ("wsh(multi(1,\(tpub)/0/*))", .unsupportedDescriptor(line: 1)),
  ("wpkh(\(tpub)/0h/*)", .unsupportedDescriptor(line: 1)), ("t\0p\0", .notText),
])
func aBadAccountNamesItsCause(file: String, failure: Account.Failure) {
  #expect(throws: failure) { try Account(file: Array(file.utf8)) }
}
