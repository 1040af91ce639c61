import PlainText
import Sodium

@testable import Transaction

/// Pieces from which the tests build calls and messages.
enum Eth {
  static let usdc = "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
  static let weth = "0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2"
  static let permit2 = "0x000000000022D473030F116dDEE9F6B43aC78BA3"
  static let multiSend = "0x9641d764fc13c8B624c04430C7356C1C7C8102e2"
  static let (alice, bob, safe, zero) = (address(1), address(2), address(5), address(0))
  static let all = "0x" + String(repeating: "f", count: 64)

  static func address(_ digit: Int) -> String { "0x" + String(repeating: "\(digit)", count: 40) }

  /// From a decimal number or from `0x…`.
  static func word(_ value: String) -> String { BigNumber(text: value)!.word.hex }

  /// Its length and its padded bytes.
  static func sized(_ hex: String) -> String {
    word("\(hex.count / 2)") + hex + String(repeating: "0", count: -hex.count & 63)
  }

  static func call(_ signature: String, _ words: String...) -> String {
    Array(Hash.keccak256(Array(signature.utf8)).prefix(4)).hex + words.map(word).joined()
  }

  static func transaction(to: String, value: String = "0", _ data: String, chain: Int = 1) -> String
  {
    #"{"chainId":\#(chain),"to":"\#(to)","value":\#(value),"data":"0x\#(data)","gasLimit":90000,"gasPrice":1}"#
  }

  /// One call of a batch.
  static func packed(_ to: String, _ data: String, value: String = "0", operation: Int = 0)
    -> String
  {
    "0\(operation)" + to.dropFirst(2) + word(value) + word("\(data.count / 2)") + data
  }

  static func batch(_ calls: [String]) -> String {
    call("multiSend(bytes)", "32") + sized(calls.joined())
  }

  static func exec(_ to: String, _ data: String, operation: Int = 0, gasPrice: Int = 0) -> String {
    let signature =
      "execTransaction(address,uint256,bytes,uint8,uint256,uint256,uint256,address,address,bytes)"
    let end = 320 + sized(data).count / 2
    return call(
      signature, to, "0", "320", "\(operation)", "0", "7", "\(gasPrice)", zero, zero, "\(end)")
      + sized(data) + sized("")
  }

  static func safeFields(_ to: String, _ data: String, operation: Int = 0, gasPrice: Int = 0)
    -> String
  {
    #""to":"\#(to)","value":"0","data":"0x\#(data)","operation":\#(operation),"safeTxGas":0,"baseGas":7,"gasPrice":"\#(gasPrice)","gasToken":"\#(zero)","refundReceiver":"\#(zero)","nonce":3"#
  }

  /// `type` is spelled as EIP-712 hashes it, with the primary type first.
  static func message(_ type: String, at contract: String, _ fields: String) -> String {
    let structs = type.split(separator: ")").map { $0.split(separator: "(") }
    let types = structs.map { parts in
      let members = parts[1].split(separator: ",").map { $0.split(separator: " ") }
      let listed = members.map { #"{"name":"\#($0[1])","type":"\#($0[0])"}"# }
      return #""\#(parts[0])":[\#(listed.joined(separator: ","))]"#
    }
    return
      #"{"types":{\#(types.joined(separator: ","))},"primaryType":"\#(structs[0][0])","domain":{"chainId":1,"verifyingContract":"\#(contract)"},"message":{\#(fields)}}"#
  }

  /// As a message, as `execTransaction`, and as the flat JSON of Safe's service.
  static func safeForms(_ to: String, _ data: String, operation: Int = 0, gasPrice: Int = 0)
    -> [String]
  {
    let fields = safeFields(to, data, operation: operation, gasPrice: gasPrice)
    return [
      message(SafeTransaction.types[0], at: safe, fields),
      transaction(to: safe, exec(to, data, operation: operation, gasPrice: gasPrice)),
      #"{"chainId":1,"safe":"\#(safe)",\#(fields)}"#,
    ]
  }
}

extension Preview {
  init(text: String, abi: String? = nil, tokens: String? = nil, for audience: Audience = Audience())
    throws
  {
    var facts = OwnerFacts()
    if let abi { try facts.functions.add(file: Array(abi.utf8)) }
    if let tokens { try facts.tokens.add(file: Array(tokens.utf8)) }
    try self.init(TransactionFile(Array(text.utf8), knowing: facts), for: audience)
  }
}
