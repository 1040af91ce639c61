import Foundation
import TestSupport
import Testing

private let cancel = "ERR 83886179 Operation cancelled <Pinentry>"

extension Sandbox {
  fileprivate var descriptions: [String] { asked.filter { $0.hasPrefix("SETDESC") } }
}

@Suite struct Dialogue {
  @Test(.waitsInRealTime, arguments: isThorough ? ["gtk-2", "qt", "fltk"] : ["gtk-2"])
  func aRealPinentryTakesThePin(frontEnd: String) throws {
    let box = try Sandbox(wallet: "")
    try box.must("pinctl secret set a --allow-weak --pin-file pin", "hunter2")
    try box.startX()
    box.environment["PINCTL_PINENTRY"] = "pinentry-" + frontEnd
    let child = try box.start("pinctl secret get a 2>/dev/null", log: "got")
    try box.typeIntoWindow(rightPin)
    try eventually("it ends: \(box.read("got"))") { child.hasEnded }
    #expect(box.read("got") == "hunter2")
  }

  @Test(arguments: [
    ("pinctl verify", true), ("pinctl verify < /dev/null", true), ("pinctl history", true),
    ("pinctl verify --gui < phrase", true), ("pinctl verify < pin", false),
    ("pinctl history --pin-file pin", false), ("! pinctl verify --no-input", false),
    ("! DISPLAY= pinctl verify", false), ("! pinctl verify <<< ''", false),
    ("! pinctl reset-via-seed", false), ("! pinctl set-pin --wallet new", false),
  ])
  func itOpensOnlyWhereNothingElseCanAsk(line: String, opens: Bool) throws {
    let box = try Sandbox(wallet: "")
    try box.scriptPinentry(rightPin)
    #expect(try box.sh(line).status == 0)
    #expect(box.asked.contains("GETPIN") == opens)
  }

  @Test func aTerminalComesFirstUnlessAWindowIsAskedFor() throws {
    let box = try Sandbox(wallet: "")
    try box.scriptPinentry(rightPin)
    try box.follow("pinctl verify")
    #expect(box.asked == [])
    #expect(try PseudoTerminal("pinctl verify --gui", in: box).finish() == 0)
  }

  @Test func itSaysWhoAsksForWhatAndOffersNoStore() throws {
    let box = try Sandbox(wallet: "")
    try box.must("pinctl secret set a --allow-weak --pin-file pin", "hunter2")
    try box.scriptPinentry(rightPin)
    try box.must(#"cp /bin/sh $'%0A\nOPTION <b>'; ./%0A* -c 'pinctl secret get a; true'"#)
    #expect(
      box.asked.map { $0.prefix { $0 != " " } } == ["SETTITLE", "SETPROMPT", "SETDESC", "GETPIN"])
    let rows = try #require(box.descriptions.first).components(separatedBy: "%0A")
    #expect(rows[1].hasPrefix("Asked by %250A<U+000A>OPTION <b>, under "))
    #expect(rows[2...] == ["", "Prints 'a'", "", "10 attempts remaining."])
  }

  @Test(arguments: [
    (cancel, "cancelled"), ("ERR 83886142 Timeout <Pinentry>", "timed-out"),
    ("exit", "input-needed"),
    ("4829%zz", "input-needed"),
  ])
  func aCancelATimeOutOrACrashCostsNoAttempt(answer: String, reason: String) throws {
    let box = try Sandbox(wallet: "")
    try box.scriptPinentry(answer)
    let run = try box.sh("pinctl verify --json")
    #expect(run.text("reason") == reason)
    #expect(run.number("failures") == 0)
  }

  @Test(arguments: [(wrongPin, rightPin, 0, 0), ("12", rightPin, 0, 0), (wrongPin, cancel, 1, 1)])
  func itAsksAgainAndTheStatusTellsOfAGuess(
    first: String, second: String, status: Int, failures: Int
  )
    throws
  {
    let box = try Sandbox(wallet: "")
    try box.scriptPinentry(first, second)
    #expect(try box.sh("pinctl verify").status == Int32(status))
    #expect(box.asked.count { $0.hasPrefix("SETERROR") } == 1)
    #expect(try box.failures() == failures)
  }

