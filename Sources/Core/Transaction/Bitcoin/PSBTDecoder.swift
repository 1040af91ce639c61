import JSONOutput
import Sodium

func decodePSBT(_ file: TransactionFile) throws -> Decoded? {
  do {
    guard let (bytes, line) = try file.psbtContent() else { return nil }
    let payment = try Payment(
      try PSBT(bytes), knowing: file.facts)
    var decoded = Decoded(
      understood: file, as: .psbt, lines: payment.lines,
      summary: payment.summary(digest: file.digest),
      cautions: payment.cautions, fields: Payment.fields(of: payment))
    (decoded.argument, decoded.outflow) = (line, { payment.outflow })
    return decoded
  } catch let error as Malformed {
    // It starts as a PSBT and breaks the format, so nothing of it can be trusted.
    let caution = Caution(
      .malformed, "This PSBT is broken, and nothing of it is shown: \(error.reason).")
    var broken = Decoded(
      unread: file, kind: "psbt", historyLine: "a broken PSBT of \(file.sizeText)",
      cautions: [caution])
    broken.fields = Payment.fields(of: nil)
    broken.argument = file.text == nil ? { file.bytes.base64 } : (try? file.armour?.psbt())?.line
    return broken
  }
}

extension TransactionFile {
  /// Nil if it does not start as a PSBT does, in any encoding.
  func psbtContent() throws(Malformed) -> Armour.Content? {
    bytes.starts(with: PSBT.magic) ? (bytes, { bytes.base64 }) : try armour?.psbt()
  }
}

extension Payment {
  /// A broken PSBT has the same fields, all null.
  fileprivate static func fields(of payment: Payment?) -> [String: JSON] {
    let outputs = payment?.outputs.map {
      JSON.object([
        "address": .text($0.address), "script": .text($0.script.hex),
        "amount": .text("\($0.amount)"), "change": .text($0.change.word),
        "path": .text($0.change.place?.path), "payee": .text($0.payee),
      ])
    }
    let signatures = payment.map {
      JSON.object(["have": .number($0.signatureCount), "need": .number($0.quorum?.needed)])
    }
    return [
      "network": .text(payment?.network.rawValue), "locktime": .number(payment?.psbt.locktime),
      "fee": .text(payment?.fee.map { "\($0)" }), "fee_basis": .text(payment?.feeBasis.rawValue),
      "fee_rate": .fraction(payment?.feeRate), "signatures": signatures ?? .text(nil),
      "outputs": outputs.map(JSON.list) ?? .text(nil),
    ]
  }
}
