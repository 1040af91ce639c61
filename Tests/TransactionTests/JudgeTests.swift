import Rules
import Testing
import WalletFormats

@testable import Transaction

private let ether = "1000000000000000000"
func ethereumPayment(_ to: String, _ value: String = ether, _ data: String = "", chain: Int = 1)
  -> String
{
  // Its fee can reach 0.001 ETH.
  #"{"chainId":\#(chain),"nonce":1,"to":"\#(to)","value":\#(value),"data":"0x\#(data)","gasLimit":100000,"gasPrice":10000000000}"#
}
func tokenCall(_ name: String, _ to: String, _ amount: String, at contract: String = Eth.usdc)
  -> String
{
  ethereumPayment(contract, "0", Eth.call(name + "(address,uint256)", to, amount))
}
private let fiveUSDC = Eth.packed(
  Eth.usdc, Eth.call("transfer(address,uint256)", Eth.alice, "5000000"))
private let batch = Eth.safeForms(Eth.multiSend, Eth.batch([fiveUSDC, fiveUSDC]), operation: 1)[0]
private let permit = Eth.message(
  "Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)",
  at: Eth.usdc,
  #""owner":"\#(Eth.safe)","spender":"\#(Eth.bob)","value":7000000,"nonce":0,"deadline":1"#)

private let unlimited = tokenCall("approve", Eth.bob, Eth.all)
private let quoted = ethereumPayment(Eth.alice, "\"\(ether)\"")
private let twoValues = ethereumPayment(Eth.alice, "1,\"value\":2")
private let swap = ethereumPayment(Eth.bob, ether, "12345678")
private let tooLittleGas = ethereumPayment(Eth.bob).replacing(":100000,", with: ":20999,")
private func delegation(onChain chain: Int) -> String {
  ethereumPayment(Eth.bob).dropLast()
    + #","authorizationList":[{"chainId":\#(chain),"address":"\#(Eth.alice)"}]}"#
}
private let unknownMessage = Eth.message("M(uint8 a)", at: Eth.alice, #""a":1"#)

/// The rules, a file, and the start of the decision. Alice is a payee, and Bob is not. There is no
/// person, and it is `confirm`, unless the rules say `person` or `signer`.
private let table: [(String, String, String)] = [
  ("", "Hello", "allow"), ("", (1...100).map { "\($0)\n" }.joined(), "allow"),
  ("", unlimited, "script: it has warnings: unlimited-approval → --allow unlimited-approval"),
  ("", ethereumPayment(Eth.zero), "script: it has warnings: lost-funds"),
  ("", quoted, "script: it has warnings: signer-may-differ"),
  ("", unknownMessage, "script: it has warnings: unknown-message"),
  ("person", unlimited, "ask unlimited-approval"), ("person", ethereumPayment(Eth.bob), "allow"),
  ("person strict", unlimited, "--strict: it has warnings: unlimited-approval → --allow"),
  ("person 9:ETH", ethereumPayment(Eth.zero), "--max-amount: that implies --strict"),
  ("allow:unlimited-approval", unlimited, "allow"),
  ("person strict allow:unlimited-approval", unlimited, "allow"),
  (
    "allow:high-fee", unlimited,
    "script: it has warnings: unlimited-approval → --allow high-fee --allow unlimited-approval"
  ),
  ("person allow:lost-funds", ethereumPayment(Eth.zero, chain: 0), "ask no-chain-id"),
  ("allow:ambiguous", twoValues, "script: it has warnings: ambiguous."),
  ("allow:malformed", "cHNidP8A", "script: it has warnings: malformed."),
  ("person", twoValues, "ask ambiguous"),
  ("person expect:ethereum", twoValues, "--expect: it is nothing that pinctl can read whole"),
  ("expect:psbt", "Error: no funds", "--expect: it is text, and not psbt."),
  ("9:ETH allow:lost-funds", ethereumPayment(Eth.zero), "allow"),
  ("1:ETH allow:lost-funds", ethereumPayment(Eth.zero), "--max-amount: 1.001 ETH can leave"),
  (
    "1:ETH", ethereumPayment(Eth.zero), "--max-amount: 1.001 ETH can leave, and the limit is 1 ETH."
  ),
  ("payees allow:lost-funds", ethereumPayment(Eth.zero), "--known-payees: 1 ETH can leave for"),
  ("1:ETH 9:USDC allow:unlimited-approval", unlimited, "--max-amount: 1157"),
  ("9:ETH allow:signer-may-differ", quoted, "--max-amount: it has warnings that leave the amount"),
  ("signer", ethereumPayment(Eth.bob), "allow"),
  (
    "signer", ethereumPayment(Eth.bob, chain: 10),
    "script: it has warnings: other-chain → --chain 1 --chain 10"
  ),
  ("signer person", ethereumPayment(Eth.bob, chain: 10), "ask other-chain"),
  (
    "signer", permit.replacing(#""chainId":1"#, with: #""chainId":10"#),
    "script: it has warnings: o"
  ),
  ("signer chain:10", ethereumPayment(Eth.bob, chain: 10), "allow"),
  ("", ethereumPayment(Eth.bob, chain: 10), "allow"),
  ("signer no-expect", "Error: no funds", "script: it has warnings: no-transaction"),
  ("signer no-expect", permit, "script: it has warnings: no-transaction"),
  ("signer no-expect", ethereumPayment(Eth.bob), "allow"), ("signer expect:text", "Hello", "allow"),
  ("strict", unlimited, "--strict: it has warnings: unlimited-approval"),
  ("strict", ethereumPayment(Eth.bob), "allow"), ("chain", ethereumPayment(Eth.bob), "allow"),
  ("chain", "Hello", "allow"),
  ("chain", ethereumPayment(Eth.bob, chain: 10), "--chain: it is for chain 10, and not 1"),
  ("chain", ethereumPayment(Eth.bob, chain: 0), "--chain: it names no chain"),
  ("payees", ethereumPayment(Eth.alice), "allow"), ("payees", batch, "allow"),
  ("payees", ethereumPayment(Eth.bob), "--known-payees: 1 ETH can leave for \(Eth.bob)"),
  ("payees", tokenCall("transfer", Eth.bob, "1"), "--known-payees: 0.000001 USDC can leave"),
  ("payees", tokenCall("approve", Eth.bob, "1"), "--known-payees: "),
  ("payees", permit, "--known-payees: 7 USDC"),
  ("payees", tokenCall("approve", Eth.bob, "0"), "allow"),
  ("payees", tokenCall("approve", Eth.bob, "0", at: Eth.safe), "--known-payees: tokens"),
  ("payees", tokenCall("approve", Eth.alice, Eth.all), "--known-payees: that implies --strict"),
  ("payees", tokenCall("named", Eth.alice, "1"), "--known-payees: pinctl cannot tell"),
  ("payees", ethereumPayment("", "0"), "--known-payees: pinctl cannot tell"),
  ("payees", "Hello", "--known-payees: pinctl cannot tell"),
  ("1.001:ETH", ethereumPayment(Eth.bob), "allow"),
  ("1.001:ETH", ethereumPayment(Eth.bob, chain: 1337), "allow"),
  ("1:ETH", ethereumPayment(Eth.bob), "--max-amount: 1.001 ETH can leave, and the limit is 1 ETH"),
  ("1:ETH", ethereumPayment(Eth.weth, ether, Eth.call("deposit()")), "--max-amount: 1.001 ETH"),
  (
    "9:ETH", ethereumPayment(Eth.bob, chain: 137),
    "--max-amount: 1 POL can leave, and there is no limit"
  ),
  (
    "9:ETH", tokenCall("transfer", Eth.bob, "1"),
    "--max-amount: 0.000001 USDC can leave, and there is no"
  ),
  ("9:USDC", tokenCall("transfer", Eth.bob, "1"), "--max-amount: 0.001 ETH can leave as its fee"),
  (
    "9:ETH", tokenCall("transfer", Eth.bob, "1", at: Eth.safe),
    "--max-amount: there is no limit for what"
  ),
  ("9:ETH", tokenCall("named", Eth.bob, "1"), "--max-amount: pinctl cannot tell"),
  (
    "9:ETH", ethereumPayment(Eth.bob).replacing(#""gasLimit":100000,"#, with: ""),
    "--max-amount: the file does not bound"
  ),
  (
    "9:ETH", ethereumPayment(Eth.bob).replacing(#""nonce":1,"#, with: ""),
    "--max-amount: it has no nonce"
  ),
  (
    "9:ETH", Eth.safeForms(Eth.bob, "")[0].replacing(#""chainId":1,"#, with: ""),
    "--max-amount: it has no chain id"
  ),
  ("1:ETH 9:USDC", tokenCall("approve", Eth.bob, "9000001"), "--max-amount: 9.000001 USDC"),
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
  ("day:2:ETH", ethereumPayment(Eth.bob), #"allow ["ETH": "1.001"]"#),
  ("day:2:ETH spent:0.999", ethereumPayment(Eth.bob), #"allow ["ETH": "1.001"]"#),
  (
    "day:2:ETH spent:0.5 spent:0.5", ethereumPayment(Eth.bob),
    "--max-per-day: 1.001 ETH can leave, and 1 of 2 ETH"
  ),
  ("day:2:ETH spent:3", ethereumPayment(Eth.bob), "--max-per-day: 1.001 ETH can leave, and 0 of 2"),
  ("day:2:ETH spent:2 same", ethereumPayment(Eth.bob), "allow"),
  ("1:ETH day:2:ETH same", ethereumPayment(Eth.bob), "--max-amount: "),
  (
    "day:2:ETH lost", ethereumPayment(Eth.bob),
    "--max-per-day: 1.001 ETH can leave, and 0 of 2 ETH is left for today. The record"
  ),
  ("day:2:ETH spent:1.5 bump", ethereumPayment(Eth.bob), #"allow ["ETH": "1.001"]"#),
  ("day:2:ETH spent:1.5 bump", ethereumPayment(Eth.bob, chain: 10), "--max-per-day: 1.001 ETH"),
  (
    "day:1:ETH spent:1 bump", ethereumPayment(Eth.bob),
    "--max-per-day: 1.001 ETH can leave, which is 0.001 more than"
  ),
  (
    "9:ETH call", "{\"from\":\"\(Eth.bob)\"," + swap.dropFirst(),
    "--max-amount: it has warnings that"
  ),
  ("day:9:USDC spent:0 bump", permit, #"allow ["USDC": "7"]"#),
  ("payees", ethereumPayment(Eth.bob, "0"), "allow"),
  ("payees", tokenCall("transfer", Eth.bob, "0"), "--known-payees: 0 USDC"),
  (
    "payees day:1:ETH", tokenCall("approve", Eth.zero, "77", at: Eth.safe),
    #"allow ["ETH": "0.001"]"#
  ),
  (
    "payees 1:ETH",
    ethereumPayment(Eth.safe, "0", Eth.call("setApprovalForAll(address,bool)", Eth.bob, "0")),
    "allow"
  ),
  ("person", tooLittleGas, "script: No node would take it"),
  ("allow:invalid", tooLittleGas, "allow"),
  ("chain allow:delegation", delegation(onChain: 1), "allow"),
  (
    "chain allow:delegation", delegation(onChain: 0),
    "--chain: it has an authorization for every chain"
  ),
  (
    "chain allow:delegation", delegation(onChain: 10),
    "--chain: it has an authorization for chain 10"
  ),
  ("day:2:ETH call", swap, #"allow ["ETH": "1.001"]"#),
  ("1:ETH call", swap, "--max-amount: 1.001 ETH"),
  ("9:ETH call", tokenCall("named", Eth.bob, "1", at: Eth.bob), "allow"),
  ("9:ETH call", Eth.safeForms(Eth.bob, "12345678")[0], "allow"),
  (
    "9:ETH call", ethereumPayment(Eth.alice, ether, "12345678"),
    "--max-amount: it has warnings that"
  ),
  (
    "9:ETH call", ethereumPayment(Eth.bob, ether, "12345678", chain: 10),
    "--max-amount: it has warnings that"
  ),
  (
    "9:ETH call", Eth.safeForms(Eth.bob, "12345678", operation: 1)[0],
    "--max-amount: it has warnings that"
  ),
  (
    "9:ETH call", tokenCall("transfer", Eth.alice, "1", at: Eth.bob),
    "--max-amount: there is no limit for what"
  ),
  (
    "9:ETH call",
    ethereumPayment(Eth.bob, "0", Eth.call("transfer(address,uint256)", Eth.alice, "1") + "00"),
    "--max-amount: it has warnings that"
  ),
  (
    "9:ETH call", ethereumPayment(Eth.bob, "0", Eth.call("transferOwnership(address)", Eth.alice)),
    "--max-amount: it has warnings that"
  ),
  ("payees call", ethereumPayment(Eth.bob, "0", "12345678"), "--known-payees: pinctl cannot tell"),
  ("1:ETH day:9:USDC", tokenCall("transfer", Eth.bob, "2500000"), #"allow ["USDC": "2.5"]"#),
]

extension Preview {
  init(
    paying file: String, payees: [String] = [Eth.alice], calls: [String] = [],
    for audience: Audience = Audience()
  )
    throws
  {
    var facts = OwnerFacts()
    facts.payees = PayeeBook(payees.map { ("alice", $0) })
    facts.allowedCalls = try calls.map { try CallTarget($0) }
    try facts.functions.add(file: Array("named(address,uint256)".utf8))
    try self.init(TransactionFile(Array(file.utf8), knowing: facts), for: audience)
  }
}

/// From such as `strict 1:ETH day:2:ETH`. Words that are no rule are passed over.
private func signer(_ options: String) -> Signer {
  var signer = Signer(name: "a", program: "/a", kind: .electrum(wallet: "/w"), home: "/")
  for parts in options.split(separator: " ").map({ $0.split(separator: ":").map(String.init) }) {
    switch parts[0] {
    case "strict": signer.rules.isStrict = true
    case "lock": signer.rules.isLocked = true
    case "chain": signer.rules.chainIDs.append(parts.dropFirst().first ?? "1")
    case "payees": signer.rules.paysOnlyPayees = true
    case "day": signer.rules.maxPerDay[parts[2]] = parts[1]
    case "allow": signer.rules.allowedWarnings.append(parts[1])
    case "expect": signer.rules.expected.append(parts[1])
    case "no-expect":
      (signer.rules.expected, signer.rules.namesNoKind) = (
        Expectation.allCases.map(\.rawValue), true
      )
    case "program": signer.program = "/b"
    case "wallet": signer.kind = .electrum(wallet: "/b")
    case "home": signer.home = "/b"
    case "account": signer.ownerFiles.account = [1]
    case "call": signer.rules.allowedCalls = ["1:" + Eth.bob]
    case "spent", "bump", "same", "lost", "person", "signer": break
    default: signer.rules.maxAmount[parts[1]] = parts[0]
    }
  }
  return signer
}

private func decision(_ options: String, on file: String) throws -> String {
  let (words, signer) = (options.split(separator: " "), signer(options))
  let reader: Audience.Reader = words.contains("person") ? .person : .script
  let audience =
    words.contains("signer")
    ? signer.audience(by: reader, isOwnSigner: false) : Audience(reader: reader)
  let shown = try Preview(paying: file, calls: signer.rules.allowedCalls, for: audience)
  var record = SpendingRecord(exhausting: words.contains("lost") ? ["a"] : [], at: 0)
  if words.contains("same") { record.add(for: "a", digest: shown.file.digest, amounts: [:], at: 0) }
  let first = Exclusion(of: try Preview(paying: ethereumPayment(Eth.alice)).outflow)
  for word in words where word.hasPrefix("spent:") {
    record.add(
      for: "a", digest: "other", amounts: ["ETH": String(word.dropFirst(6))],
      exclusion: words.contains("bump") ? first : .none, at: 0)
  }
  switch Judge.decide(
    on: shown, under: signer.rules, hasPerson: reader == .person,
    spent: record.entries(of: "a", at: 0))
  {
  case .goOn(let amounts): return "allow" + (amounts.map { " \($0)" } ?? "")
  case .ask(let codes, _): return "ask " + codes.map(\.rawValue).joined(separator: " ")
  case .refuse(let refusal):
    return "\(refusal.rule ?? "script"): \(refusal.reason)"
      + (refusal.remedy.map { " → " + $0 } ?? ".")
  }
}

@Test(arguments: table)
func theJudgeDecidesAsItsTableSays(options: String, file: String, expected: String) throws {
  let got = try decision(options, on: file)
  #expect(expected.contains(": ") ? got.hasPrefix(expected) : got == expected, "\(got)")
}

@Test(
  arguments: ["payees", "99:ETH 99:USDC", "day:99:ETH"],
  [
    quoted, unknownMessage, ethereumPayment(Eth.alice, chain: 0),
    ethereumPayment(Eth.alice, "1", "12345678"), Eth.safeForms(Eth.alice, "", operation: 1)[0],
    Eth.safeForms(Eth.alice, "", gasPrice: 1)[0],
  ])
func noAllowPassesWhatHidesTheAmountUnderARule(rule: String, file: String) throws {
  let all = Caution.Code.allCases.map { "allow:" + $0.rawValue }.joined(separator: " ")
  #expect(try decision(all, on: file) == "allow")
  let got = try decision("person \(rule) \(all)", on: file)
  #expect(got.contains("leave the amount or the recipient unknown"), "\(got)")
  #expect(!got.contains("→"))
}

/// The rules before and after, and whether the PIN is enough under a lock.
@Test(arguments: [
  ("2:ETH", "1:ETH", true), ("2:ETH", "2.0:ETH", true), ("2:ETH", "10:ETH", false),
  ("", "1:ETH", true), ("1:ETH", "", false), ("1:ETH", "1:ETH 1:USDC", false),
  ("1:ETH 1:USDC", "1:ETH", true), ("1:ETH", "1:ETH day:5:ETH", true),
  ("1:ETH day:5:ETH", "1:ETH", false), ("day:5:ETH", "1:ETH", false),
  ("1:ETH", "1:ETH day:1:USDC", false), ("", "strict payees", true), ("strict", "", false),
  ("payees", "", false), ("lock", "", false), ("", "chain", true), ("", "chain:10", false),
  ("chain chain:10", "chain:10", true), ("chain", "chain chain:10", false), ("chain", "", false),
  ("call", "", true), ("", "call", false), ("allow:high-fee", "", true),
  ("", "allow:high-fee", false),
  ("expect:psbt expect:text", "expect:psbt", true), ("expect:psbt", "expect:text", false),
  ("no-expect", "expect:psbt", true), ("no-expect", "expect:text", false),
  ("", "program", false), ("", "wallet", false), ("", "home", false), ("", "account", false),
  ("account", "", false),
])
func underALockOnlyWhatRefusesMoreIsFree(before: String, after: String, isFree: Bool) {
  #expect(signer(after).allowsNoMore(than: signer(before)) == isFree)
}
