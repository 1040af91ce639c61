import JSONOutput
import Testing

@testable import Transaction

/// A target, its data, the warnings and some of the words.
private let calls: [(String, String, String, String)] = [
  (Eth.usdc, Eth.call("transfer(address,uint256)", Eth.bob, "2500000000"), "", "Send: 2500 USDC"),
  (
    Eth.alice, Eth.call("transfer(address,uint256)", Eth.bob, "25"), "",
    "25 of the token's raw units To"
  ),
  (
    Eth.alice, Eth.call("transferFrom(address,address,uint256)", Eth.safe, Eth.bob, "7"), "",
    "or NFT 7"
  ),
  (Eth.usdc, Eth.call("transfer(address,uint256)", Eth.usdc, "1"), "lost-funds", "0.000001 USDC"),
  (
    Eth.usdc, Eth.call("approve(address,uint256)", Eth.bob, Eth.all), "unlimited-approval",
    "UNLIMITED USDC"
  ),
  (
    Eth.usdc, Eth.call("increaseAllowance(address,uint256)", Eth.bob, Eth.all),
    "unlimited-approval",
    "Adds to"
  ),
  (Eth.usdc, Eth.call("decreaseAllowance(address,uint256)", Eth.bob, Eth.all), "", "USDC less"),
  (
    Eth.alice, Eth.call("transfer(address,uint256)", Eth.bob, "1") + "00", "unknown-call",
    "69 bytes"
  ),
  (Eth.usdc, Eth.call("transfer(address,uint256)", Eth.bob, "1") + "00", "", "1 byte after"),
  (Eth.usdc, Eth.call("transfer(address,uint256)", Eth.all, "1"), "unknown-call", "0xa9059cbb"),
  (
    Eth.alice, Eth.call("safeTransferFrom(address,address,uint256)", Eth.safe, Eth.zero, "0"),
    "lost-funds",
    "Send: NFT 0"
  ),
  (
    Eth.alice,
    Eth.call("safeTransferFrom(address,address,uint256,bytes)", Eth.safe, Eth.bob, "9", "128")
      + Eth.sized("beef"), "", "| 0xbeef"
  ),
  (
    Eth.alice,
    Eth.call(
      "safeTransferFrom(address,address,uint256,uint256,bytes)", Eth.safe, Eth.bob, "9", "4", "160",
      "0"
    ),
    "", "Send: 4 of item 9"
  ),
  (
    Eth.alice,
    Eth.call(
      "safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)", Eth.safe, Eth.bob, "160",
      "224", "288", "1", "9", "1", "4", "0"), "", "Send: 4 of item 9"
  ),
  (
    Eth.alice,
    Eth.call(
      "safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)", Eth.safe, Eth.bob, "160",
      "224", "256", "1", "9", "0", "0"), "unknown-call", "not decoded"
  ),
  (Eth.weth, Eth.call("deposit()"), "", "Wrap: 0 ETH into 0 WETH"),
  (Eth.weth, Eth.call("withdraw(uint256)", "500000000000000000"), "", "0.5 WETH into 0.5 ETH"),
  (Eth.usdc, Eth.call("deposit()"), "unknown-call", "selector 0xd0e30db0"),
  (
    Eth.permit2,
    Eth.call(
      "approve(address,address,uint160,uint48)", Eth.usdc, Eth.bob, String(Eth.all.prefix(42)),
      "1800000000"), "unlimited-approval", "Until: 2027-01-15T08:00:00Z"
  ),
  (
    Eth.safe, Eth.call("addOwnerWithThreshold(address,uint256)", Eth.bob, "1"), "control-change",
    Eth.bob
  ),
  (Eth.safe, Eth.call("enableModule(address)", Eth.bob) + "00", "control-change", "no signature"),
  (Eth.safe, Eth.call("changeThreshold(uint256)", "1"), "control-change", "threshold: 1"),
  (Eth.safe, Eth.call("setGuard(address)", Eth.zero), "control-change", "guard"),
  (Eth.safe, Eth.call("setFallbackHandler(address)", Eth.bob), "control-change", "handler"),
  (Eth.alice, Eth.call("transferOwnership(address)", Eth.bob), "control-change", "a new owner"),
  (
    Eth.alice, Eth.call("upgradeToAndCall(address,bytes)", Eth.bob, "64", "0"), "control-change",
    "code"
  ),
  (Eth.safe, Eth.call("approveHash(bytes32)", "1"), "unknown-call", "by its hash"),
]

@Test(arguments: calls)
func aCallGetsTheSameWordsAndWarningsWhereverItIs(
  to: String, data: String, codes: String, words: String
) throws {
  let batch = Eth.batch([Eth.packed(Eth.alice, "", value: "1"), Eth.packed(to, data)])
  let nested = Eth.exec(Eth.multiSend, batch, operation: 1)
  let files =
    [Eth.transaction(to: to, data)] + Eth.safeForms(to, data)
    + Eth.safeForms(Eth.multiSend, batch, operation: 1) + Eth.safeForms(Eth.bob, nested)
  let alone = try Preview(text: files[0])["call"]
  for file in files {
    let preview = try Preview(text: file)
    #expect(preview.codes == codes, "\(file)")
    #expect(preview.words.contains(words), "\(preview.words)")
    #expect((preview["calls"]?.items.last?["call"] ?? preview["call"]) == alone)
    #expect(preview.summary.count <= 9)
  }
}

