import Lockout
import Platform
import Testing

private let second = Instant.second

private func at(_ seconds: Int, boot: String = "a") -> Instant {
  Instant(bootID: boot, nanoseconds: seconds * second)
}

@Test func thePresetsHaveTheirSchedules() {
  #expect(Policy.wallet.schedule == [0, 0, 30, 60, 120, 240, 480, 960, 1920])
  #expect(
    Policy.backoff.schedule == [0, 0, 0, 0, 30, 60, 120, 240, 480, 960, 1920]
      + Array(repeating: 3600, count: 8))
}

@Test func extremeSettingsDoNotOverflow() {
  #expect(
    Policy(delayAfter: 1, delay: 86_400, maxDelay: 86_400, limit: 100).schedule
      == Array(repeating: 86_400, count: 99))
  #expect(Policy(delayAfter: 1, delay: 1, maxDelay: 86_400, limit: 100).schedule.last == 86_400)
  #expect(
    Policy(delayAfter: 1, delay: 0, maxDelay: 3600, limit: 100).schedule.allSatisfy { $0 == 0 })
}

@Test func aWaitRunsDownAndRunsAgainFromABoot() {
  let month = 30 * 86_400
  let record = FailureRecord(failures: 3, since: at(month))
  let moments = [at(month), at(month + 29), at(month + 30), at(4, boot: "b"), at(30, boot: "b")]
  #expect(moments.map { record.wait(under: .wallet, at: $0) / second } == [30, 1, 0, 26, 0])
}

@Test func aClockThatWentBackRestartsTheWait() {
  let record = FailureRecord(failures: 3, since: at(1000)).restartedIfInFuture(at: at(10))
  #expect([at(10), at(35)].map { record.wait(under: .wallet, at: $0) / second } == [30, 5])
}

@Test func theHigherCountWinsAndAnOldEntryWaitsAgain() {
  let own = OwnCount(FailureRecord(failures: 3, since: at(0)), backendFailures: 3)
  let rebuilt = { (loaded: OwnCount?, backend: Int) in
    LockoutRules(policy: .wallet, wipesAtLimit: false, backendAdoptsHigherCount: true)
      .decide(
        .look(backend: BackendCount(failures: backend, stage: .open, wait: 0)), stored: loaded,
        at: at(50)
      ).ownCount?.record
  }
  #expect(rebuilt(own, 3) == own.record)
  #expect(rebuilt(own, 1) == FailureRecord(failures: 3, since: at(50)))
  #expect(rebuilt(own, 4) == FailureRecord(failures: 4, since: at(50)))
  #expect(rebuilt(nil, 3) == FailureRecord(failures: 3, since: at(50)))
}

@Test func secondsRoundUp() {
  #expect([0, 1, second, second + 1].map(\.secondsRoundedUp) == [0, 1, 1, 2])
}
