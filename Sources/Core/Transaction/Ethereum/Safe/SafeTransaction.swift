import JSONOutput
import PlainText

/// What a Safe's owners sign: one call, and a refund for whoever submits it.
struct SafeTransaction {
  /// Before version 1.0.0, `baseGas` was `dataGas`.
  static let types: [String] = ["baseGas", "dataGas"].map {
    "SafeTx(address to,uint256 value,bytes data,uint8 operation,uint256 safeTxGas,uint256 \($0),"
      + "uint256 gasPrice,address gasToken,address refundReceiver,uint256 nonce)"
  }

  let call: Call
  let baseGas: BigNumber
  let gasPrice: BigNumber
  let gasToken: EthereumAddress
  let refundReceiver: EthereumAddress

  /// From a `SafeTx` message, or from the arguments of `execTransaction`. A module's call has no refund.
  init(_ fields: NamedValues) {
    call = Call(
      to: fields.address("to"), value: fields.number("value"), data: fields.bytes("data"),
      isDelegated: !fields.number("operation").isZero)
    baseGas = (fields["dataGas"] ?? fields["baseGas"])?.asNumber ?? BigNumber(0)
    gasPrice = fields["gasPrice"]?.asNumber ?? BigNumber(0)
    gasToken = fields["gasToken"]?.asAddress ?? .zero
    refundReceiver = fields["refundReceiver"]?.asAddress ?? .zero
  }
}

extension Reading {
  @discardableResult mutating func read(_ transaction: SafeTransaction, of safe: EthereumAddress?)
    throws -> DecodedCall?
  {
    let outer = self.safe
    self.safe = safe
    defer { self.safe = outer }
    add(PreviewLine(transaction.call.isDelegated ? "The Safe delegates:" : "The Safe's call:"))
    let decoded = try readInner(transaction.call)
    guard !transaction.gasPrice.isZero else { return decoded }
    let asset = transaction.gasToken.isZero ? coin : asset(at: transaction.gasToken)
    let receiver = transaction.refundReceiver.isZero ? nil : transaction.refundReceiver
    let least = asset.text(of: transaction.baseGas * transaction.gasPrice)
    row("Refund:", "\(least), and \(asset.text(of: transaction.gasPrice)) for each unit of gas")
    row("Token:", asset.contractText)
    row("To:", receiver?.text ?? "whoever submits it")
    caution(.gasRefund, "The Safe also pays a refund for gas, which can be of any size.")
    let words = "REFUND \(least) or more to" + (receiver == nil ? " whoever submits it" : "")
    effects.append(Effect(.unbounded(words), receiver))
    return decoded
  }

  /// Its data means whatever the code there makes of it, so only a known batch is decoded.
  mutating func readDelegated(_ call: Call) throws -> DecodedCall? {
    let library = SafeLibrary(at: call.to)
    row("Code of:", call.to.text)
    row("", library.map { "Safe's \($0.rawValue), which \($0.purpose)" })
    row("Value:", call.value.isZero ? nil : chain.coins(call.value) + ", which is not sent")
    if let known = KnownCall(call, to: asset(at: call.to)), known.meaning == .multiSend,
      let decoded = try decode(call, as: known.function)
    {
      noteTrailingBytes(of: decoded)
      try readBatch(
        decoded.arguments.bytes("transactions"),
        takingZeroFor: SafeLibrary.takingZeroForSafe.contains(call.to) ? safe : nil)
      return decoded
    }
    row("Call:", "DELEGATECALL: that code runs as the Safe")
    row("Data:", call.data.isEmpty ? nil : call.dataText)
    let code = library.map { "\($0.rawValue), which \($0.purpose)" }
    caution(
      .delegatecall,
      code.map { "The Safe delegates to \($0), with data that is not decoded." }
        ?? "The Safe runs another contract's code as its own. That can take all that it holds.")
    undecoded.append(call.data)
    effects.append(Effect(.unbounded("DELEGATECALL: hand the Safe to the code at"), call.to))
    return nil
  }

  mutating func readBatch(_ packed: [UInt8], takingZeroFor safe: EthereumAddress? = nil) throws {
    guard let batch = try unpack(packed) else {
      row("Batch:", counted(packed.count, "byte") + " that are no list of calls")
      warnOfUndecoded(packed)
      return effects.append(Effect(.unbounded("Run a batch that is NOT decoded")))
    }
    if batch.isEmpty { row("Batch:", "empty") }
    for (index, var call) in batch.enumerated() {
      let isToSafe = call.to.isZero && safe != nil
      if isToSafe, let safe { call.to = safe }
      add(
        PreviewLine("Call \(index + 1) of \(batch.count)\(isToSafe ? ", to the Safe itself" : ""):")
      )
      try readInner(call)
    }
  }

  @discardableResult private mutating func readInner(_ call: Call) throws -> DecodedCall? {
    depth += 1
    defer { depth -= 1 }
    try refuse(depth, past: Limit.callDepth, "levels of Safes and batches")
    let place = innerCalls.count
    let decoded = try read(call)
    // A batch that was opened stands in the list as its calls.
    let isOpenedBatch = call.isDelegated && innerCalls.count > place
    if !isOpenedBatch {
      let entry: [String: JSON] = [
        "to": .text(call.to.text), "value": .text(call.value.decimal),
        "operation": .text(call.isDelegated ? "delegatecall" : "call"),
        "call": decoded?.json ?? .text(nil),
      ]
      innerCalls.insert(.object(entry), at: place)
    }
    return decoded
  }

  /// Each is its operation, address, value, the size of its data and that data, with no padding.
  private mutating func unpack(_ packed: [UInt8]) throws -> [Call]? {
    var (cursor, batch): (ByteCursor, [Call]) = (ByteCursor(packed[...]), [])
    do {
      while !cursor.rest.isEmpty {
        try calls.spend()
        let operation = try cursor.number(size: 1)
        guard operation <= 1 else { return nil }
        batch.append(
          Call(
            to: EthereumAddress(bytes: Array(try cursor.take(EthereumAddress.size))),
            value: BigNumber(bigEndian: try cursor.take(BigNumber.wordSize)),
            data: Array(try cursor.take(try cursor.wordAsSize())), isDelegated: operation == 1))
      }
    } catch is Malformed {
      return nil
    }
    return batch
  }
}
