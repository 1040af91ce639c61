import Testing

@testable import Transaction

/// Files that a preview could get wrong, each with its warnings, its notes and some of its words.
@Test(
  arguments: [
    ("sweep.psbt", "account", "sighash high-fee", "", "Bitcoin"),
    ("sweep-base43.txt", "account", "sighash high-fee", "", "Bitcoin"),
    ("sweep-nbsp.txt", "account", "sighash high-fee", "", "Bitcoin"),
    ("consolidate.psbt", "account", "", "", "0.00000110 BTC"),
    ("fee-diluted.psbt", nil, "high-fee", "", "99.0% of what leaves"),
    ("false-change-quiet.psbt", "account", "", "", "not this account's"),
    ("change-9999.psbt", "account", "far-change", "", "this account's at 1/9999"),
    ("change-999.psbt", "spender", "far-change", "", "Leaves: 0.91001500 BTC"),
    ("small-payment.psbt", "spender", "", "", "0.00002900 BTC"),
    ("burn.psbt", "spender", "lost-funds", "", "OP_RETURN"),
    ("witness-2.psbt", "spender", "lost-funds", "", "bc1z"),
    ("memo.psbt", "spender", "", "", "OP_RETURN"),
    ("not-our-coins.psbt", "spender", "not-our-coins", "", "No input is this account's."),
    ("fee-0.987-eth.json", nil, "high-fee", "", "0.987 ETH"),
    ("fee-1050-bnb.json", nil, "high-fee", "", "1050 BNB"),
    ("approve-2-128.json", nil, "unlimited-approval", "", "UNLIMITED USDC"),
    ("approve-tagged.json", nil, "", "trailing-data", "Allow: 500 USDC"),
    ("tip-over-fee.json", nil, "invalid", "", "No node would take it"),
    ("end-delegation.json", nil, "", "", "ends a delegation"),
    (
      "delegate-every-chain.json", nil, "delegation", "",
      "Account: 0x19E7E376E7C213B7E7e7e46cc70A5dD086DAff2A Good on: EVERY chain, at nonce 8"
    ),
    ("bare-authorization.hex", nil, "not-shown", "", "hands an account"),
    ("revoke-nft.json", nil, "", "", "Allow: nothing"),
    (
      "ethers-type-4.json", nil, "delegation", "", "Good on: chain 1 (Ethereum mainnet), at nonce 1"
    ),
    ("safe-batch-zero.json", nil, "control-change", "", "to the Safe itself: To: 0x881eEF74"),
    ("safe-data-gas.json", nil, "", "", "1000 USDC"),
    ("locktime-inert.psbt", "account", "", "", "has no effect"),
    ("taproot-amount.psbt", "account", "fee-unproven", "", "0.00000200 BTC (claimed)"),
    ("multisig-swap.psbt", "cosigner", "false-change", "", "IS NOT"),
    ("multisig-honest.psbt", "cosigner", "", "", "One key cannot verify multisig change"),
    ("approve-padded-nonce.hex", nil, "not-shown", "", "Ethereum transaction"),
    ("fee-21-eth.json", nil, "high-fee signer-may-differ", "", "21 ETH"),
    ("gas-name.json", nil, "invalid high-fee signer-may-differ", "", "21 ETH"),
    ("tip-only.json", nil, "high-fee signer-may-differ", "fee-open", "21 ETH"),
    ("decimal-string.json", nil, "signer-may-differ", "", "as hexadecimal"),
    ("input-only.json", nil, "signer-may-differ", "", "ethers ignores"),
    ("approve-uint96.json", nil, "unlimited-approval signer-may-differ", "", "UNLIMITED"),
    ("permit.json", nil, "unlimited-approval", "", "UNLIMITED USDC"),
    ("safe-delegatecall.json", nil, "delegatecall", "", "DELEGATECALL"),
    ("safe-builder-approve.json", nil, "not-shown", "", "inside other JSON"),
  ] as [(String, String?, String, String, String)])
