import PlainText
import Sodium

extension Payment {
  var lines: [PreviewLine] {
    let counts = "\(counted(psbt.inputs.count, "input")), \(counted(outputs.count, "output"))"
    var lines = [PreviewLine("Bitcoin transaction (PSBT), taken as \(network.rawValue): \(counts)")]
    let labelWidth = max(10, "\(outputs.count). ".count)
    func add(_ label: String, _ text: String) {
      lines.append(PreviewLine(text, label: label.padded(to: labelWidth)))
    }
    for (index, output) in outputs.enumerated() {
      add("\(index + 1).", "\(bitcoin(output.amount)) \(output.role)")
      add("", output.destination)
      if let remark = payees.remark(on: output.change.place == nil ? output.address : nil) {
        add("", remark)
      }
    }
    if verifiedChange > 0 { add("Change:", bitcoin(verifiedChange)) }
    add("Leaves:", bitcoin(leaving) + (fee == nil ? ", and the fee" : ", with the fee"))
    add(
      "Fee:",
      fee.map { "\(bitcoin($0)) (\(feeBasis.rawValue)), about \(feeRate ?? 0) sat/vB" } ?? "unknown"
    )
    if let policyText { add("Policy:", policyText) }
    if let signatureText { add("Signed:", signatureText) }
    if let locktimeText { add("Locktime:", locktimeText) }
    if outputs.contains(where: { $0.change == .needsDescriptor }) {
      lines.append(
        PreviewLine(
          "One key cannot verify multisig change. Give --account the wallet's descriptor."))
    }
    return lines
  }

  private var policyText: String? {
    guard let quorum, quorum != .singleKey else { return nil }
    return account.map { "\($0.policy), by your account" }
      ?? "\(quorum.text), by the file's own scripts"
  }

  private var signatureText: String? {
    guard let signatureCount, signatureCount > 0 || policyText != nil else { return nil }
    let needed = quorum.map { " of the \($0.needed) needed" } ?? ""
    return counted(signatureCount, "signature") + needed + " (counted, not checked)"
  }

  private var locktimeText: String? {
    guard psbt.locktime > 0 else { return nil }
    let when =
      psbt.locktime >= PSBT.firstTimeLocktime
      ? Timestamp.iso8601(psbt.locktime) : "block \(psbt.locktime)"
    return psbt.enablesLocktime ? "until " + when : "has no effect, though it says " + when
  }

  func summary(digest: String) -> [String] {
    let paid = outputs.filter { $0.change.place == nil }
    let feeText = "Fee: " + (fee.map(bitcoin) ?? "unknown")
    if paid.isEmpty { return ["Pay nobody: all but the fee comes back to you.", feeText] }
    if paid.count == 1, paid[0].address != nil {
      let whom = payees.remark(on: paid[0].address).map { " \($0):" } ?? ""
      return ["Pay \(bitcoin(paid[0].amount)) to" + whom, paid[0].destination, feeText]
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
    case .verified(let place):
      "back to you (change\(place.path.isEmpty ? "" : " at " + place.path), verified):"
    case .far(let place): "to (this account's at \(place.path), FAR past those in use):"
    case .unchecked, .needsDescriptor: "to (says it is change, not checked):"
    case .elsewhere: "to (says it is change, and is not this account's):"
    case .besideOtherInputs: "to (this account's, but the inputs may not all be):"
    case .posing: "to (says it is change, and IS NOT):"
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
