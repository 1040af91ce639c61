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
  /// In sat/vB, as in Electrum.
  private static let highRate: Double = 600
  /// Wallets look only a little past their last used address.
  private static let highestNearIndex: UInt32 = 1000

  fileprivate var cautions: [Caution] {
    var cautions: [Caution] = []
    let suspects = outputs.indices.filter { outputs[$0].change == .posing }
    if let first = suspects.first {
      let which =
        suspects.count == 1 ? "Output \(first + 1) poses" : "\(suspects.count) outputs pose"
      cautions.append(
        Caution(.falseChange, "\(which) as change, at an address that your wallet would not find."))
    }
    if asksForPartialSignature {
      cautions.append(
        Caution(.sighash, "An input asks for a signature that lets others alter the transaction."))
    }
    if let highFee { cautions.append(Caution(.highFee, highFee)) }
    switch feeBasis {
    case .proven: break
    case .claimed:
      cautions.append(
        Caution(.feeUnproven, "The inputs' amounts are only claimed, so the fee may be higher."))
    case .unknown:
      cautions.append(Caution(.feeUnproven, "An input's amount is missing, so the fee is unknown."))
    }
    if let index = outputs.compactMap(\.change.place?.index).max(), index > Payment.highestNearIndex
    {
      cautions.append(
        Caution(.farChange, "Change goes to address \(index), where a wallet may not look."))
    }
    for address in outputs.filter({ $0.change.place == nil }).compactMap(\.address) {
      if let caution = payees.caution(for: address), !cautions.contains(caution) {
        cautions.append(caution)
      }
    }
    return cautions
  }

  /// What is wrong with the fee, if anything. Where nobody is paid, there is nothing to take a share of.
  private var highFee: String? {
    guard let fee, let feeRate else { return nil }
    if paidToOthers > 0, fee >= (paidToOthers + fee + 9) / 10 {
      let percent = (Double(fee) / Double(paidToOthers + fee) * 1000).rounded() / 10
      return "The fee is \(percent)% of what leaves, change apart."
    }
    return feeRate >= Payment.highRate ? "The fee is about \(feeRate) sat/vB." : nil
  }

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
