import JSONOutput
import PlainText
import Sodium

extension EthereumTransaction {
  private var chain: Chain { Chain(id: chainID) }

  /// `differences` are the ways in which a signer may read the file otherwise.
  func decoded(
    from file: TransactionFile, followedBy more: [PreviewLine] = [], differences: [String] = []
  ) throws -> Decoded {
    try refuse(data.count, past: Limit.callDataBytes, "bytes of data")
    try refuse(authorizations.count, past: Limit.authorizations, "authorizations")
    var reading = Reading(on: chain, knowing: file.facts)
    reading.add(PreviewLine("Ethereum transaction" + (type.map { " of type \($0)" } ?? "")))
    reading.row("Chain:", chain.text ?? "any")
    reading.row("From:", sender?.text)
    reading.turn = nonce.map { ($0, sender) }
    var call: DecodedCall?
    if let to {
      call = try reading.read(Call(to: to, value: value, data: data))
    } else {
      readCreation(into: &reading)
    }
    readTerms(into: &reading)
    for line in more { reading.add(line) }
    reading.noteDifferences(differences)
    return Decoded(
      reading, of: file, as: .ethereum, fields: fields(reading, call: call), data: data,
      closing: ["Max fee: " + feeText] + (to == nil ? ["SHA-256: " + file.digest] : []))
  }

  func fields(_ reading: Reading, call: DecodedCall?) -> [String: JSON] {
    [
      "type": .number(type), "chain_id": .text(chainID?.decimal), "nonce": .text(nonce?.decimal),
      "to": .text(to?.text), "value": .text(value.decimal), "max_fee": .text(fee.ceiling?.decimal),
      "gas_price": .text(fee.price?.decimal), "tip": .text(fee.tip?.decimal),
      "data": .text("0x" + data.hex), "signing_hash": .text(signingHash.map { "0x" + $0.hex }),
      "call": call?.json ?? .text(nil), "calls": .list(reading.innerCalls),
      "payee": .text(
        Set(reading.recipients).count == 1 ? reading.payee(at: reading.recipients[0]) : nil),
      "token": to.flatMap { call == nil ? nil : reading.asset(at: $0).token?.json } ?? .text(nil),
    ]
  }

  private func readCreation(into reading: inout Reading) {
    reading.row("To:", "creates a contract")
    reading.row("Value:", chain.coins(value))
    reading.effects.append(Effect(.unbounded("Create a contract, with \(chain.coins(value))")))
    if data.isEmpty, !value.isZero {
      reading.caution(
        .lostFunds, "It has no recipient and no code, so nothing gets its coins back.")
    }
    guard !data.isEmpty else { return }
    reading.row("Data:", counted(data.count, "byte") + " of code")
    reading.warnOfUndecoded(data)
  }

  /// All but the call.
  private func readTerms(into reading: inout Reading) {
    (reading.fee, reading.hasNonce) = (fee, nonce != nil)
    for authorization in authorizations { reading.read(authorization) }
    reading.row("Blobs:", fee.blobCount > 0 ? "\(fee.blobCount)" : nil)
    reading.row(
      "Access:", accessCount > 0 ? "a list of \(accessCount), which changes only the gas" : nil)
    reading.row("Nonce:", nonce?.decimal ?? "not given")
    reading.row("Gas:", gasText)
    reading.row("Max fee:", feeText)
    reading.row("Signs:", signingHash.map { "0x" + $0.hex })
    if chain.id == nil {
      reading.caution(.noChainID, "It names no chain, so it can be replayed on any.")
    }
    if let caution = fault.map(Caution.init(invalidSince:)) {
      reading.caution(caution.code, caution.message)
    }
    reading.warnIfHigh(fee)
    if fee.ceiling == nil {
      reading.caution(.feeOpen, "The file does not bound the fee, so the signer chooses it.")
    }
  }

  private var gasText: String? {
    let gwei = { (wei: BigNumber) in decimal(wei.decimal, places: 9) + " gwei" }
    let parts = [
      fee.gasLimit.map { "limit " + $0.decimal }, fee.price.map { "price up to " + gwei($0) },
      fee.tip.map { "tip " + gwei($0) },
    ].compactMap { $0 }
    return parts.isEmpty ? nil : parts.joined(separator: ", ")
  }

  private var feeText: String {
    let reach = chain.coins(fee.reach)
    guard let ceiling = fee.ceiling else {
      return fee.reach.isZero ? "not given" : "not given, and can pass \(reach)"
    }
    return ceiling == fee.reach ? reach : "\(reach) or more, since its gas limit is too low"
  }
}
