import JSONOutput
import Platform
import Sodium
import Transaction

extension Preview {
  /// Wrapped for the window if the output is one. A row that the terminal wrapped would have no bar.
  func text(for output: Descriptor) -> String {
    rows(width: output.windowSize?.columns ?? Preview.standardWidth).map { $0 + "\n" }.joined()
  }

  /// The digest comes first, since a long detail is cut.
  var historyDetail: String { "SHA-256 \(digest): " + oneLine }

  /// Amounts are decimal strings, since JSON's numbers lose digits in many readers.
  var fields: [String: JSON] {
    var details: [String: JSON] = [:]
    switch transaction {
    case .psbt(let payment): details = Preview.fields(of: payment)
    case .malformedPSBT: details = Preview.fields(of: nil)
    case .ethereum(let ethereum, _): details = ethereum.fields
    case .text, .binary: break
    }
    details["kind"] = .text(transaction.kind)
    let warnings = cautions.map {
      JSON.object(["code": .text($0.code.rawValue), "message": .text($0.message)])
    }
    return [
      "transaction": .object(details), "warnings": .list(warnings), "sha256": .text(digest),
      "size": .number(size),
    ]
  }

  private static func fields(of payment: Payment?) -> [String: JSON] {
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

extension EthereumTransaction {
  fileprivate var fields: [String: JSON] {
    let call = call.map {
      JSON.object(["name": .text($0.name), "arguments": .list($0.arguments.map(JSON.text))])
    }
    return [
      "type": .number(type), "chain_id": .text(chainID?.decimal), "nonce": .text(nonce?.decimal),
      "to": .text(to?.text), "value": .text(value.decimal), "max_fee": .text(maxFee?.decimal),
      "data": .text("0x" + data.hex), "signing_hash": .text(signingHash.map { "0x" + $0.hex }),
      "call": call ?? .text(nil),
    ]
  }
}
