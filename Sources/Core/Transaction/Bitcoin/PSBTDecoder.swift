import JSONOutput
import Sodium

func decodePSBT(_ file: TransactionFile) -> Decoded? {
  do throws(Malformed) {
    guard let bytes = file.bytes.starts(with: PSBT.magic) ? file.bytes : try file.armour?.psbt()
    else { return nil }
    let payment = try Payment(try PSBT(bytes), network: file.network, account: file.account)
    return Decoded(
      understood: file, kind: "psbt", lines: payment.lines,
      summary: payment.summary(digest: file.digest),
      cautions: payment.cautions, fields: Payment.fields(of: payment))
  } catch {
    // It starts as a PSBT and breaks the format, so nothing of it can be trusted.
    let caution = Caution(
      .malformed, "This PSBT is broken, and nothing of it is shown: \(error.reason).")
    var broken = Decoded(
      unread: file, kind: "psbt", historyLine: "a broken PSBT of \(file.sizeText)",
      cautions: [caution])
    broken.fields = Payment.fields(of: nil)
    return broken
  }
}

extension Payment {
  fileprivate var cautions: [Caution] {
    var cautions: [Caution] = []
    let suspects = outputs.indices.filter { outputs[$0].isFalseChange }.map { "\($0 + 1)" }
    if !suspects.isEmpty {
      let which =
        suspects.count == 1 ? "Output \(suspects[0]) poses" : "\(suspects.count) outputs pose"
      cautions.append(
        Caution(.falseChange, "\(which) as change, at an address that your wallet would not find."))
    }
    if asksForPartialSignature {
      cautions.append(
        Caution(.sighash, "An input asks for a signature that lets others alter the transaction."))
    }
    if let fee, fee > 0, fee >= (leaving + 9) / 10 {
      cautions.append(Caution(.highFee, "The fee is \(feeShare) of what leaves."))
    }
    switch feeBasis {
    case .proven: break
    case .claimed:
      cautions.append(
        Caution(.feeUnproven, "The inputs' amounts are only claimed, so the fee may be higher."))
    case .unknown:
      cautions.append(Caution(.feeUnproven, "An input's amount is missing, so the fee is unknown."))
    }
    return cautions
  }

  /// A broken PSBT has the same fields, all null.
  fileprivate static func fields(of payment: Payment?) -> [String: JSON] {
    let outputs = payment?.outputs.map {
      JSON.object([
        "address": .text($0.address), "script": .text($0.script.hex),
        "amount": .text("\($0.amount)"),
        "change": .text($0.change.rawValue),
      ])
    }
    return [
      "network": .text(payment?.network.rawValue), "locktime": .number(payment?.locktime),
      "fee": .text(payment?.fee.map { "\($0)" }), "fee_basis": .text(payment?.feeBasis.rawValue),
      "outputs": outputs.map(JSON.list) ?? .text(nil),
    ]
  }
}
