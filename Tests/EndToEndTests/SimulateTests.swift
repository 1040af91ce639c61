import Backend
import Foundation
import TestSupport
import Testing

@Suite struct Simulate {
  @Test(arguments: BackendKind.allCases)
  func tellsTheTruthAndCleansUp(kind: BackendKind) throws {
    let box = try Sandbox(wallet: "")
    let (options, before) = (try box.startBackend(kind), try box.files())
    try box.must(
      "\(withoutPrivileges) pinctl simulate \(options) --delay 600 --json --max-guesses 10 > report"
    )
    let rows = try box.must(
      #"jq -r '.scenarios[] | select(.name != "kill") | "\(.name) \(.held) \(.expected) \(.guesses_checked)"' report"#
    ).out
    let last =
      kind == .file
      ? "restore-both false false 20\noffline false false 20\n"
      : "restore-both true true 10\noffline true true 0\n"
    #expect(
      rows
        == "sweep true true 10\nparallel true true 3\nset-pin true true 3\nclock true true 3\ndelete-lockout true true 10\nrestore-data true true 10\n"
        + last)
    #expect(try box.files() == before && box.sh("ls -d pinctl-simulate-*").out.isEmpty)
    #expect(try box.enrolments(in: kind) == (kind == .file ? 1 : 0))
  }

  @Test func theGateFailsTheRunAndTheJUnitFile() throws {
    let box = try Sandbox()
    let run = try box.sh(
      "pinctl simulate --policy backoff --scenario sweep --scenario clock --scenario offline --max-guesses 19 --junit out.xml --json"
    )
    #expect(run.status == 1 && run.text("result") == "not-held")
    #expect(
      try box.must(
        "xmllint --xpath 'concat(count(//testcase), //failure/../@name, //skipped/../@name)' out.xml"
      ).out == "3sweepoffline\n")
  }

  @Test func showsPeopleAChartTheOddsAndAProgressBar() throws {
    let terminal = try PseudoTerminal("pinctl simulate --scenario sweep", in: try Sandbox())
    for text in [
      "] 1/1 sweep", "SCENARIO", "1h 3m 30s", "## 10", "999,990", "1 in 100,000", "offline takes",
      "but not someone",
    ] { try terminal.expect(text) }
    #expect(try terminal.finish() == 0)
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
    #expect(
      try child.wait() == 128 + signal && box.sh("ls -d pinctl-simulate-*").out.isEmpty
        && box.tpmHandles().isEmpty)
  }
}
