import PlainText

/// A message with which a signature alone lets somebody take tokens.
enum Permit {
  case erc2612, dai, permit2Allowance, permit2Transfer
  /// The spender is also bound to terms of its own, which pinctl does not know.
  case permit2TransferWithWitness
  /// EIP-3009.
  case authorization

  /// On nearly every chain, by github.com/Uniswap/permit2.
  static let permit2: EthereumAddress = "0x000000000022D473030F116dDEE9F6B43aC78BA3"

  private static let details: String =
    "PermitDetails(address token,uint160 amount,uint48 expiration,uint48 nonce)"
  private static let permissions: String = "TokenPermissions(address token,uint256 amount)"
  private static let transfer: String = "permitted,address spender,uint256 nonce,uint256 deadline"
  private static let authorized: String =
    "(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)"

  private static let byWholeType: [String: Permit] = [
    "Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)": .erc2612,
    "Permit(address holder,address spender,uint256 nonce,uint256 expiry,bool allowed)": .dai,
    "PermitSingle(PermitDetails details,address spender,uint256 sigDeadline)" + details:
      .permit2Allowance,
    "PermitBatch(PermitDetails[] details,address spender,uint256 sigDeadline)" + details:
      .permit2Allowance,
    "PermitTransferFrom(TokenPermissions \(transfer))" + permissions: .permit2Transfer,
    "PermitBatchTransferFrom(TokenPermissions[] \(transfer))" + permissions: .permit2Transfer,
    "TransferWithAuthorization" + authorized: .authorization,
    "ReceiveWithAuthorization" + authorized: .authorization,
  ]

  /// Permit2 fixes only the start of these.
  private static let witnessStarts: [String] = [
    "PermitWitnessTransferFrom(TokenPermissions \(transfer),",
    "PermitBatchWitnessTransferFrom(TokenPermissions[] \(transfer),",
  ]

  init?(_ message: TypedMessage) {
    let type = message.wholeType.utf8
    let isWitness =
      Permit.witnessStarts.contains { type.starts(with: $0.utf8) }
      && message.types.spellingAlone(of: "TokenPermissions").utf8.elementsEqual(
        Permit.permissions.utf8)
    if isWitness {
      self = .permit2TransferWithWitness
    } else if let known = Permit.byWholeType.first(where: { type.elementsEqual($0.key.utf8) }) {
      self = known.value
    } else {
      return nil
    }
  }
}

extension Reading {
  /// `contract` is the one that checks the signature.
  mutating func read(_ permit: Permit, _ fields: NamedValues, at contract: EthereumAddress) {
    var spender: EthereumAddress { fields.address("spender") }
    switch permit {
    case .erc2612:
      allowUntilRevoked(fields.number("value"), of: contract, to: spender)
      row("Use by:", time(fields.number("deadline")))
    case .dai:
      allowUntilRevoked(fields.flag("allowed") ? .largest : BigNumber(0), of: contract, to: spender)
      // DAI takes zero for no limit.
      row("Use by:", time(fields.number("expiry").isZero ? .largest : fields.number("expiry")))
    case .authorization:
      row("Token:", asset(at: contract).contractText)
      send(
        fields.number("value"), of: asset(at: contract), from: fields.address("from"),
        to: fields.address("to"))
      row("Use from:", fields.number("validAfter").isZero ? nil : time(fields.number("validAfter")))
      row("Use by:", time(fields.number("validBefore")))
    case .permit2Allowance:
      for details in fields.structs("details") { allowThroughPermit2(details, to: spender) }
      row("Use by:", time(fields.number("sigDeadline")))
    case .permit2Transfer, .permit2TransferWithWitness:
      for permission in fields.structs("permitted") {
        let asset = asset(at: permission.address("token"))
        row("Token:", asset.contractText)
        allow(permission.number("amount"), of: asset, to: spender)
      }
      row("Until:", "it is used once")
      row("Use by:", time(fields.number("deadline")))
    }
    if permit == .permit2TransferWithWitness {
      warnOfUnknownMessage("pinctl does not know what the terms beside this permit mean.")
    }
    if ![.erc2612, .dai, .authorization].contains(permit), contract != Permit.permit2 {
      warnOfUnknownMessage("It has Permit2's form, but is for another contract.")
    }
  }

  mutating func allowThroughPermit2(_ details: NamedValues, to spender: EthereumAddress) {
    let (asset, expiration) = (asset(at: details.address("token")), details.number("expiration"))
    row("Token:", asset.contractText)
    allow(details.number("amount"), of: asset, to: spender)
    row("Until:", expiration.isZero ? "the end of the block that has it" : time(expiration))
  }

  mutating func warnOfUnknownMessage(_ reason: String) {
    caution(.unknownMessage, reason)
    effects.append(Effect(.unbounded("Sign a message whose effect is NOT known")))
  }

  /// Its deadline is only that of the signature.
  private mutating func allowUntilRevoked(
    _ amount: BigNumber, of contract: EthereumAddress, to spender: EthereumAddress
  ) {
    row("Token:", asset(at: contract).contractText)
    allow(amount, of: asset(at: contract), to: spender)
    row("Until:", amount.isZero ? nil : "it is spent or revoked")
  }

  private func time(_ seconds: BigNumber) -> String {
    let year10000 = 253_402_300_800
    guard let seconds = seconds.small, seconds < year10000 else { return "the end of time" }
    return Timestamp.iso8601(seconds)
  }
}
