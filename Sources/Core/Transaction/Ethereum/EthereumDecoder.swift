import JSONOutput
import Sodium

func decodeEthereumRLP(_ file: TransactionFile) throws -> Decoded? {
  let (bytes, line) = file.armour?.hexadecimal ?? (file.bytes, { "0x" + file.bytes.hex })
  var decoded = try EthereumTransaction(unsignedRLP: bytes)?.decoded(from: file)
  decoded?.argument = line
  return decoded
}

extension EthereumJSON {
  /// The file is quoted if it has fields that the decoded form leaves out.
  func decoded(from file: TransactionFile, text: String) throws -> Decoded {
    let more = hasOtherFields ? [PreviewLine("The file has other fields too:")] : []
    var decoded = try transaction.decoded(from: file, followedBy: more)
    (decoded.quotedText, decoded.argument) = (hasOtherFields ? text : nil, { text })
    if !differences.isEmpty {
      let message =
        "Signers read this JSON differently: \(differences.joined(separator: ", and "))."
      decoded.cautions.append(Caution(.signerMayDiffer, message + " RLP has one reading."))
    }
    return decoded
  }
}

extension EthereumTransaction {
  /// What geth lets a transaction cost.
  private static let highFee: BigNumber = BigNumber(1_000_000_000_000_000_000)

  fileprivate func decoded(from file: TransactionFile, followedBy more: [PreviewLine] = []) throws
    -> Decoded
  {
    try refuse(data.count, past: Limit.callDataBytes, "bytes of data")
    try refuse(delegates.count, past: Limit.authorizations, "authorizations")
    var decoded = Decoded(
      understood: file, as: .ethereum, lines: lines + more, summary: summary(digest: file.digest),
      cautions: cautions, fields: fields)
    decoded.callData = data
    return decoded
  }

  private var cautions: [Caution] {
    var cautions: [Caution] = []
    func add(_ code: Caution.Code, _ message: String, if applies: Bool) {
      if applies { cautions.append(Caution(code, message)) }
    }
    add(
      .unlimitedApproval, "This lets the spender take all of these tokens, now and later.",
      if: call?.isUnlimitedApproval == true)
    add(
      .lostFunds, "This sends to the zero address, from which nothing comes back.",
      if: (to?.isZero == true && !value.isZero) || call?.recipient?.isZero == true)
    add(
      .lostFunds, "This sends tokens to the token's own contract, which as a rule keeps them.",
      if: to != nil && call?.recipient == to)
    add(
      .unknownCall, "The data is not decoded. It can do anything.", if: call == nil && !data.isEmpty
    )
    add(
      .noChainID, "It names no chain, so it can be replayed on any.", if: chainID?.isZero != false)
    add(
      .delegation, "It hands control of an account to a contract.",
      if: type == 4 || !delegates.isEmpty)
    add(
      .highFee, "The fee can reach \(chain.coins(fee.reach)).",
      if: chain.coin == Chain.ether && fee.reach >= EthereumTransaction.highFee)
    add(
      .feeOpen, "The file does not bound the fee, so the signer chooses it.", if: fee.ceiling == nil
    )
    return cautions
  }

  private var fields: [String: JSON] {
    let call = call.map {
      JSON.object(["name": .text($0.name), "arguments": .list($0.arguments.map(JSON.text))])
    }
    return [
      "type": .number(type), "chain_id": .text(chainID?.decimal), "nonce": .text(nonce?.decimal),
      "to": .text(to?.text), "value": .text(value.decimal), "max_fee": .text(fee.ceiling?.decimal),
      "gas_price": .text(fee.price?.decimal), "tip": .text(fee.tip?.decimal),
      "data": .text("0x" + data.hex), "signing_hash": .text(signingHash.map { "0x" + $0.hex }),
      "call": call ?? .text(nil),
    ]
  }
}
