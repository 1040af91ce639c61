import Testing

@testable import Audit

@Suite struct Betting {
  /// On a program so slow that the first trials have taken an hour.
  private func bet(on wins: [Bool]) -> Odds {
    var (odds, trials) = (Odds(since: now - 3600), 0)
    while odds.isOpen {
      odds.add(gotIn: wins[trials % wins.count], chance: 1.0 / 4)
      trials += 1
    }
    return odds
  }

  @Test(arguments: [[true], [true, true, true, false], [true, true, false]])
  func aBetThatIsAheadIsNotGivenUp(wins: [Bool]) {
    #expect(bet(on: wins).isProof)
  }

  @Test(arguments: [[false], [true, false, false, false]])
  func whatChanceExplainsEndsSoonAndProvesNothing(wins: [Bool]) {
    let odds = bet(on: wins)
    #expect(!odds.isProof)
    #expect(odds.trials == 4)
  }
}
