import Backend
import Foundation
import TestSupport
import Testing

@Suite struct Simulate {
  @Test(arguments: BackendKind.testable)
  func tellsTheTruthAndCleansUp(kind: BackendKind) throws {
    let box = try Sandbox(wallet: "")
    let (options, before) = (try box.startBackend(kind), try box.files())
    let resists = kind != .file
    let all = [
      "sweep true true 10", "parallel true true 3", "set-pin true true 3", "clock true true 3",
      "delete-lockout true true 10", "restore-data true true 10",
      resists ? "restore-both true true 10" : "restore-both false false 20",
      resists ? "offline true true 0" : "offline false false 20",
    ]
    // Only the last three turn on the backend, so by default two backends run the others.
    let runsAll = isThorough || [.file, .system].contains(kind)
    let expected = runsAll ? all : all.suffix(3)
    let chosen = runsAll ? [] : expected.map { "--scenario " + $0.prefix { $0 != " " } }
    try box.must(
      "\(withoutPrivileges) pinctl simulate \(options) \(chosen.joined(separator: " ")) --delay 600 --json --max-limit 10 > report"
    )
    let rows = try box.must(
      #"jq -r '.scenarios[] | select(.name != "kill") | "\(.name) \(.held) \(.expected) \(.guesses_checked)"' report"#
    ).out
    #expect(rows.split(separator: "\n").map(String.init) == expected)
    #expect(try box.files() == before)
    #expect(try box.sh("ls -d pinctl-simulate-*").out.isEmpty)
    #expect(try box.enrolments(in: kind) == (kind == .file ? 1 : 0))
  }

