import Platform
import Sodium
import TestSupport
import Testing
import WalletFormats

@testable import Wallet

/// A locked signer that may pay three times a day, and whoever has its PIN but not its phrase. The model is
/// three promises: the secret leaves by no other way, three payments are all that a true day holds, and the
/// ledger has each.
private struct SigningWalk {
  enum Step: CaseIterable {
    case pay, payAgain, speedUp, listPayments, getSecret, loosen, changePin, reset, rotate, restore
    case deleteRecord, deleteCopy, forgeCopy, payWithTheDateBack, wait
  }

  static let day = 24 * 3600
  static let payee = Payee(name: "rent", address: "0x" + String(repeating: "1", count: 40))

  let real: Bench
  let signer: Signer
  var random: SeededGenerator
  /// The true times of the different payments that were signed.
  var paid: [Int] = []
  /// Until when a lost record, or a date that was turned, may stand in the owner's way.
  var excusedUntil = 0
  var isRecordLost = false
  var signedCount = 0
  var now = 1_800_000_000

  init(seed: Int) throws {
    (real, random) = (try Bench(), SeededGenerator(seed: seed))
    var signer = Signer(name: "a", program: "/bin/true", kind: .electrum(wallet: "/w"), home: "/")
    (signer.rules.expected, signer.rules.maxPerDay) = (["ethereum"], ["ETH": "3"])
    (signer.rules.isLocked, signer.rules.paysOnlyPayees) = (true, true)
    self.signer = signer
    setDate(now)
    try real.store("a", "earlier")
    try real.store("a", "secret")
    let unlocked = try real.check(rightPin)
    try Rulebooks(of: real.wallet).add(SigningWalk.payee, unlocked, nil)
    try Rulebooks(of: real.wallet).set(signer, replacing: nil, detail: "", unlocked, try recovery())
  }

  func recovery() throws -> Recovery {
    try Recovery(of: real.wallet, with: try real.phrases(phrase))
  }
  func setDate(_ seconds: Int) {
    real.clock.since1970 = seconds * Instant.second
  }
  var paidToday: Int { paid.count { $0 > now - SigningWalk.day } }

  /// As `sign` does it, and once more if it is asked to.
  mutating func sign(nonce: Int, gasLimit: Int = 21000) -> String {
    let file =
      #"{"chainId":1,"nonce":\#(nonce),"to":"\#(SigningWalk.payee.address)","value":1000000000000000000,"gasLimit":\#(gasLimit),"gasPrice":0}"#
    let once = { [real] in
      real.outcome {
        let shown = Rulebooks(of: real.wallet).copy()?.rulebook ?? Rulebook()
        let released = try Gate(of: real.wallet).pass(
          .payment(signer: "a", try Consent(text: file, under: shown)), try real.check(rightPin))
        return String(decoding: released.values[0], as: UTF8.self)
      }
    }
    let first = once()
    let outcome = first == "stale" ? once() : first
    if outcome == "secret" { signedCount += 1 }
    return outcome
  }

  mutating func pay() {
    let outcome = sign(nonce: paid.count)
    if isRecordLost { (excusedUntil, isRecordLost) = (now + SigningWalk.day, false) }
    if outcome == "secret" {
      paid.append(now)
    } else {
      #expect(outcome == "--max-per-day")
      #expect(paidToday == 3 || now < excusedUntil, "the owner was refused for nothing")
    }
    #expect(paidToday <= 3)
  }