@Test(arguments: [
  (Eth.bob, "another contract's code"), (Eth.multiSend, "with data that is not decoded"),
  ("0xd53cd0aB83D845Ac265BE939c57F53AD838012c9", "SignMessageLib"),
  ("0x526643F69b81B008F46d95CD5ced5eC0edFFDaC6", "SafeMigration"),
])
func aDelegatecallIsNeverReadAsTheCallThatItResembles(to: String, words: String) throws {
  let data = Eth.call("transfer(address,uint256)", Eth.alice, "0")
  let batch = Eth.batch([Eth.packed(to, data, operation: 1)])
  for file in Eth.safeForms(to, data, operation: 1)
    + Eth.safeForms(Eth.multiSend, batch, operation: 1)
  {
    let preview = try Preview(text: file, abi: "transfer(address to, uint256 amount)")
    #expect(preview.codes == "delegatecall")
    #expect(preview.words.contains(words))
    #expect(!preview.words.contains("Send:"))
    #expect(preview.summary.prefix(2) == ["DELEGATECALL: hand the Safe to the code at", to])
    #expect(preview["calls"]?.items.map { $0["operation"]?.string } == ["delegatecall"])
  }
}

@Test func onlyAKnownBatchContractIsOpened() throws {
  let batch = Eth.batch([Eth.packed(Eth.alice, "")])
  #expect(try Preview(text: Eth.safeForms(Eth.bob, batch, operation: 1)[0]).codes == "delegatecall")
  #expect(try Preview(text: Eth.safeForms(Eth.bob, batch)[0]).codes == "unknown-call")
  for broken in [Eth.packed(Eth.alice, "") + "00", Eth.packed(Eth.alice, "", operation: 2)] {
    let file = Eth.safeForms(Eth.multiSend, Eth.batch([broken]), operation: 1)[0]
    #expect(try Preview(text: file).codes == "unknown-call")
  }
}

@Test func aRefundIsWarnedOfInEveryForm() throws {
  for file in Eth.safeForms(Eth.bob, "", gasPrice: 1_000_000_000_000_000_000) {
    let preview = try Preview(text: file)
    #expect(preview.codes == "gas-refund")
    #expect(preview.summary[0] == "REFUND 7 ETH or more to whoever submits it")
  }
}

@Test func aLongBatchIsSummedBesideThePadAndItsGravestCallComesFirst() throws {
  let transfers = (1...100).map {
    Eth.packed(Eth.usdc, Eth.call("transfer(address,uint256)", "\($0)", "1500000"))
  }
  let approval = Eth.packed(Eth.weth, Eth.call("approve(address,uint256)", Eth.bob, Eth.all))
  let file = Eth.safeForms(
    Eth.multiSend, Eth.batch(transfers + [approval, approval]), operation: 1)[0]
  let preview = try Preview(text: file)
  #expect(
    preview.summary == [
      "Allow UNLIMITED WETH to", Eth.bob, "Token: " + Eth.weth,
      "Send 150 USDC in all to 100 addresses",
      "Token: " + Eth.usdc,
    ])
  #expect(preview.codes == "unlimited-approval")
  #expect(preview["calls"]?.items.count == 102)
}

@Test func tooManyCallsOrLevelsAreRefused() throws {
  let nested = { (levels: Int) in
    Eth.transaction(to: Eth.safe, (0..<levels).reduce("") { data, _ in Eth.exec(Eth.safe, data) })
  }
  #expect(try Preview(text: nested(Limit.callDepth)).codes == "")
  #expect(throws: PastLimit.self) { try Preview(text: nested(Limit.callDepth + 1)) }
  let many = Eth.batch(Array(repeating: Eth.packed(Eth.bob, ""), count: Limit.calls + 1))
  #expect(throws: PastLimit.self) { try Preview(text: Eth.transaction(to: Eth.multiSend, many)) }
}

@Test func smallPaymentsCannotPushALargeOneOffThePad() throws {
  let summary = { (calls: [String]) in
    try Preview(text: Eth.safeForms(Eth.multiSend, Eth.batch(calls), operation: 1)[0]).summary
  }
  let send = { (token: String, amount: String) in
    Eth.packed(token, Eth.call("transfer(address,uint256)", Eth.alice, amount))
  }
  let (wei, large) = (
    Eth.packed(Eth.alice, "", value: "1"),
    Eth.packed(Eth.bob, "", value: "1" + String(repeating: "0", count: 21))
  )
  #expect(try summary([wei, large]).suffix(2) == ["Pay 1000 ETH to", Eth.bob])
  let dust = (1...9).map { send(Eth.address($0), "2") }
  #expect(
    try summary(dust + [send(Eth.weth, "1"), send(Eth.usdc, "9000000000"), large]).prefix(2) == [
      "Pay 1000 ETH to 1 address", "Send 9000 USDC to 1 address",
    ])
}

