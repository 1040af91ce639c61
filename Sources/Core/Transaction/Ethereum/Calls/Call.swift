import JSONOutput
import PlainText
import Sodium

/// Coins and data for an address, from a transaction or from a Safe.
struct Call {
  var to: EthereumAddress
  let value: BigNumber
  let data: [UInt8]
  /// Whether a Safe runs that address's code as its own.
  var isDelegated: Bool = false

  var selector: Bytes { data.prefix(ABIFunction.selectorSize) }

  var dataText: String { "\(counted(data.count, "byte")), selector 0x\(Array(selector).hex)" }
}

/// A call's data, decoded.
struct DecodedCall {
  let name: String
  let arguments: NamedValues
  let trailingBytes: Int

  var json: JSON { .object(["name": .text(name), "arguments": arguments.json]) }
}

extension Reading {
  /// Returns what its data says, if that is decoded.
  @discardableResult mutating func read(_ call: Call) throws -> DecodedCall? {
    guard !call.isDelegated else { return try readDelegated(call) }
    // A built-in reading goes first, even one that fails, so that no `--abi` takes a warning away.
    guard let known = KnownCall(call, to: asset(at: call.to)) else { return try readOther(call) }
    guard let decoded = try decode(call, as: known.function),
      known.fits(decoded, at: asset(at: call.to))
    else {
      return readUnknown(call)
    }
    readPayment(call, toToken: known.isOfToken, wraps: known.meaning == .token(.wrap))
    row("Call:", decoded.name)
    noteTrailingBytes(of: decoded)
    switch known.meaning {
    case .token(let tokenCall): read(tokenCall, decoded.arguments, of: call)
    case .control(let words): readControlChange(words, decoded.arguments)
    case .execTransaction: try read(SafeTransaction(decoded.arguments), of: call.to)
    case .multiSend:
      caution(
        .unknownCall,
        "The batch is called, and not delegated to. So its calls are that contract's, and not the sender's."
      )
      effects.append(Effect(.unbounded("Have ANOTHER contract make these calls:"), call.to))
      try readBatch(decoded.arguments.bytes("transactions"))
    case .approveHash:
      row("Hash:", "0x" + decoded.arguments.bytes("hash").hex)
      caution(.unknownCall, "This approves a Safe's transaction by its hash. It can be anything.")
      effects.append(Effect(.unbounded("Approve an UNSEEN transaction of the Safe"), call.to))
    }
    return decoded
  }

  mutating func decode(_ call: Call, as function: ABIFunction) throws -> DecodedCall? {
    let data = call.data.dropFirst(ABIFunction.selectorSize)
    return try ABIDecoder.decode(data, as: function.fields, values: &values).map {
      DecodedCall(name: function.name, arguments: $0.arguments, trailingBytes: $0.trailingBytes)
    }
  }

  mutating func noteTrailingBytes(of decoded: DecodedCall) {
    guard decoded.trailingBytes > 0 else { return }
    row("Trailing:", counted(decoded.trailingBytes, "byte") + " after the arguments")
    caution(.trailingData, "Bytes follow a call's arguments, such as a tag. --full shows them.")
  }

  mutating func warnOfUndecoded(_ data: [UInt8]) {
    caution(.unknownCall, "The data is not decoded. It can do anything.")
    undecoded.append(data)
  }

  private mutating func readOther(_ call: Call) throws -> DecodedCall? {
    guard !call.data.isEmpty else {
      readPayment(call)
      return nil
    }
    guard let function = facts.functions[call.selector],
      let decoded = try decode(call, as: function)
    else { return isAllowed(call) ? readAllowed(call) : readUnknown(call) }
    readPayment(call)
    row("Call:", "as the --abi file names it, which proves nothing of what it does")
    add(PreviewLine(quoting: "\(decoded.name)\n" + decoded.arguments.text))
    noteTrailingBytes(of: decoded)
    for data in decoded.arguments.allBytes { try warnOfCall(inArgument: data, of: call) }
    let words = "Call what --abi names \"\(decoded.name)\" at"
    if isAllowed(call) {
      noteAllowed(call, as: words)
    } else {
      effects.append(Effect(.unbounded(words), call.to))
    }
    return decoded
  }

  /// An account's own code, or a Safe's, can move all that it holds.
  private func isAllowed(_ call: Call) -> Bool {
    call.to != safe && call.to != turn?.sender
      && facts.allowedCalls.contains {
        $0.chainID == chain.id && $0.contract == call.to && $0.danger(knowing: facts.tokens) == nil
      }
  }

  private mutating func readAllowed(_ call: Call) -> DecodedCall? {
    readPayment(call)
    row("Data:", call.dataText)
    undecoded.append(call.data)
    noteAllowed(call, as: "Call, with data that is NOT decoded,")
    return nil
  }

  private mutating func noteAllowed(_ call: Call, as words: String) {
    caution(
      .allowedCall,
      "--allow-call lets this call pass unread. No limit covers tokens that were approved to the contract earlier."
    )
    effects.append(Effect(.allowedCall(words), call.to))
  }

  /// Functions such as `multicall` run their arguments, and naming one must not hide what is in those.
  private mutating func warnOfCall(inArgument data: [UInt8], of outer: Call) throws {
    guard data.count >= ABIFunction.selectorSize else { return }
    let call = Call(to: outer.to, value: BigNumber(0), data: data)
    var inner = Reading(on: chain, knowing: facts)
    (inner.values, inner.calls, inner.depth) = (values, calls, depth + 1)
    try refuse(inner.depth, past: Limit.callDepth, "levels of calls in calls")
    try inner.read(call)
    (values, calls) = (inner.values, inner.calls)
    let dangers: [Caution.Code] = [.unlimitedApproval, .controlChange, .delegatecall, .gasRefund]
    for found in inner.cautions where dangers.contains(found.code) {
      row("Holds:", "a call that it may run, with the warning \(found.code.rawValue)")
      caution(found.code, found.message)
    }
  }

  private mutating func readUnknown(_ call: Call) -> DecodedCall? {
    readPayment(call)
    row("Data:", call.dataText)
    warnOfUndecoded(call.data)
    effects.append(Effect(.unbounded("Call, with data that is NOT decoded,"), call.to))
    return nil
  }

  private mutating func readPayment(_ call: Call, toToken: Bool = false, wraps: Bool = false) {
    let target = asset(at: call.to)
    row(toToken ? "Token:" : "To:", target.isUnknown ? name(call.to) : target.contractText)
    row("Value:", chain.coins(call.value))
    guard !wraps, !call.value.isZero || call.data.isEmpty else { return }
    if !call.value.isZero { checkRecipient(call.to, of: coin) }
    effects.append(Effect(.send(coin, call.value), call.to))
  }

  private mutating func readControlChange(_ words: String, _ arguments: NamedValues) {
    row("Change:", words)
    add(PreviewLine(quoting: arguments.text))
    caution(.controlChange, "This changes who controls a Safe or a contract, or what its code is.")
    let subject = arguments.all.compactMap(\.value.asAddress).last
    effects.append(Effect(.unbounded("CHANGE CONTROL: " + words), subject))
  }
}
