import JSONOutput
import PlainText
import Sodium
import Testing

@testable import Transaction

/// An account that embit made from a seed of zeros, and what it derives.
let tpub =
  "tpubDDTdc5jr92Ukn6u2tNodPXWqdEHBxDjpwzsbdpNdJXXMDKU9EDhGuh1v4kQNvuhLgoVPHFfdTrWfeGMPgtaiuAFNfHytEjSvMHMCvft9Ap8"
private let ownScript = hex("00147937d602f903a965d8b6d7eb1ece3395f04d9ed7")
private let changeScript = hex("00149ab2f97db3293413959622a8b44b54b83b67814e")
private let farScript = hex("0014bcc873f688e7b5a1fa0464c097b81a37bcc0710e")
private let changeAsKeyHash = hex("76a914") + changeScript.dropFirst(2) + hex("88ac")
private let strangerScript = hex("0014") + [UInt8](repeating: 7, count: 20)

private func little(_ value: Int, _ size: Int) -> [UInt8] {
  (0..<size).map { UInt8(value >> (8 * $0) & 0xff) }
}
private func sized(_ bytes: [UInt8]) -> [UInt8] { [UInt8(bytes.count)] + bytes }
private func field(_ key: [UInt8], _ value: [UInt8]) -> [UInt8] { sized(key) + sized(value) }

/// One coin of 1 BTC pays a stranger, and the rest but the fee goes to an output that says it is change.
struct Sample {
  var paid = 25_000_000
  var fee = 10_000
  var change = changeScript
  var changeIndex = 0
  var recipient = strangerScript
  var hasParent = true
  var hasWitnessUTXO = true
  var claimedAmount = 100_000_000
  var sighash: Int?
  var changeFingerprint: [UInt8] = [1, 2, 3, 4]
  var inputIndex = 0
  var locktime = 0
  var sequence = 0

  var bytes: [UInt8] {
    func transaction(spending txid: [UInt8], _ outputs: [(Int, [UInt8])]) -> [UInt8] {
      let input: [UInt8] = txid + little(0, 4) + [0] + little(sequence, 4)
      let paid = outputs.flatMap { little($0, 8) + sized($1) }
      return [little(2, 4), [1], input, [UInt8(outputs.count)], paid, little(locktime, 4)].flatMap {
        $0
      }
    }
    func path(_ type: UInt8, _ chain: Int, _ index: Int) -> [UInt8] {
      field(
        [type] + [UInt8](repeating: 2, count: 33),
        (type == 2 ? changeFingerprint : [1, 2, 3, 4]) + little(chain, 4) + little(index, 4))
    }
    let parent = transaction(spending: [UInt8](repeating: 9, count: 32), [(100_000_000, ownScript)])
    let unsigned = transaction(
      spending: Hash.doubleSHA256(parent),
      [(paid, recipient), (100_000_000 - paid - fee, change)])
    var input = path(6, 0, inputIndex)
    if hasParent { input += field([0], parent) }
    if hasWitnessUTXO { input += field([1], little(claimedAmount, 8) + sized(ownScript)) }
    if let sighash { input += field([3], little(sighash, 4)) }
    return [PSBT.magic, field([0], unsigned), [0], input, [0, 0], path(2, 1, changeIndex), [0]]
      .flatMap { $0 }
  }

  func preview(account: String? = tpub) throws -> Preview {
    try Preview(bytes, network: .testnet, accounts: try account.map(AccountFile.init(text:)))
  }
}

@Test func aPaymentIsShownWhole() throws {
  #expect(
    try Sample().preview().rows().dropLast().joined(separator: "\n") == """
      Bitcoin transaction (PSBT), taken as testnet: 1 input, 2 outputs
      1.        0.25000000 BTC to
                tb1q qurs wpc8 qurs wpc8 qurs wpc8 qurs wpc8 00zz ll
      2.        0.74990000 BTC back to you (change at 1/0, verified):
                tb1q n2e0 jldn 9y6p 89vk y25t gj65 hqak 0q2w sunx 4f
      Change:   0.74990000 BTC
      Leaves:   0.25010000 BTC, with the fee
      Fee:      0.00010000 BTC (proven), about 71.2 sat/vB
      """)
}

@Test(arguments: [
  (Sample(), ""), (Sample(hasWitnessUTXO: false, sighash: 1), ""), (Sample(sighash: 2), "sighash"),
  (Sample(sighash: 0x81), "sighash"), (Sample(paid: 225_000, fee: 25_000), "high-fee"),
  (Sample(paid: 225_001, fee: 25_000), ""), (Sample(paid: 1_000, fee: 24_999), ""),
  (Sample(hasParent: false), "fee-unproven"),
  (Sample(hasParent: false, hasWitnessUTXO: false), "fee-unproven"),
  (Sample(claimedAmount: 99_999_999), "malformed"), (Sample(fee: -1), "malformed"),
  (Sample(change: strangerScript), "false-change"),
  (Sample(change: changeAsKeyHash), "false-change"),
  (Sample(changeIndex: 1), "false-change"), (Sample(inputIndex: 1), "not-our-coins"),
  (Sample(fee: 84_200), ""), (Sample(fee: 84_300), "high-fee"),
  (Sample(paid: 0), ""), (Sample(paid: 0, fee: 84_300), "high-fee"),
  (Sample(change: farScript, changeIndex: 1_000_000), "false-change"),
])
func eachWarningHasItsCause(sample: Sample, codes: String) throws {
  let preview = try sample.preview()
  #expect(preview.codes == codes)
  if codes == "false-change" { #expect(preview.change == ["no", "claimed"]) }
}

private let generator = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"

@Test(arguments: [
  ("6a", 546, false), ("6a", 547, true), ("", 547, true), ("51", 547, true),
  ("51024e73", 240, false),
  ("51024e73", 547, true), ("5120" + generator, 547, false), ("5220" + generator, 547, true),
  ("5120" + String(repeating: "f", count: 64), 547, true), ("2102\(generator)ac", 547, false),
  ("512102\(generator)51ae", 547, false),
  ("76a914" + String(repeating: "0", count: 40) + "88ac", 547, true),
  ("a914da1745e9b549bd0bfa1a569971c77eba30cd5a4b87", 547, true),
])
func moreThanDustToAScriptWithoutAnOwnerIsLost(script: String, amount: Int, isLost: Bool) throws {
  #expect(
    try Sample(paid: amount, recipient: hex(script)).preview().codes == (isLost ? "lost-funds" : "")
  )
}

