import Rules
import TestSupport
import Testing
import WalletFormats

@testable import Transaction

private struct Spend {
  let amount: Int
  let coins: Set<UInt8>
  var sender: String?
}

private func counted(_ spends: [Spend]) -> Int? {
  let items = spends.map {
    (
      Amount(digits: "\($0.amount)", decimals: 0),
      Exclusion(usedOnce: $0.coins.map { [$0] }, sender: $0.sender)
    )
  }
  return Int(Dearest.sum(of: items).description)
}

/// By trying every set.
private func mostThatCanBePaid(_ spends: [Spend]) -> Int {
  let rivals = spends.indices.map { own in
    spends.indices.filter { other in
      other != own && !spends[own].coins.isDisjoint(with: spends[other].coins)
        && Set([spends[own].sender, spends[other].sender].compactMap { $0 }).count < 2
    }.reduce(0) { $0 | 1 << $1 }
  }
  var (most, totals) = (0, [Int?](repeating: 0, count: 1 << spends.count))
  for set in 1..<totals.count {
    let first = set.trailingZeroBitCount
    totals[set] =
      rivals[first] & set == 0 ? totals[set & (set - 1)].map { $0 + spends[first].amount } : nil
    most = max(most, totals[set] ?? 0)
  }
  return most
}

@Test func twoThatShareNoCoinBothCountThoughAThirdExcludesEach() {
  let spends = [
    Spend(amount: 5, coins: [1]), Spend(amount: 7, coins: [1, 2]), Spend(amount: 4, coins: [2]),
  ]
  #expect(counted(spends) == 9)
}

@Test func aLongRunOfBumpsCountsOnce() {
  #expect(counted((1...200).map { Spend(amount: $0, coins: [0, UInt8($0)]) }) == 200)
}

@Test(arguments: 1...14)
func noSetCountsLessThanCouldBePaid(count: Int) throws {
  var random = SeededGenerator(seed: count)
  for _ in 0..<12 {
    let spends = (0..<count).map { _ in
      Spend(
        amount: .random(in: 1...100, using: &random),
        coins: Set(
          (0..<Int.random(in: 0...3, using: &random)).map { _ in .random(in: 0...7, using: &random)
          }),
        sender: [nil, nil, "a", "b"].randomElement(using: &random)!)
    }
    let (sum, most) = (try #require(counted(spends)), mostThatCanBePaid(spends))
    #expect(count <= 10 ? sum == most : sum >= most, "\(spends)")
  }
}

@Test(arguments: [("bump", ".psbt", "BTC", "0.1"), ("speed-up", ".json", "ETH", "0.5")])
func aPaymentAndItsReplacementCountOnce(name: String, suffix: String, symbol: String, limit: String)
  throws
{
  var (rules, record) = (Signer.Rules(), SpendingRecord())
  rules.maxPerDay = [symbol: limit]
  for which in ["-first", "-second"] {
    let preview = try Preview(
      try caseFile(name + which + suffix), accounts: try AccountFile(try caseFile("spender.txt")))
    guard
      case .goOn(let amounts?) = Judge.decide(
        on: preview, under: rules, hasPerson: false, spent: record.entries(of: "a", at: 0))
    else { throw TestFailure("\(which) is refused") }
    record.add(
      for: "a", digest: preview.file.digest, amounts: amounts,
      exclusion: Exclusion(of: preview.outflow), at: 0)
    #expect(
      SpendingLimits(rules, spent: record.entries(of: "a", at: 0)).leftToday[symbol]
        == Amount(limit)?.less(try #require(amounts[symbol].flatMap(Amount.init))))
  }
}