  @Test func theGateFailsTheRunAndTheJUnitFile() throws {
    let box = try Sandbox()
    let run = try box.sh(
      "pinctl simulate --policy backoff --scenario sweep --scenario clock --scenario offline --max-limit 19 --junit out.xml --json"
    )
    #expect(run.status == 1)
    #expect(run.text("result") == "not-held")
    #expect(
      try box.must(
        "xmllint --xpath 'concat(count(//testcase), //failure/../@name, //skipped/../@name)' out.xml"
      ).out == "4max-limitoffline\n")
  }

  @Test(arguments: [("--policy wallet", Int32(0)), ("--policy backoff", 0), ("--limit 21", 1)])
  func withNoGateItFailsPastTwentyTries(options: String, status: Int32) throws {
    let box = try Sandbox()
    #expect(
      try box.sh("pinctl simulate --scenario clock \(options) --html page --markdown summary")
        .status == status)
    #expect(box.read("summary").contains("| max-limit | \(status == 0 ? "held" : "**failed**") |"))
  }

  @Test func showsPeopleAChartTheOddsAndAProgressBar() throws {
    let terminal = try PseudoTerminal("pinctl simulate --scenario sweep", in: try Sandbox())
    for text in [
      "] 1/1 sweep", "SCENARIO", "1h 3m 30s", "## 10", "999,990", "1 in 100,000",
      "40 minutes on one GPU (an estimate)",
      "but not someone",
    ] { try terminal.expect(text) }
    #expect(try terminal.finish() == 0)
  }

  @Test func theOddsAndTheGateFollowThePolicyHoweverShortTheRun() throws {
    let box = try Sandbox()
    try box.write("three.csv", "123456\n111111\n000000\n")
    let run = try box.sh(
      "pinctl simulate --scenario sweep --pins three.csv --limit 100 --max-limit 10")
    #expect(run.status == 1)
    #expect(run.out.contains("1 in 10,000."))
    #expect(try box.sh("pinctl simulate --max-guesses 10").ended(64, "Give --max-limit N"))
  }

  @Test(arguments: [
    ("--scenario clock", ""),
    ("--scenario offline --scenario restore-both", ""),
    ("--scenario offline --scenario restore-both --strict", "restore-both offline"),
    ("--scenario clock --max-limit 10 --min-seconds 3810 --min-offline-seconds 2400", ""),
    (
      "--scenario clock --max-limit 9 --min-seconds 3811 --min-offline-seconds 2401",
      "max-limit min-seconds min-offline-seconds"
    ),
  ])
  func textJSONJUnitAndStatusAgree(options: String, failing: String) throws {
    let box = try Sandbox()
    let text = try box.sh("pinctl simulate \(options) --junit report.xml")
    let json = try box.sh("pinctl simulate \(options) --json > report.json")
    let expected = failing.split(separator: " ")
    #expect([text.status, json.status] == (expected.isEmpty ? [0, 0] : [1, 1]))
    #expect(text.out.matches(of: /(?m)^(\S+) .*FAILED/).map(\.1) == expected)
    #expect(
      try box.must("jq -r '.scenarios[], .gates[] | select(.passed | not) | .name' report.json").out
        .split(separator: "\n") == expected)
    #expect(box.read("report.xml").matches(of: /name="([\w-]+)"><failure/).map(\.1) == expected)
    #expect(
      try box.must("xmllint --xpath 'string(/*/@failures)' report.xml").out == "\(expected.count)\n"
    )
  }

  @Test func whatIsNotStoppedHasNoLimitAndTheLastLine() throws {
    let lines = try Sandbox().must("pinctl simulate --scenario offline --scenario restore-both").out
      .split(separator: "\n")
    #expect(lines.last == "Passed. Not stopped by this backend: restore-both, offline.")
    #expect(lines.count { $0.contains("no limit  not held") } == 2)
  }

  @Test func aWalletLendsItsSettingsAndIsNotChanged() throws {
    let box = try Sandbox()
    try box.must(
      "pinctl set-pin --wallet weak --seed-file phrase --limit 50 --delay 0 --kdf-memory 64 --kdf-passes 3 --passcode",
      "correct horse")
    let before = try box.files()
    let run = try box.sh(
      "pinctl simulate --wallet weak --limit 40 --scenario set-pin --max-limit 10 --json")
    #expect(run.status == 1)
    #expect(run.text("settings_from") == "the wallet 'weak', changed by --limit")
    #expect(
      ["limit", "delay", "kdf_memory", "odds", "offline_gpu_seconds"].map(run.number) == [
        40, 0, 64, 25_000, 600,
      ])
    #expect(try box.files() == before)
    #expect(try box.sh("pinctl simulate --wallet absent").status == 4)
    #expect(
      try box.must("PINCTL_WALLET=weak pinctl simulate --scenario clock").out.hasPrefix(
        "Settings:     the defaults (PINCTL_WALLET is not used here"))
  }

  @Test func aBackendThatStopsOfflineGuessingGetsNoTime() throws {
    let box = try Sandbox(backend: .tpm)
    let command =
      "pinctl simulate --wallet default --scenario offline --strict --min-offline-seconds 999999999"
    #expect(try !box.must(command).out.contains("GPU"))
    #expect(try box.must(command + " --json").json["offline_gpu_seconds"] is NSNull)
    #expect(try box.tpmHandles().count == 1)
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test func aWalletOnAnOldTPMIndexNeverPasses() throws {
    let run = try Sandbox.withVersion1TPM().sh("pinctl simulate --wallet tpm --scenario offline")
    #expect(run.ended(1, "old TPM index"), "\(run)")
    #expect(run.out.contains("one GPU"), "\(run)")
  }

  /// Each step runs as a CI service would run it. The last must see its gate fail.
  @Test func theJobInTheManualRuns() throws {
    let box = try Sandbox()
    let steps = box.read(projectRoot + "/docs/ci.md").matches(of: /(?m)^- run: (pinctl s.*)$/).map {
      String($0.1)
    }
    try #require(steps.count == 3)
    let runs = try steps.map { try box.must($0) }
    #expect(runs[2].err.contains("Failed: the limit is 100, more than 10"))
    #expect(try box.must("xmllint --xpath 'count(//testcase)' pinctl.xml").out == "12\n")
  }

  @Test func readsAListAndNamesABadLinePastTheBlock() throws {
    let box = try Sandbox()
    #expect(
      try box.must("seq 100000 100003 | pinctl simulate --scenario sweep --pins - --json").json[
        "guess_times"] as? [Int] == [0, 0, 0, 30])
    #expect(
      try box.sh("(seq 100000 100099; echo x) | pinctl simulate --pins -").ended(65, "line 101"))
  }

  @Test(arguments: [SIGINT, SIGTERM])
  func cleansUpAfterASignal(signal: Int32) throws {
    let box = try Sandbox()
    let child = try box.start("pinctl simulate --limit 100 \(try box.startBackend(.tpm))")
    try eventually("it enrols") { try box.sh("ls pinctl-simulate-*/data/*/lockout").status == 0 }
    child.send(signal)
    #expect(child.wait() == 128 + signal)
    #expect(try box.sh("ls -d pinctl-simulate-*").out.isEmpty)
    #expect(try box.tpmHandles().isEmpty)
  }
}
