import Foundation
import TestSupport
import Testing

private let lock = projectRoot + "/Tests/Audited/lock.sh"

extension Sandbox {
  fileprivate func audit(_ fault: String, _ options: String = "", pause: Int = 2) throws -> Run {
    try sh(
      "pinctl audit --setup '\(lock) \(fault) init' --try '\(lock) \(fault) unlock' --also '\(lock) \(fault) change' --max-limit 5 --pause \(pause) --json \(options)"
    )
  }

  fileprivate var isClean: Bool {
    get throws {
      try sh("ls -d pinctl-audit-*; grep -ls HOME=$PWD/pinctl-audit /proc/[0-9]*/environ").out
        .isEmpty
    }
  }
}

extension Run {
  fileprivate var scenarios: [[String: Any]] { json["scenarios"] as? [[String: Any]] ?? [] }

  /// The names of those with that verdict.
  fileprivate func named(_ verdict: String) -> String {
    scenarios.filter { $0["verdict"] as? String == verdict }.compactMap { $0["name"] as? String }
      .joined(separator: " ")
  }
}

@Suite struct Auditing {
  /// Each fault of lock.sh, and the scenario that finds it. Two rows of them run side by side, since more would blur their times.
  @Test(
    .waitsInRealTime,
    arguments: [
      [("kill-time", "kill"), ("kill-output", "kill"), ("parallel", "parallel")],
      [
        ("no-limit", "sweep"), ("late-limit", "sweep"), ("short-wait", "sweep"),
        ("sliding-wait", "sweep"),
        ("delete", "delete"), ("clock", "clock"), ("other-door", "other-door"),
      ],
    ])
  func eachPlantedFaultIsFoundAndItsStepsShowIt(faults: [(String, String)]) throws {
    for (fault, scenario) in faults { try expect(fault, toBeFoundBy: scenario) }
  }

