import Backend
import Lockout
import Platform
import Simulation
import Sodium
import TestSupport
import Testing
import WalletFormats

@testable import Wallet

private func meddled(limit: Int = 10, wipes: Bool = false) throws -> (Bench, Hooks) {
  let hooks = Hooks()
  let bench = try Bench(
    policy: Policy(delayAfter: 1, delay: 0, maxDelay: 0, limit: limit), wipes: wipes
  ) {
    MeddledBackend(base: $0, hooks: hooks)
  }
  return (bench, hooks)
}

@Test(arguments: [rightPin, wrongPin])
func theAttemptIsSavedBeforeTheBackendIsAsked(guess: String) throws {
  let (bench, hooks) = try meddled()
  var seen: Int?
  hooks.before = {
    // What a power cut would leave. The wallet itself shows no reader an unsettled attempt.
    try bench.box.must("mkdir copy; cp -a data state copy")
    let roots = Location.Roots(home: Folder(bench.box.path + "/copy"))
    seen = try Status(readOnly: Wallet(at: try Location(name: "w", in: roots))).failures
  }
  _ = bench.verify(guess)
  hooks.before = {}
  #expect(seen == 1)
}

@Test func aBackendThatDoesNotAnswerCostsNothingUnlessItCounted() throws {
  let (bench, hooks) = try meddled()
  let silence = { throw BackendError(.unavailable, "silence") }
  hooks.before = silence
  #expect(bench.verify(wrongPin).contains("silence"))
  #expect(try Status(of: bench.wallet).failures == 0)
  (hooks.before, hooks.after) = ({}, silence)
  #expect(bench.verify(wrongPin).contains("silence"))
  #expect(try Status(of: bench.wallet).failures == 1)
}

/// As a crash just after the backend's answer to the last attempt leaves things.
@Test(
  arguments: [(rightPin, false, 1), (wrongPin, false, nil), (wrongPin, true, 1)]
    as [(String, Bool, Int?)])
func aCrashAtTheLimitWipesOnlyTheOriginalAndOnlyAfterAWrongPin(
  guess: String, restores: Bool, kept: Int?
) throws {
  let (bench, hooks) = try meddled(limit: 1, wipes: true)
  try bench.store("name", "value")
  hooks.after = {
    try bench.box.must("cp data/w/lockout lockout")
    throw TestFailure("crash")
  }
  _ = bench.verify(guess)
  try bench.box.must("cp lockout data/w/")
  if restores {
    try bench.box.must(
      "cp -a data/w/secrets backup; rm data/w/secrets; cp -a backup data/w/secrets")
  }
  #expect(try Status(of: bench.wallet).state == .blocked)
  #expect(bench.box.has("data/w/secrets"))
  #expect(bench.verify(rightPin) == "blocked")
  #expect(try bench.reset(to: newPin) == kept)
}

@Test func aWipeCoversStrayCopiesAndSparesALaterRestore() throws {
  let (bench, _) = try meddled(limit: 1, wipes: true)
  try bench.store("name", "value")
  let backup = try bench.copy(of: bench.data)
  try bench.box.must("cd data/w; cp secrets .secrets.tmp; cp secrets secrets.damaged-1")
  #expect(bench.verify(wrongPin) == "wrong-pin")
  #expect(try bench.data.names() == ["keys", "lockout", "pin-history"])
  try backup.restore()
  #expect(bench.verify(rightPin) == "blocked")
  #expect(try bench.reset(to: newPin) == 1)
}

@Test func aRestoredStateFolderGivesNoGuesses() throws {
  let (bench, _) = try meddled(limit: 3)
  let state = try bench.copy(of: bench.state)
  let outcomes = try (0..<4).map { _ in
    try state.restore()
    return bench.verify(wrongPin)
  }
  #expect(outcomes == ["wrong-pin", "wrong-pin", "wrong-pin", "blocked"])
}

@Test func aClockThatWentBackGivesOneFullWait() throws {
  let bench = try Bench()
  for _ in 0..<3 { _ = bench.verify(wrongPin) }
  bench.clock.sinceBoot = Instant.second
  #expect(try Status(of: bench.wallet).state == .waiting(nanoseconds: 30 * Instant.second))
  bench.clock.advance(nanoseconds: 30 * Instant.second)
  #expect(bench.verify(rightPin) == "ok")
}

@Test func aChangeIsRefusedIfThePinChangedSinceItsCheck() throws {
  let bench = try Bench()
  let stale = try bench.check(rightPin)
  try bench.reset(to: newPin)
  #expect(throws: WalletError.self) {
    try PinSetting(of: bench.wallet).change(
      stale, to: try bench.pin(wrongPin), settings: bench.settings)
  }
  #expect(bench.verify(newPin) == "ok")
}

@Test func theThousandAndFirstSecretIsRefused() throws {
  let bench = try Bench()
  let unlocked = try bench.check(rightPin)
  try Secrets(of: bench.wallet, unlocked).change(nil) { secrets in
    for number in 0..<1000 {
      try secrets.set("s\(number)", to: SecretBytes([1]), replacing: false, at: 0)
    }
    return [(.secretStored, "")]
  }
  var secrets = try Secrets(of: bench.wallet, unlocked).read()
  #expect(throws: SecretsFile.Failure.full) {
    try secrets.set("more", to: SecretBytes(), replacing: true, at: 0)
  }
  try secrets.set("s7", to: SecretBytes([2]), replacing: true, at: 0)
  #expect(secrets.names.count == 1000)
  #expect(try Array(secrets.value(named: "s7")) == [2])
}

@Test func earlierValuesEndAtAStatedLimitAndAreNeverDroppedInSilence() throws {
  let bench = try Bench()
  var secrets = try Secrets(of: bench.wallet, try bench.check(rightPin)).read()
  for number in 0...1000 {
    try secrets.set("s\(number)", to: SecretBytes([1]), replacing: false, at: 0)
    if number < 1000 { try secrets.remove("s\(number)", at: 0) }
  }
  #expect(throws: SecretsFile.Failure.fullOfEarlierValues) { try secrets.remove("s1000", at: 0) }
}
