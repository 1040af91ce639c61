import PlainText
import Sodium

extension Payment {
  var lines: [PreviewLine] {
    let counts = "\(counted(inputCount, "input")), \(counted(outputs.count, "output"))"
    var lines = [PreviewLine("Bitcoin transaction (PSBT), taken as \(network.rawValue): \(counts)")]
    let labelWidth = max(10, "\(outputs.count). ".count)
    func add(_ label: String, _ text: String) {
      lines.append(PreviewLine(text, label: label.padded(to: labelWidth)))
    }
    for (index, output) in outputs.enumerated() {
      add("\(index + 1).", "\(bitcoin(output.amount)) \(output.role)")
      add("", output.destination)
    }
    if verifiedChange > 0 { add("Change:", bitcoin(verifiedChange)) }
    add("Leaves:", bitcoin(leaving) + (fee == nil ? ", and the fee" : ", with the fee"))
    add(
      "Fee:", fee.map { "\(bitcoin($0)), \(feeShare) of that (\(feeBasis.rawValue))" } ?? "unknown")
    if locktime >= PSBT.firstTimeLocktime {
      add("Locktime:", "until " + Timestamp.iso8601(locktime))
    } else if locktime > 0 {
      add("Locktime:", "until block \(locktime)")
    }
    return lines
  }

  func summary(digest: String) -> [String] {
    let paid = outputs.filter { $0.change != .verified }
    let feeText = "Fee: " + (fee.map(bitcoin) ?? "unknown")
    if paid.count == 1, paid[0].address != nil {
      return ["Pay \(bitcoin(paid[0].amount)) to", paid[0].destination, feeText]
    }
    let total = bitcoin(leaving - (fee ?? 0))
    return ["Pay \(total) in \(counted(paid.count, "output")). \(feeText)", "SHA-256: " + digest]
  }

  private func bitcoin(_ satoshi: Int) -> String {
    decimal("\(satoshi)", places: 8, leastPlaces: 8) + " BTC"
  }
}

extension Payment.Output {
  fileprivate var role: String {
    switch change {
    case .no: "to"
    case .verified: "back to you (change, verified):"
    case .claimed where isFalseChange: "to (says it is change, and IS NOT):"
    case .claimed: "to (says it is change, not checked):"
    }
  }

  /// An address comes in groups of four, which are easier to compare.
  fileprivate var destination: String {
    guard let address else {
      let name = script.first == 0x6a ? "OP_RETURN, which nobody can spend" : "an unknown script"
      return "\(name): \(script.isEmpty ? "empty" : script.hex)"
    }
    return address.pieces(of: 4).joined(separator: " ")
  }
}
