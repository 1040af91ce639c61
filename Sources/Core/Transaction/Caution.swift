import JSONOutput

/// Something in a transaction that its approver should know. A warning stops a script, and takes a
/// typed yes from a person. There are few of those, since people learn to skip warnings that come often.
package struct Caution: Equatable {
  package enum Code: String, CaseIterable, Sendable {
    case malformed, ambiguous, invalid, sighash, delegation, delegatecall
    case controlChange = "control-change"
    case lookAlike = "look-alike"
    case newPayee = "new-payee"
    case gasRefund = "gas-refund"
    case trailingData = "trailing-data"
    case highFee = "high-fee"
    case feeUnproven = "fee-unproven"
    case feeOpen = "fee-open"
    case falseChange = "false-change"
    case farChange = "far-change"
    case notOurCoins = "not-our-coins"
    case allowedCall = "allowed-call"
    case lostFunds = "lost-funds"
    case unlimitedApproval = "unlimited-approval"
    case unknownCall = "unknown-call"
    case unknownMessage = "unknown-message"
    case signerMayDiffer = "signer-may-differ"
    case noChainID = "no-chain-id"
    case mixedScripts = "mixed-scripts"
    case notShown = "not-shown"
    case otherChain = "other-chain"
    case noTransaction = "no-transaction"
    case payeesUnknown = "payees-unknown"

    /// They stop nothing.
    private static let notes: [Code] = [.feeOpen, .allowedCall, .trailingData, .newPayee]

    package var isWarning: Bool { !Code.notes.contains(self) }
  }

  package let code: Code
  package let message: String

  init(_ code: Code, _ message: String) {
    self.code = code
    self.message = message
  }

  /// `reason` follows "since".
  init(invalidSince reason: String) {
    self.init(.invalid, "No node would take it, since \(reason).")
  }

  var json: JSON { .object(["code": .text(code.rawValue), "message": .text(message)]) }
}