@Test(arguments: [(0, "far-change"), (798, "far-change"), (799, "")])
func changeIsFarOnlyPastWhatTheSignerHasUsed(highest: Int, codes: String) throws {
  var facts = OwnerFacts(accounts: try AccountFile(try caseFile("spender.txt")))
  facts.highestUsedIndex = highest
  #expect(
    try Preview(TransactionFile(try caseFile("change-999.psbt"), knowing: facts)).codes == codes)
}

@Test func withoutAnAccountChangeIsOnlyClaimedAndLeaves() throws {
  let preview = try Sample().preview(account: nil)
  #expect(preview.change == ["no", "claimed"])
  #expect(preview.rows().contains("Leaves:   1.00000000 BTC, with the fee"))
}

@Test func claimedChangeDoesNotThinTheFeesShare() throws {
  #expect(try Sample(paid: 225_000, fee: 25_000).preview(account: nil).codes == "high-fee")
}

@Test func changeThatClaimsAnotherKeyIsNotThisAccounts() throws {
  let preview = try Sample(change: strangerScript, changeFingerprint: [9, 9, 9, 9]).preview()
  #expect(preview.codes == "")
  #expect(preview.words.contains("is not this account's"))
  #expect(preview.words.contains("Leaves: 1.00000000 BTC"))
}

@Test(arguments: [(0, "until block 800000"), (0xffff_ffff, "has no effect")])
func aLocktimeCountsOnlyIfASequenceLetsIt(sequence: Int, words: String) throws {
  #expect(
    try Sample(locktime: 800_000, sequence: sequence).preview().words.contains("Locktime: " + words)
  )
}

@Test func aPSBTIsReadAsPeopleSaveItAndNeverInPart() throws {
  let bytes = Sample().bytes
  let expected = try Preview(bytes).rows().dropLast()
  let wrapped = { (gap: String) in bytes.base64.pieces(of: 64).joined(separator: gap) }
  for (text, line) in [
    (bytes.base64 + "\r\n", bytes.base64), ("\u{feff}" + wrapped("\n"), bytes.base64),
    ("\u{a0}" + wrapped("\u{2003}") + "\u{1c}", bytes.base64), (bytes.hex, bytes.hex),
    ("0x" + bytes.hex.uppercased() + "\n", "0x" + bytes.hex.uppercased()),
  ] {
    #expect(try Preview(text: text).rows().dropLast() == expected)
    #expect(try Preview(text: text).argumentText == line)
  }
  for size in PSBT.magic.count..<bytes.count {
    #expect(try Preview(Array(bytes[..<size])).codes == "malformed")
  }
  #expect(try Preview(bytes + [0]).codes == "malformed")
  let stray = try Preview(text: bytes.base64 + "; rm x")
  #expect(stray.codes == "malformed")
  #expect(stray.argumentText == nil)
}

@Test(arguments: ["\"%\"", "```\n%\n```", #"{"psbt":"%"}"#, "Please sign % today", "psbt=%"])
func aPSBTInsideOtherTextIsNoHarmlessText(frame: String) throws {
  for form in [Sample().bytes.base64, Sample().bytes.hex] {
    let preview = try Preview(
      text: frame.replacing("%", with: form))
    #expect(preview.codes == "not-shown")
    #expect(preview.meets == nil)
  }
}

private func version2(inputs: [UInt8], outputs: [UInt8]) -> [UInt8] {
  PSBT.magic + field([0xfb], little(2, 4)) + field([2], little(2, 4)) + field([4], inputs)
    + field([5], outputs) + [0]
}

@Test func aHugeCountAllocatesNothing() throws {
  #expect(
    try Preview(version2(inputs: [0xff] + little(1 << 60, 8), outputs: [1])).codes == "malformed")
}

@Test func aCountPastItsLimitIsRefused() throws {
  let output = field([3], little(0, 8)) + field([4], []) + [0]
  let psbt = { (count: Int) in
    version2(inputs: [0], outputs: [0xfd] + little(count, 2))
      + repeatElement(output, count: count).joined()
  }
  #expect(try Preview(psbt(25_000)).change.count == 25_000)
  #expect(throws: PastLimit(25_000, "outputs")) { try Preview(psbt(25_001)) }
}
