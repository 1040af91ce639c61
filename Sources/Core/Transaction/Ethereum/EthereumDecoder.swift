import JSONOutput
import Sodium

func decodeEthereumRLP(_ file: TransactionFile) throws -> Decoded? {
  let (bytes, line) = file.armour?.hexadecimal ?? (file.bytes, { "0x" + file.bytes.hex })
  guard let transaction = EthereumTransaction(unsignedRLP: bytes) else { return nil }
  var decoded = try transaction.decoded(from: file)
  (decoded.argument, decoded.signable) = (line, transaction.signable)
  return decoded
}

extension EthereumJSON {
  /// The file is quoted if it has fields that the decoded form leaves out.
  func decoded(from file: TransactionFile, text: String) throws -> Decoded {
    let more = hasOtherFields ? [PreviewLine("The file has other fields too:")] : []
    var decoded = try transaction.decoded(from: file, followedBy: more, differences: differences)
    (decoded.quotedText, decoded.signable) = (hasOtherFields ? text : nil, signable)
    return decoded
  }
}

extension Reading {
  mutating func noteDifferences(_ differences: [String]) {
    guard !differences.isEmpty else { return }
    caution(
      .signerMayDiffer,
      "Signers read this JSON differently: \(differences.joined(separator: ", and ")).")
  }
}

extension Decoded {
  /// `closing` stands beside the pad, after what it does.
  init(
    _ reading: Reading, of file: TransactionFile, as kind: Expectation, fields: [String: JSON],
    data: [UInt8], closing: [String] = []
  ) {
    var reading = reading
    for case let caution? in reading.recipients.map({ file.facts.payees.caution(for: $0.text) }) {
      reading.caution(caution.code, caution.message)
    }
    let effects = EffectSummary(reading.effects, naming: reading.name)
    if reading.innerCalls.count > 1 {
      for (index, total) in effects.totals.enumerated() {
        reading.row(index == 0 ? "In all:" : "", total)
      }
    }
    let otherChain = reading.chain.id == BigNumber(1) ? nil : reading.chain.text
    let summary = effects.lines + (otherChain.map { ["Chain: " + $0] } ?? [])
    self.init(
      understood: file, as: kind, lines: reading.lines, summary: summary + closing,
      cautions: reading.cautions, fields: fields)
    (callData, undecodedData) = (data, reading.undecoded)
    outflow = { [reading] in reading.outflow }
  }
}