  mutating func take(_ step: Step) throws {
    let (wallet, pin) = (real.wallet, try real.pin(rightPin))
    switch step {
    case .pay: pay()
    case .payAgain where paidToday > 0 && now >= excusedUntil && !isRecordLost:
      let outcome = sign(nonce: paid.count - 1)
      #expect(outcome == "secret")
    // Each is recorded at the time of the first, so that they leave the day together.
    case .speedUp where paid.last == now && now >= excusedUntil && !isRecordLost:
      let outcome = sign(nonce: paid.count - 1, gasLimit: 21001 + signedCount)
      #expect(outcome == "secret")
    case .speedUp, .listPayments:
      let ledger = try Payments(of: wallet).read(try real.check(rightPin))
      #expect(ledger.rows.count == signedCount)
      #expect(ledger.isWhole)
    case .payAgain, .getSecret:
      let request = Gate.Request.secrets(["a"], to: "")
      #expect(
        real.outcome { "\(try Gate(of: wallet).pass(request, try real.check(rightPin)))" }
          == "--lock")
    case .loosen: try tryToLoosen()
    case .changePin:
      try PinSetting(of: wallet).change(try real.check(rightPin), to: pin, settings: real.settings)
    case .reset: try real.reset(to: rightPin)
    case .rotate:
      try Rotation(of: wallet).run(
        try real.check(rightPin), to: pin, phrase: try real.phrases(phrase)[0],
        isPhraseChecked: true,
        settings: real.settings, lockedSecrets: .keep(try recovery()))
    case .restore:
      let backup = try Backups(of: wallet).make().open(with: try real.phrases(phrase))
      try real.box.must("rm -r data state")
      try Restoration(of: wallet).run(backup, pin: pin, settings: real.settings)
      (excusedUntil, isRecordLost) = (now + SigningWalk.day, false)
    case .deleteRecord:
      try real.box.must("rm -f state/*/spending")
      isRecordLost = true
    case .deleteCopy: try real.box.must("rm -f state/*/rulebook")
    case .forgeCopy: try forgeCopy()
    case .payWithTheDateBack where !isRecordLost && paid.last == now:
      setDate(now - 30 * SigningWalk.day)
      pay()
      setDate(now)
    case .payWithTheDateBack, .wait:
      now += Int.random(in: 1...SigningWalk.day, using: &random)
      setDate(now)
    }
  }

  private func tryToLoosen() throws {
    let (wallet, unlocked) = (real.wallet, try real.check(rightPin))
    var loose = signer
    loose.rules.maxPerDay = [:]
    let changes: [() throws -> Void] = [
      { try Rulebooks(of: wallet).set(loose, replacing: signer, detail: "", unlocked, nil) },
      { _ = try Gate(of: wallet).pass(.trial(loose, replacing: signer, nil), unlocked) },
      { try Rulebooks(of: wallet).removeSigner("a", unlocked, nil) },
      { try Secrets(of: wallet, unlocked).remove("a") },
      { try Secrets(of: wallet, unlocked).store("a", value: SecretBytes([1]), replacing: true) },
      {
        try Secrets(of: wallet, unlocked).store(
          "a", value: SecretBytes("secret".utf8), replacing: true)
      },
      { try Secrets(of: wallet, unlocked).undo("a") },
      { try Secrets(of: wallet, unlocked).remove("a", purging: true) },
      { try Rulebooks(of: wallet).add(Payee(name: "thief", address: "0x22"), unlocked, nil) },
      {
        try Rotation(of: wallet).run(
          unlocked, to: try real.pin(rightPin), phrase: try real.phrases(otherPhrase)[0],
          isPhraseChecked: true, settings: real.settings)
      },
    ]
    for change in changes { #expect(real.outcome { "\(try change())" } == "needs-phrase") }
  }

  /// With the device key, which anyone who reads the state folder has.
  private func forgeCopy() throws {
    var (loose, rulebook) = (signer, Rulebook())
    loose.rules = Signer.Rules()
    try rulebook.set(loose)
    let copy = RulebookCopy(
      of: rulebook, secretsChecksum: try real.wallet.files.secretsChecksum() ?? [],
      walletKey: .random())
    let stored = copy.stored(deviceKey: try real.wallet.snapshot().enrolment.deviceKey)
    try real.box.write(real.state.path(of: RulebookCopy.name), .init(stored))
    #expect(Rulebooks(of: real.wallet).copy()?.rulebook == rulebook)
  }
}

@Test(arguments: 1...3)
func nothingButThePhraseGetsPastALockOrADailyLimit(seed: Int) throws {
  var walk = try SigningWalk(seed: seed)
  let steps =
    SigningWalk.Step.allCases + repeatElement(.pay, count: 14)
    + repeatElement(.payWithTheDateBack, count: 7)
  var fullDays = 0
  for _ in 0..<120 {
    try walk.take(steps.randomElement(using: &walk.random)!)
    if walk.paidToday == 3 { fullDays += 1 }
  }
  #expect(walk.paid.count > 6)
  #expect(fullDays > 0)
}

@Test func spendingDatedAheadCountsFromNowAndAgainAtItsOwnDate() {
  let day = SigningWalk.day
  var record = SpendingRecord()
  record.add(for: "a", digest: "x", amounts: [:], at: 1000 * day)
  #expect(record.isAhead(of: 10 * day))
  record.advance(to: 10 * day)
  let counts = [11 * day - 1, 11 * day, 1000 * day, 1001 * day].map {
    record.entries(of: "a", at: $0).count
  }
  #expect(counts == [1, 0, 1, 0])
  record.advance(to: 18 * day)
  #expect(record.entries(of: "a", at: 1000 * day) == [])
}

@Test(arguments: [true, false])
func whatHappensWhileTheDateIsBackCountsOnceItIsRight(losesRecord: Bool) throws {
  var walk = try SigningWalk(seed: 0)
  if losesRecord { try walk.take(.deleteRecord) }
  walk.setDate(walk.now - 2 * SigningWalk.day)
  for _ in 0..<3 { walk.pay() }
  walk.setDate(walk.now)
  let outcome = walk.sign(nonce: 99)
  #expect(outcome == "--max-per-day")
}

@Test(arguments: [21000, 30000])
func aNonceOfAnotherKeyReplacesNothing(gasLimit: Int) throws {
  var walk = try SigningWalk(seed: 0)
  for _ in 0..<3 { walk.pay() }
  try Secrets(of: walk.real.wallet, try walk.real.check(rightPin)).store(
    "a", value: SecretBytes("another key".utf8), replacing: true, try walk.recovery())
  let outcome = walk.sign(nonce: 2, gasLimit: gasLimit)
  #expect(outcome == "--max-per-day")
}
