/// Something in a transaction that is worth stopping for. There are few, since people learn to skip
/// warnings that come often.
package struct Caution: Equatable {
  package enum Code: String {
    case malformed, ambiguous, sighash, delegation
    case highFee = "high-fee"
    case feeUnproven = "fee-unproven"
    case falseChange = "false-change"
    case unlimitedApproval = "unlimited-approval"
    case unknownCall = "unknown-call"
    case noChainID = "no-chain-id"
    case mixedScripts = "mixed-scripts"
    case notShown = "not-shown"
  }

  package let code: Code
  package let message: String

  init(_ code: Code, _ message: String) {
    self.code = code
    self.message = message
  }
}

extension Payment {
  var cautions: [Caution] {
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
}

extension EthereumTransaction {
  var cautions: [Caution] {
    var cautions: [Caution] = []
    if call?.isUnlimitedApproval == true {
      cautions.append(
        Caution(
          .unlimitedApproval, "This lets the spender take all of these tokens, now and later."))
    }
    if call == nil, !data.isEmpty {
      cautions.append(Caution(.unknownCall, "The data is not decoded. It can do anything."))
    }
    if chainID?.isZero != false {
      cautions.append(Caution(.noChainID, "It names no chain, so it can be replayed on any."))
    }
    if type == 4 || !delegates.isEmpty {
      cautions.append(Caution(.delegation, "It hands control of an account to a contract."))
    }
    return cautions
  }
}
