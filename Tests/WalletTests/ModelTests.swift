import Testing
import Wallet

@Test(arguments: 1...6)
func theCodeAgreesWithTheModelAtEveryStep(seed: Int) throws {
  var walk = try Walk(seed: seed)
  var seen: Set<String> = []
  for number in 0..<250 {
    let step = walk.pick(weighted: Step.weights)
    let (got, expected) = walk.take(step)
    try #require(got == expected, "step \(number): \(step)")
    let hasWayBackIn = try walk.hasWayBackIn()
    try #require(hasWayBackIn || !walk.hadWayBackIn, "step \(number): \(step) cost the way back in")
    walk.hadWayBackIn = hasWayBackIn
    try #require(
      try walk.stick.names().count == (walk.model.nightly == nil ? 0 : 1 + walk.model.keptCount))
    if walk.model.data?.generation == walk.model.generation {
      try #require(
        (try PhraseChecks(of: walk.real.wallet).lastTime() != nil) == walk.model.isPhraseChecked,
        "step \(number): \(step)")
    }
    let disturbance = walk.pick(weighted: Disturbance.weights)
    try walk.suffer(disturbance)
    let status = walk.model.status()
    try #require(walk.realStatus == status, "step \(number): \(step), then \(disturbance)")
    seen.insert(got)
  }
  #expect(seen.isSuperset(of: ["ok", "wrong-pin", "waiting", "blocked", "killed", "walletInUse"]))
  if (2...5).contains(seed) { #expect(seen.contains("io-error")) }
  if seed <= 4 { #expect(seen.contains("kept")) }
  if seed != 5 { #expect(walk.restoresOver > 0) }
  if walk.model.wipes { #expect(seen.contains("refused")) }
}
