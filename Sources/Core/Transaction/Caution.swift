import JSONOutput

/// Something in a transaction that its approver should know. A warning stops `--strict` and takes a
/// typed yes. There are few of those, since people learn to skip warnings that come often.
package struct Caution: Equatable {
  package enum Code: String {
    case malformed, ambiguous, sighash, delegation, delegatecall, unbound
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
    case lostFunds = "lost-funds"
    case unlimitedApproval = "unlimited-approval"
    case unknownCall = "unknown-call"
    case unknownMessage = "unknown-message"
    case signerMayDiffer = "signer-may-differ"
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

  /// Whether it is a warning, and not a mere note. What version 1.1 let a script pass stays a note
  /// until that script says what it expects.
  func stopsStrict(_ use: Use) -> Bool {
    switch code {
    case .feeOpen, .farChange, .trailingData, .newPayee: false
    case .unbound, .unknownMessage: !use.expected.isEmpty
    case .signerMayDiffer: !use.expected.isEmpty && use.handover == .file
    case .malformed, .ambiguous, .sighash, .delegation, .highFee, .feeUnproven, .falseChange,
      .lostFunds, .unlimitedApproval, .unknownCall, .noChainID, .mixedScripts, .notShown,
      .delegatecall, .controlChange, .gasRefund, .lookAlike:
      true
    }
  }

  func isWarning(_ use: Use) -> Bool { stopsStrict(use) || (code == .unbound && use.isTyped) }

  var json: JSON { .object(["code": .text(code.rawValue), "message": .text(message)]) }
}