private let emptyBatch = Eth.safeFields(Eth.multiSend, Eth.batch([]), operation: 1)
private let approveAll = Eth.call("setApprovalForAll(address,bool)", Eth.bob, "1")
private let hiddenDangers: [(String, String)] = [
  (#"{"chainId":1,\#(emptyBatch.replacing(#"ue":"0""#, with: #"ue":"9""#))}"#, "ambiguous"),
  (#"{"chainId":1,\#(emptyBatch),"maxFeePerGas":1000000000000000}"#, "high-fee"),
  (Eth.transaction(to: "", value: "5", ""), "lost-funds"),
  (#"{"chainId":1,"value":5,"gasLimit":60000}"#, "lost-funds"),
  (Eth.safeForms(Eth.multiSend, Eth.batch([]))[0], "unknown-call"),
  (
    Eth.transaction(
      to: Eth.safe,
      Eth.call(
        "execTransactionFromModule(address,uint256,bytes,uint8)", Eth.bob, "0", "128", "1", "0")),
    "delegatecall"
  ),
  (
    Eth.transaction(
      to: Eth.alice, Eth.call("multicall(bytes[])", "32", "1", "32") + Eth.sized(approveAll)),
    "unlimited-approval"
  ),
]

@Test(arguments: hiddenDangers)
func whatOnlySeemsHarmlessHasAWarning(file: String, codes: String) throws {
  let abi = "multicall(bytes[])\nexecTransactionFromModule(address,uint256,bytes,uint8)"
  #expect(try Preview(text: file, abi: abi).codes == codes)
}

@Test func theFlatFormIsHeldToItsOwnHashWhichAlsoTellsItsChain() throws {
  let data = Eth.call("transfer(address,uint256)", Eth.bob, "1000000")
  let hashes = try #require(try Preview(text: Eth.safeForms(Eth.usdc, data)[0])["typed_data"])
  let flat = { (more: String) in
    try Preview(
      text: #"{"safe":"\#(Eth.safe)",\#(Eth.safeFields(Eth.usdc, data)),\#(more)}"#)
  }
  let honest = try flat(
    #""safeTxHash":"\#(hashes["signing_hash"]?.string ?? "")","dataDecoded":{"method":"lie"}"#)
  #expect(honest["typed_data"] == hashes)
  #expect(honest.codes == "")
  #expect(honest.words.contains("1 USDC"))
  #expect(!honest.words.contains("lie"))
  #expect(try flat(#""chainId":1"#)["typed_data"] == hashes)
  #expect(try flat(#""origin":null"#).codes == "no-chain-id")
  for more in [#""safeTxHash":"\#(Eth.all)""#, #""gas":21000"#, #""Operation":1"#, #""dataGas":1"#]
  {
    #expect(try flat(#""chainId":1,"# + more).codes == "ambiguous")
    #expect(try flat(#""chainId":1,"# + more).meets == nil)
  }
}

@Test(arguments: [
  (#""payroll""#, ""), ("0", ""), ("1", "delegatecall"), (#""0x1""#, "delegatecall"),
  ("2", "ambiguous"), ("true", "ambiguous"), (#""DelegateCall""#, "ambiguous"),
])
func anOperationAloneMakesASafesTransactionUnlessItIsHarmless(value: String, codes: String) throws {
  let file = #"{"chainId":1,"to":"\#(Eth.bob)","value":1,"operation":\#(value)}"#
  #expect(try Preview(text: file).codes == codes)
}

@Test func aTokenListCannotRenameABuiltInTokenOrPassForOne() throws {
  let entries = [
    (Eth.usdc, "PENNY", 18), (Eth.alice, "USDC", 2), (Eth.bob, #"a\" b\u202e\u0430"#, 0),
  ].map {
    #"{"chainId":1,"address":"\#($0)","symbol":"\#($1)","decimals":\#($2)}"#
  }
  let list = #"{"tokens":[{"address":"So11111111111"},\#(entries.joined(separator: ","))]}"#
  let sent = { (token: String, chain: Int) in
    let data = Eth.call("transfer(address,uint256)", Eth.safe, "1000000")
    return try Preview(text: Eth.transaction(to: token, data, chain: chain), tokens: list)
  }
  #expect(
    try sent(Eth.usdc, 1).summary.prefix(3) == ["Send 1 USDC to", Eth.safe, "Token: " + Eth.usdc])
  #expect(
    try sent(Eth.usdc, 1)["token"] == .object(["symbol": .text("USDC"), "decimals": .number(6)]))
  #expect(try sent(Eth.usdc, 10)["token"] == .text(nil))
  #expect(try sent(Eth.alice, 1).summary[0] == #"Send 10000 "USDC" to"#)
  #expect(
    try sent(Eth.bob, 1).summary[0] == #"Send 1000000 "a<U+0022><U+0020>b<U+202E><U+0430>" to"#)
  for broken in [
    list.replacing(":2}", with: ":256}"), list.replacing(Eth.bob, with: Eth.alice), "[]",
  ] {
    #expect(throws: Unreadable.self) { try Preview(text: "x", tokens: broken) }
  }
}