  private func expect(_ fault: String, toBeFoundBy scenario: String) throws {
    let box = try Sandbox()
    // Killing by time needs an answer that a busy machine does not blur.
    let options = "--scenario \(scenario)" + (fault == "kill-time" ? " --env SAVE=0.5" : "")
    let runs = try (0..<(isThorough ? 20 : 1)).map { _ in try box.audit(fault, options) }
    #expect(
      runs.count { $0.status != 1 || $0.named("failed") != scenario } <= runs.count / 20,
      "\(fault): \(runs[0])")
    #expect(try box.isClean, "\(fault)")
    // That is won by chance.
    guard fault != "parallel" else { return }
    let steps = try #require(runs[0].scenarios.last?["steps"] as? [String])
    box.environment["SAVE"] = "0.5"
    #expect(
      try box.sh(steps.joined(separator: "\n")).out.hasSuffix("The right PIN got in.\n"), "\(fault)"
    )
  }

  @Test(.waitsInRealTime) func aSlowProgramThatCountsLateFailsToo() throws {
    let run = try Sandbox().audit("kill-output", "--scenario kill --env ANSWER=0.5 --env SAVE=1")
    #expect(run.named("failed") == "kill", "\(run)")
  }

  @Test(.waitsInRealTime) func winsThatAWaitMayExplainAreNotCalledHeld() throws {
    let run = try Sandbox().audit(
      "kill-wait", "--scenario kill --env WAIT=2 --env ANSWER=0.3 --env SAVE=0.5", pause: 3)
    #expect(run.named("not-tested") == "kill", "\(run)")
    #expect(run.out.contains("the end of a wait"))
  }

  @Test(.waitsInRealTime, .serialized, arguments: [("sound", ""), ("terminal", "--pty")])
  func aSoundProgramNeverFails(fault: String, options: String) throws {
    let box = try Sandbox()
    for _ in 0..<(isThorough ? 20 : 1) {
      let run = try box.audit(
        fault, options + (isThorough || fault == "sound" ? "" : " --scenario sweep"))
      #expect(
        run.named("held")
          == (run.scenarios.count > 1 ? "sweep parallel kill delete clock other-door" : "sweep"),
        "\(run)")
      #expect(run.number("limit") == 3)
      #expect(run.status == 0)
    }
  }

  @Test(.waitsInRealTime, arguments: isRoot ? ["file", "system"] : ["file"])
  func pinctlHoldsItsOwnAudit(backend: String) throws {
    let box = try Sandbox()
    if backend == "system" { try box.startSystem() }
    let steps = box.read(projectRoot + "/docs/ci.md").matches(
      of: /(?m)^- run: (pinctl audit .*)$/)
    let line = try #require(steps.first).1.replacing("myapp unlock", with: "pinctl verify")
      .replacing(
        "myapp init", with: "pinctl set-pin \(cheap) --limit 3 --seed-file \(box.path)/phrase")
    let teardown = "pinctl destroy --yes --force --seed-file \(box.path)/phrase"
    // On a busy machine, 64 guesses take seconds, and `parallel` is judged only within the pause.
    let some = isThorough ? "" : "--pause 1 --scenario sweep --scenario restore --scenario clock"
    let run = try box.sh(
      "GITHUB_STEP_SUMMARY=summary; \(line) --also 'pinctl set-pin --keep-pin' --teardown '\(teardown)' --json \(some)"
    )
    #expect(run.status == 0, "\(run)")
    #expect(run.named("expected") == (backend == "file" ? "restore" : ""))
    #expect(run.named("not-tested") == "clock")
    // Deleting its files hides an enrolment from `destroy`.
    #expect(try isThorough || box.systemEnrolments() == 0)
    #expect(box.read("summary").contains("| sweep | held |"))
  }

  @Test(arguments: [
    ("--setup false --try true", "--setup exited with 1"),
    ("--setup true --try 'echo tried >> $LOG; false'", "is not accepted"),
    ("--setup true --try yes", "more than 4 MiB"),
    (
      "--setup '\(lock) outside init' --try 'echo tried >> $LOG; \(lock) outside unlock' --env OUTSIDE=$PWD",
      "Its PIN is now"
    ),
  ])
  func itGuessesOnlyAtWhatItMade(options: String, words: String) throws {
    let box = try Sandbox()
    #expect(try box.sh("pinctl audit --env LOG=$PWD/log \(options)").ended(65, words))
    #expect(box.read("log").ranges(of: "tried").count <= (options.contains("outside") ? 2 : 1))
    #expect(try box.isClean)
  }

  @Test(.waitsInRealTime) func anAccountOutsideIsTestedOnlyIfAskedAndNoLinkLeadsToIt() throws {
    let box = try Sandbox()
    let links =
      #"ln -s "$OUTSIDE/store" file; ln -s "$OUTSIDE" folder; ln "$OUTSIDE/pin" hard; env > "$OUTSIDE/seen"; "#
    let run = try box.sh(
      """
      SECRET=1 pinctl audit --setup '\(links)\(lock) outside init' --try '\(lock) outside unlock' --env OUTSIDE=$PWD --outside-state \
        --max-limit 3 --pause 1 --scenario delete --scenario restore --json
      """)
    #expect(run.named("held") == "sweep delete restore", "\(run)")
    #expect(box.read("pin") == rightPin + "\n")
    #expect(!box.read("seen").contains(/SECRET|DBUS/))
  }

  @Test(arguments: [SIGINT, SIGTERM])
  func nothingOutlivesASignal(signal: Int32) throws {
    let box = try Sandbox()
    let child = try box.start(
      "pinctl audit --env OUT=$PWD --setup 'mkdir a; touch a/b; chmod 0 a; setsid sleep 600 &' --try 'touch $OUT/runs; sleep 600' --teardown 'touch $OUT/torn'"
    )
    try eventually("it tries") { box.has("runs") }
    child.send(signal)
    #expect(child.wait() == 128 + signal)
    #expect(box.has("torn"))
    #expect(try box.isClean)
  }

  @Test func aLimitThatIsGivenIsJudgedWhicheverScenarioIsNamed() throws {
    #expect(try Sandbox().audit("no-limit", "--scenario clock").named("failed") == "sweep")
  }

  @Test func aProgramsMarkupStaysTextInEachReport() throws {
    let box = try Sandbox()
    #expect(
      try box.audit(
        "no-limit", "--scenario sweep --html page.html --junit junit.xml --markdown summary"
      ).status == 1)
    let markup = #"<script>document.write("ran")</script> & **falsch**"#
    #expect(
      try box.must("xmllint --xpath 'count(/*[@time]/testcase[@time]/failure)' junit.xml").out
        == "1\n")
    #expect(box.read("summary").contains("\n    " + markup))
    if isThorough {
      try box.must(
        "chromium --headless --no-sandbox --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom page.html > shown; mv shown page.html"
      )
    }
    let found = try box.must(
      "xmllint --html --xpath 'concat(count(//script | //*[@src or @href]), count(//circle), (//pre)[2])' page.html 2>/dev/null"
    )
    #expect(found.out == "06\(markup)\n")
  }

  @Test(.enabled(if: isThorough), .waitsInRealTime) func programsOfOthersEndAsTheManualSays() throws
  {
    let box = try Sandbox()
    let pam = "python3 -IS \(projectRoot)/Tests/Audited/faillock.py"
    #expect(
      try box.sh("pinctl audit --setup '\(pam) init' --try '\(pam) unlock' --json").named(
        "failed") == "parallel delete clock")
    let lines = try #require(
      box.read(projectRoot + "/docs/ci.md").firstMatch(
        of: /(?s)pinctl audit --env SOFTHSM2.*?\n(?=```)/))
    #expect(try box.sh(String(lines.0)).ended(1, "Failed: sweep."))
  }
}
