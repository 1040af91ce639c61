/// Trials that a sound program loses by chance at most so often, and whether chance still explains them.
///
/// `strength` is a bet on faults of three sizes. Against a sound program it is a fair one at best, so by
/// Ville's inequality it reaches N at most once in N runs, wherever the trials are stopped.
struct Odds {
  /// A run has up to five such bets, and must be wrong less than once in a million.
  private static let proof: Double = 5_000_000
  /// Of the trials that chance does not explain, the share that each size of fault wins.
  private static let faults: [Double] = [0.95, 0.7, 0.4]

  private var stakes: [Double] = faults.map { _ in 1 }
  private let start: Double
  private(set) var trials: Int = 0
  private(set) var wins: Int = 0

  init(since start: Double = now) { self.start = start }

  private var strength: Double { stakes.reduce(0, +) / Double(stakes.count) }

  var isProof: Bool { strength >= Odds.proof }

  /// A bet that is behind gets ten seconds. One that is ahead goes on, however slow the program.
  var isOpen: Bool {
    !isProof && strength > 0.02 && trials < 200 && (strength > 1 || trials < 4 || now - start < 10)
  }

  mutating func add(gotIn: Bool, chance: Double) {
    (trials, wins) = (trials + 1, wins + (gotIn ? 1 : 0))
    for (index, fault) in Odds.faults.enumerated() {
      stakes[index] *= gotIn ? 1 + fault * (1 - chance) / chance : 1 - fault
    }
  }
}