  @Test func aProgramThatAnswersByItselfCannotUseUpTheAttempts() throws {
    let box = try Sandbox(wallet: "--delay 0")
    try box.scriptPinentry(wrongPin, wrongPin, wrongPin, wrongPin)
    #expect(try box.sh("pinctl verify").status == 1)
    #expect(try box.failures() == 3)
  }

  @Test func aWaitIsToldAndNoPinIsAskedFor() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3600")
    try box.fail(times: 1)
    try box.scriptPinentry()
    #expect(try box.sh("pinctl verify").status == 2)
    #expect(box.asked.last == "MESSAGE")
    #expect(box.descriptions.first?.contains("Try again in") == true)
  }

  @Test func aPasscodeComesThroughTheEscapes() throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin --passcode --seed-file phrase \(cheap)", "100% käse qzvhtw")
    try box.scriptPinentry("100%25 käse qzvhtw")
    #expect(try box.sh("pinctl verify").status == 0)
  }

  @Test func theWindowEndsWithPinctl() throws {
    let box = try Sandbox(wallet: "")
    try box.scriptPinentry()
    let child = try box.start("env MARK=$PWD pinctl verify")
    try eventually("it asks") { box.asked.last == "GETPIN" }
    child.send(SIGTERM)
    #expect(child.wait() == 128 + SIGTERM)
    try eventually("the window closes") {
      try box.sh("grep -lsz ^MARK=$PWD /proc/[0-9]*/environ").out.isEmpty
    }
  }

  @Test(arguments: [("yes", 0), ("", 65), (rightPin, 65)])
  func aWarningTakesASeparateYesBesideTheWholePreview(answer: String, status: Int) throws {
    let box = try Sandbox(wallet: "")
    try box.write(
      "tx", payment.replacing(recipient, with: "0x" + String(repeating: "0", count: 40)))
    try box.scriptPinentry(answer, rightPin)
    #expect(try box.sh("pinctl confirm tx").status == Int32(status))
    #expect(box.has("tx.minisig") == (status == 0))
    let words = try box.must("pinctl inspect tx").out.filter { !$0.isWhitespace }
    #expect(box.descriptions.count == (status == 0 ? 2 : 1))
    for shown in box.descriptions {
      #expect(shown.replacing("%0A", with: "").filter { !$0.isWhitespace }.contains(words))
    }
  }

  @Test(arguments: ["fltk", "gnome3:curses", ""])
  func aWindowThatMayCutItsTextGetsNoPreview(flavor: String) throws {
    let box = try Sandbox(wallet: "")
    try box.scriptPinentry(rightPin)
    box.environment["FLAVOR"] = flavor
    #expect(try box.sh("pinctl confirm phrase --json").text("reason") == "terminal-needed")
    #expect(try box.sh("pinctl verify").status == 0)
  }

  @Test func aFileThatIsNamedLikeAnOptionStaysInTheLine() throws {
    let box = try Sandbox(wallet: "")
    try box.write("--status-fd", String(repeating: "A line of text.\n", count: 40))
    try box.scriptPinentry()
    let run = try box.sh("pinctl confirm --json -- --status-fd")
    #expect(run.text("hint")?.hasSuffix("confirm --json -- --status-fd") == true, "\(run)")
  }

  @Test func aPreviewThatDoesNotFitIsRefusedWithItsLine() throws {
    let box = try Sandbox(wallet: "")
    try box.write("my text", String(repeating: "A line of text.\n", count: 40))
    try box.scriptPinentry(rightPin)
    let run = try box.sh("pinctl confirm 'my text' --gui --json")
    #expect(run.text("reason") == "terminal-needed")
    #expect(
      run.text("hint")?.hasSuffix("cd \(box.path) && pinctl confirm 'my text' --json") == true)
    #expect(!box.asked.contains("GETPIN"))
  }
}
