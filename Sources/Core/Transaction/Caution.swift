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