func sample(name: String, account: String?, warnings: String, notes: String, words: String) throws {
  let accounts = try account.map { try AccountFile(try caseFile("\($0).txt")) }
  let preview = try Preview(try caseFile(name), accounts: accounts)
  #expect(preview.codes == warnings)
  #expect(preview.noteCodes == notes)
  #expect(preview.words.contains(words), "\(preview.words)")
}

@Test func anAuthorizationAsEthersWritesItIsSignedLikeAnyOther() throws {
  let nested = String(decoding: try caseFile("ethers-type-4.json"), as: UTF8.self)
  let flat = nested.replacing(/"signature":\s*\{[^}]*?("r":[^}]*)"v":\s*27\s*\}/) {
    $0.1 + #""yParity":0"#
  }
  #expect(!flat.contains("signature"))
  let hashes = try [nested, flat].map { try TransactionFile(Array($0.utf8)).signable().hash }
  #expect(hashes[0] == hashes[1])
}

@Test(arguments: [
  (#""type":"eip1559""#, true),
  (#""type":"0x2","hash":"0x12","v":"0x0","r":"0x0","s":"0x0","gasPrice":null"#, true),
  (#""type":"0x2","v":"0x0","r":"0x1","s":"0x1""#, false), (#""type":"legacy""#, false),
])
func whatViemAndGethAddIsSignedAsItIsShown(fields: String, isSigned: Bool) throws {
  let usual =
    #"{"chainId":1,"nonce":1,"to":"\#(Eth.bob)","gas":21000,"maxFeePerGas":2,"maxPriorityFeePerGas":1"#
  let hashes = [usual + "}", usual + ",\(fields)}"].map {
    try? TransactionFile(Array($0.utf8)).signable().hash
  }
  #expect(hashes[0] != nil)
  #expect(hashes[1] == (isSigned ? hashes[0] : nil))
}

@Test(arguments: [
  (Eth.usdc, "999999999999999999", false), (Eth.usdc, "1000000000000000000", true),
  (Eth.weth, "1000000000000000000000000", false), (Eth.weth, "1000000000000000000000000000", true),
  (Eth.safe, "1000000000000000000000000000000000", false),
  (Eth.safe, "0x7fffffffffffffffffffffffffffffff", true),
])
func anAllowanceGoesByTheTokensDecimals(token: String, amount: String, isUnlimited: Bool) throws {
  let preview = try Preview(text: tokenCall("approve", Eth.bob, amount, at: token))
  #expect(preview.codes == (isUnlimited ? "unlimited-approval" : ""))
}

@Test(arguments: [
  (1, "0.099", false), (1, "0.1", true), (8453, "0.1", true), (56, "0.4", false), (56, "0.5", true),
  (137, "1.5", false), (137, "200", true), (1337, "0.9", false), (1337, "1", true),
])
func eachCoinHasItsOwnHighFee(chain: Int, fee: String, isHigh: Bool) throws {
  let price = Int((try #require(Double(fee)) * 1000).rounded()) * 10_000_000_000
  let file =
    #"{"chainId":\#(chain),"nonce":1,"to":"\#(Eth.bob)","gasLimit":100000,"gasPrice":\#(price)}"#
  #expect(try Preview(text: file).codes == (isHigh ? "high-fee" : ""))
}

@Test(arguments: [
  (Eth.message("M(Persn a)", at: Eth.alice, #""a":{}"#), "'Persn' is not defined"),
  (Eth.message("M(uint8 a)", at: Eth.alice, #""a":1,"extra":2"#), "the field 'extra'"),
  (
    Eth.message(
      SafeTransaction.types[0], at: Eth.safe, Eth.safeFields(Eth.bob, "") + #","dataGas":8"#),
    "the field 'dataGas'"
  ),
])
func anAmbiguousMessageNamesItsCause(file: String, words: String) throws {
  #expect(try Preview(text: file).warnings.first?.message.contains(words) == true)
}
