import JSONOutput
import Testing

@testable import Transaction

private let permitType =
  "Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)"
private let daiType =
  "Permit(address holder,address spender,uint256 nonce,uint256 expiry,bool allowed)"
private let details = "PermitDetails(address token,uint160 amount,uint48 expiration,uint48 nonce)"
private let transferType =
  "(TokenPermissions permitted,address spender,uint256 nonce,uint256 deadline)TokenPermissions(address token,uint256 amount)"
private let spender = #""spender":"\#(Eth.bob)""#

private func permit(_ value: String, type: String = permitType) -> String {
  Eth.message(
    type, at: Eth.usdc,
    #""owner":"\#(Eth.alice)",\#(spender),"value":"\#(value)","nonce":0,"deadline":1800000000"#)
}

private func allowance(_ token: String, _ amount: String) -> String {
  #"{"token":"\#(token)","amount":"\#(amount)","expiration":0,"nonce":0}"#
}

private let permitted =
  #""permitted":{"token":"\#(Eth.usdc)","amount":5000000},\#(spender),"nonce":1,"deadline":"\#(Eth.all)""#

@Test(arguments: [
  (
    permit("2500000000"), "",
    "Allow: 2500 USDC Spender: \(Eth.bob) Until: it is spent or revoked Use by: 2027-01-15T08:00:00Z"
  ),
  (permit(Eth.all), "unlimited-approval", "UNLIMITED USDC"),
  (permit("79228162514264337593543950335"), "unlimited-approval", "UNLIMITED USDC"),
  (
    permit("1", type: permitType.replacing("uint256 nonce", with: "uint64 nonce")),
    "unknown-message", "| value: 1"
  ),
  (
    Eth.message(
      daiType, at: Eth.alice,
      #""holder":"\#(Eth.safe)",\#(spender),"nonce":0,"expiry":0,"allowed":true"#
    ), "unlimited-approval", "Use by: the end of time"
  ),
  (
    Eth.message(
      "PermitSingle(PermitDetails details,address spender,uint256 sigDeadline)" + details,
      at: Eth.permit2, #""details":\#(allowance(Eth.usdc, "1")),\#(spender),"sigDeadline":1"#), "",
    "0.000001 USDC Spender: \(Eth.bob) Until: the end of the block"
  ),
  (
    Eth.message(
      "PermitBatch(PermitDetails[] details,address spender,uint256 sigDeadline)" + details,
      at: Eth.permit2,
      #""details":[\#(allowance(Eth.usdc, "1")),\#(allowance(Eth.weth, String(Eth.all.prefix(42))))],\#(spender),"sigDeadline":1"#
    ), "unlimited-approval", "UNLIMITED WETH"
  ),
  (
    Eth.message("PermitTransferFrom" + transferType, at: Eth.permit2, permitted), "",
    "Allow: 5 USDC"
  ),
  (
    Eth.message("PermitTransferFrom" + transferType, at: Eth.bob, permitted), "unknown-message",
    "another contract"
  ),
  (
    Eth.message(
      "PermitWitnessTransferFrom" + transferType.replacing("deadline", with: "deadline,bool x"),
      at: Eth.permit2, permitted + #","x":true"#), "unknown-message", "Allow: 5 USDC"
  ),
  (
    Eth.message(
      "TransferWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)",
      at: Eth.usdc,
      #""from":"\#(Eth.alice)","to":"\#(Eth.zero)","value":10000,"validAfter":0,"validBefore":9,"nonce":"\#(Eth.all)""#
    ), "lost-funds", "Send: 0.01 USDC"
  ),
])
func aPermitIsKnownByItsWholeType(file: String, codes: String, words: String) throws {
  let preview = try Preview(text: file)
  #expect(preview.kind == "text")
  #expect(preview.meets == .typedData)
  #expect(preview.codes == codes)
  #expect(preview.words.contains(words), "\(preview.words)")
}

private func single(_ type: String, _ value: String) -> String {
  Eth.message("M(\(type) a)", at: Eth.alice, #""a":\#(value)"#)
}

private let plain = single("uint8", "1")
private func withDomainType(_ fields: String) -> String {
  plain.replacing(#""types":{"#, with: #""types":{"EIP712Domain":[\#(fields)],"#)
}
private let chainField = #"{"name":"chainId","type":"uint256"}"#
private let contractField = #"{"name":"verifyingContract","type":"address"}"#

@Test(arguments: [
  single("uint8", #"1,"b":2"#), single("uint8", "256"), single("uint8", "-1"),
  single("uint8", "1.0"), single("uint8", "null"), single("uint8", #""01""#), single("uint", "1"),
  single("int8", "128"), single("int8", "-129"), single("int256", #""\#(Eth.all)""#),
  single("bool", #""false""#), single("bytes2", #""0x01""#), single("bytes", #""abcd""#),
  single("string", "1"), single("address", #""vitalik.eth""#), single("uint8[2]", "[1]"),
  single("Undefined[]", "[]"), plain.replacing(#""a":1"#, with: ""),
  plain.replacing(#""chainId":1"#, with: #""chainId":1,"note":"x""#), withDomainType(chainField),
  withDomainType(#"\#(chainField),\#(contractField),{"name":"name","type":"string"}"#),
  plain.replacing(#"Type":"M""#, with: #"Type":"EIP712Domain""#),
  plain.replacing(#""a""#, with: #""a,uint8 b""#), plain.replacing(#""M""#, with: #""address""#),
  permit("1").replacing("0xA0b8", with: "0xa0b8"),
  plain.replacing(#""message""#, with: #""Message""#),
  plain.replacing(#""domain""#, with: #""value":{"a":2},"domain""#),
  plain.replacing(#""domain""#, with: #""to":"\#(Eth.bob)","data":"0x01","domain""#),
])
func whatIsNotSignedAsItStandsIsAmbiguous(file: String) throws {
  let preview = try Preview(text: file, for: Audience(isFull: true))
  #expect(preview.codes == "ambiguous")
  #expect(preview.meets == nil)
  #expect(preview["typed_data"] == nil)
}

@Test(arguments: [
  (withDomainType(chainField + "," + contractField), ""),
  (plain.replacing(#""primaryType":"M","#, with: "").replacing("message", with: "value"), ""),
  (plain.replacing(#""domain""#, with: #""account":"me","domain""#), ""),
  (withDomainType(contractField + "," + chainField), " signer-may-differ"),
  (single("address", #""\#(Eth.usdc.replacing("A0b", with: "a0b"))""#), " signer-may-differ"),
  (single("uint256", "9007199254740993"), " signer-may-differ"),
])
func otherFormsOfAMessageAreRead(file: String, more: String) throws {
  let preview = try Preview(text: file)
  #expect(preview.codes == "unknown-message" + more)
  let isSame = try preview["typed_data"] == Preview(text: plain)["typed_data"]
  #expect(isSame == more.isEmpty)
}

@Test func aMessageIsNeverCutAndPastItsLimitsItIsRefused() throws {
  let list = { (count: Int) in single("uint256[]", "\(Array(1...count))") }
  #expect(try Preview(text: list(500)).rows().contains("|     [499]: 500"))
  #expect(try Preview(text: list(500)).codes == "unknown-message")
  #expect(throws: PastLimit.self) { try Preview(text: list(Limit.values)) }
  let deep = (0..<20).reduce("[]") { inner, _ in #"[{"a":\#(inner)}]"# }
  #expect(throws: PastLimit.self) { try Preview(text: single("M[]", deep)) }
}
