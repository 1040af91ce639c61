import JSONOutput
import Rules
import Testing
import WalletFormats

@testable import Transaction

private let ether = "1000000000000000000"
private func pay(_ to: String, _ value: String = ether, _ data: String = "", chain: Int = 1)
  -> String
{
  // Its fee can reach 0.001 ETH.
  #"{"chainId":\#(chain),"nonce":1,"to":"\#(to)","value":\#(value),"data":"0x\#(data)","gasLimit":100000,"gasPrice":10000000000}"#
}
private func token(_ name: String, _ to: String, _ amount: String, at contract: String = Eth.usdc)
  -> String
{
  pay(contract, "0", Eth.call(name + "(address,uint256)", to, amount))
}
private let fiveUSDC = Eth.packed(
  Eth.usdc, Eth.call("transfer(address,uint256)", Eth.alice, "5000000"))
private let batch = Eth.safeForms(Eth.multiSend, Eth.batch([fiveUSDC, fiveUSDC]), operation: 1)[0]
private let permit = Eth.message(
  "Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)",
  at: Eth.usdc,
  #""owner":"\#(Eth.safe)","spender":"\#(Eth.bob)","value":7000000,"nonce":0,"deadline":1"#)

/// The rules, a file, and the start of the decision. Alice is a payee, and Bob is not.
private let table: [(String, String, String)] = [
  ("", token("approve", Eth.bob, Eth.all), "allow"), ("", "Hello", "allow"),
  ("strict", token("approve", Eth.bob, Eth.all), "--strict: it has warnings: unlimited-approval"),
  ("strict", pay(Eth.bob), "allow"), ("chain", pay(Eth.bob), "allow"), ("chain", "Hello", "allow"),
  ("chain", pay(Eth.bob, chain: 10), "--chain: it is for chain 10, and not 1"),
  ("chain", pay(Eth.bob, chain: 0), "--chain: it names no chain"),
  ("payees", pay(Eth.alice), "allow"), ("payees", batch, "allow"),
  ("payees", pay(Eth.bob), "--known-payees: 1 ETH can leave for \(Eth.bob)"),
  ("payees", token("transfer", Eth.bob, "1"), "--known-payees: 0.000001 USDC can leave"),
  ("payees", token("approve", Eth.bob, "1"), "--known-payees"),
  ("payees", permit, "--known-payees: 7 USDC"),
  ("payees", token("approve", Eth.bob, "0"), "allow"),
  ("payees", token("approve", Eth.bob, "0", at: Eth.safe), "--known-payees: tokens"),
  ("payees", token("approve", Eth.alice, Eth.all), "--known-payees: that implies --strict"),
  ("payees", token("named", Eth.alice, "1"), "--known-payees: pinctl cannot tell"),
  ("payees", pay("", "0"), "--known-payees: pinctl cannot tell"),
  ("payees", "Hello", "--known-payees"),
  ("1.001:ETH", pay(Eth.bob), "allow"), ("1.001:ETH", pay(Eth.bob, chain: 1337), "allow"),
  ("1:ETH", pay(Eth.bob), "--max-amount: 1.001 ETH can leave, and the limit is 1 ETH"),
  ("1:ETH", pay(Eth.weth, ether, Eth.call("deposit()")), "--max-amount: 1.001 ETH"),
  ("9:ETH", pay(Eth.bob, chain: 137), "--max-amount: 1 POL can leave, and there is no limit"),
  (
    "9:ETH", token("transfer", Eth.bob, "1"),
    "--max-amount: 0.000001 USDC can leave, and there is no"
  ),
  ("9:USDC", token("transfer", Eth.bob, "1"), "--max-amount: 0.001 ETH can leave as its fee"),
  (
    "9:ETH", token("transfer", Eth.bob, "1", at: Eth.safe),
    "--max-amount: there is no limit for what"
  ),
  ("9:ETH", token("named", Eth.bob, "1"), "--max-amount: pinctl cannot tell"),
  (
    "9:ETH", pay(Eth.bob).replacing(#""gasLimit":100000,"#, with: ""),
    "--max-amount: the file does not bound"
  ),
  ("9:ETH", pay(Eth.bob).replacing(#""nonce":1,"#, with: ""), "--max-amount: it has no nonce"),
  (
    "9:ETH", Eth.safeForms(Eth.bob, "")[0].replacing(#""chainId":1,"#, with: ""),
    "--max-amount: it has no chain id"
  ),
  ("1:ETH 9:USDC", token("approve", Eth.bob, "9000001"), "--max-amount: 9.000001 USDC"),
  ("9:ETH", Eth.safeForms(Eth.bob, "")[2], "allow"),
  (
    "9:ETH", #"{"chainId":1,\#(Eth.safeFields(Eth.bob, ""))}"#,
    "--max-amount: the file does not bound"
  ),
  (
    "9:ETH", #"{"maxFeePerGas":9,"# + Eth.safeForms(Eth.bob, "")[2].dropFirst(),
    "--max-amount: the file does not bound"
  ),
  ("7:USDC", permit, "allow"), ("6.9:USDC", permit, "--max-amount: 7 USDC"),
  ("10:USDC", batch, "allow"), ("9:USDC", batch, "--max-amount: 10 USDC"),
  ("day:2:ETH", pay(Eth.bob), #"allow ["ETH": "1.001"]"#),
  ("day:2:ETH spent:0.999", pay(Eth.bob), #"allow ["ETH": "1.001"]"#),
  (
    "day:2:ETH spent:0.5 spent:0.5", pay(Eth.bob),
    "--max-per-day: 1.001 ETH can leave, and 1 of 2 ETH"
  ),
  ("day:2:ETH spent:3", pay(Eth.bob), "--max-per-day: 1.001 ETH can leave, and 0 of 2"),
  ("day:2:ETH spent:2 same", pay(Eth.bob), "allow"),
  ("1:ETH day:2:ETH same", pay(Eth.bob), "--max-amount"),
  (
    "day:2:ETH lost", pay(Eth.bob),
    "--max-per-day: 1.001 ETH can leave, and 0 of 2 ETH is left for today. The record"
  ),
  ("1:ETH day:9:USDC", token("transfer", Eth.bob, "2500000"), #"allow ["USDC": "2.5"]"#),
]

private func preview(_ file: String, payees: [String] = [Eth.alice]) throws -> Preview {
  var knowledge = Knowledge()
  knowledge.payees = PayeeBook(payees.map { ("alice", $0) })
  try knowledge.functions.add(file: Array("named(address,uint256)".utf8))
  return try Preview(TransactionFile(Array(file.utf8), knowing: knowledge))
}

@Test(arguments: table)
func theRulesDecideAsTheirTableSays(options: String, file: String, expected: String) throws {
  var (rules, record) = (Signer.Rules(), SpendingRecord())
  for option in options.split(separator: " ") {
    let parts = option.split(separator: ":").map(String.init)
    switch parts[0] {
    case "strict": rules.isStrict = true
    case "chain": rules.chainIDs = ["1"]
    case "payees": rules.paysOnlyPayees = true
    case "day": rules.maxPerDay[parts[2]] = parts[1]
    case "spent": record.add(for: "a", digest: "other", amounts: ["ETH": parts[1]], at: 0)
    case "same": record.add(for: "a", digest: "this", amounts: [:], at: 0)
    case "lost": record = SpendingRecord(exhausting: ["a"], at: 0)
    default: rules.maxAmount[parts[1]] = parts[0]
    }
  }
  let shown = try preview(file)
  switch SigningRules.decide(
    rules, on: shown.outflow, warnings: shown.objections.map(\.code.rawValue), digest: "this",
    spent: record.entries(of: "a", at: 0))
  {
  case .allow(let amounts): #expect("allow" + (amounts.map { " \($0)" } ?? "") == expected)
  case .refuse(let rule, let reason): #expect("\(rule): \(reason)".hasPrefix(expected), "\(reason)")
  }
}

@Test(
  arguments: [
    (Eth.alice, "", "", "alice"), (Eth.bob, "", "new-payee", nil),
    ("0x111" + String(repeating: "7", count: 34) + "111", "look-alike", "", nil),
    ("0x11" + String(repeating: "7", count: 35) + "111", "", "new-payee", nil),
    ("0x1111111" + String(repeating: "7", count: 33), "", "new-payee", nil),
  ] as [(String, String, String, String?)])
func aPayeeIsNamedAndItsLookAlikeIsWarnedOf(
  to: String, warnings: String, notes: String, name: String?
) throws {
  for file in [pay(to), token("transfer", to, "1"), token("approve", to, "1")] {
    let shown = try preview(file)
    #expect([shown.codes, shown.noteCodes] == [warnings, notes])
    #expect(shown["payee"] == .text(name))
    #expect(shown.summary.contains(to + " (your payee 'alice')") == (name != nil))
    #expect(try preview(file, payees: []).noteCodes == "")
  }
}

/// Of BIPs 173 and 350, and EIP-55. Nil stands for a refusal.
@Test(
  arguments: [
    ("BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"),
    (
      "bc1q w508 d6qe jxtd g4y5 r3za rvar y0c5 xw7k v8f3 t4\n",
      "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"
    ),
    (
      "tb1pqqqqp399et2xygdj5xreqhjjvcmzhxw4aywxecjdzew6hylgvsesf3hn0c",
      "tb1pqqqqp399et2xygdj5xreqhjjvcmzhxw4aywxecjdzew6hylgvsesf3hn0c"
    ),
    ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"),
    ("3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy", "3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy"),
    (Eth.usdc.lowercased(), Eth.usdc), ("\u{feff} " + Eth.usdc, Eth.usdc),
    ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5", nil),
    ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kemeawh", nil),
    ("bc1Qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4", nil),
    ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb", nil),
    ("LM2WMpR1Rp6j3Sa59cMXMs1SPzj9eXpGc1", nil), (Eth.usdc.replacing("A0b", with: "a0b"), nil),
    (Eth.zero, nil), (Eth.alice + "1", nil), ("", nil), ("1", nil), ("bc1q\u{430}", nil),
  ] as [(String, String?)])
func aPayeesAddressIsChecked(typed: String, stored: String?) {
  #expect((try? CheckedAddress(typed))?.text == stored)
}

@Test(arguments: [
  ("bitcoin:bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4?amount=1", "prefix"),
  ("eth:" + Eth.alice, "prefix"), ("\u{200b}" + Eth.alice, "invisible"),
  ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4\u{200e}", "invisible"),
  ("\"\(Eth.alice)\"", "punctuation"), (Eth.alice + ".", "punctuation"),
  ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5", "typo"),
])
func anAddressPastedWithMoreIsNotCalledATypo(typed: String, cause: String) throws {
  let error = try #require(throws: Unreadable.self) { try CheckedAddress(typed) }
  #expect(error.fault.contains(cause))
}

@Test(.enabled(if: hasSharedFiles)) func aClaimOfTaprootInputsBoundsNoFeeForAnotherAccount() throws
{
  let accounts = try AccountFile(try sharedFile("cases/account.txt"))
  let isOpen = { (name: String) in
    try Preview(try sharedFile("cases/\(name).psbt"), accounts: accounts).outflow.isFeeOpen
  }
  #expect(try [isOpen("taproot-amount"), isOpen("consolidate")] == [true, false])
}
