import Foundation
import TestSupport
import Testing

private let words = phrase.split(separator: " ").map(String.init)
private let pad = "Type or click"

@Suite struct PinPad {
  @Test func drawsTheSameWhicheverDigitsAreTyped() throws {
    let outputs = try ["4829", "1057"].map { digits in
      let terminal = try PseudoTerminal("pinctl verify --bell", in: try Sandbox(wallet: ""))
      try terminal.expect(pad, then: digits + "\u{4}")
      #expect(try terminal.finish() == 65)
      return terminal.output
    }
    #expect(outputs[0] == outputs[1])
    #expect(outputs[0].contains("● ● ● ● ○ ○"))
    #expect(outputs[0].count { $0 == "\u{7}" } == 4)
  }

  @Test(arguments: [
    "482915\r", "48297\u{7f}15\r", "111\u{15}482915\r", "48\u{1b}[15~\u{1b}[1;5A\u{1b}OP2915\r",
    "\u{1b}Ot\u{1b}Ox\u{1b}Or\u{1b}Oy\u{1b}Oq\u{1b}Ou\u{1b}OM",
    "\u{1b}[200~ 482915\r\u{1b}[201~", "４８２９１５\r", "\r48\r2915\r",
  ])
  func takesThePinHoweverItIsTyped(keys: String) throws {
    let terminal = try PseudoTerminal("pinctl verify", in: try Sandbox(wallet: ""))
    try terminal.expect("10 attempts remaining", then: keys)
    try terminal.expect("Checking…")
    #expect(try terminal.finish() == 0)
    #expect(terminal.echoes)
    #expect(!terminal.output.contains("482"))
  }

  @Test(arguments: ["48x29l5\r\r", "\u{1b}[200~48x29l5\r\u{1b}[201~"])
  func aWrongPasteIsNoGuess(keys: String) throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal("pinctl verify", in: box)
    try terminal.expect(pad, then: keys)
    try terminal.expect(keys.hasSuffix("~") ? "Digits only" : "skipped", then: "\u{4}")
    #expect(try terminal.finish() == 65)
    #expect(try box.failures() == 0)
  }

  @Test(arguments: ["", "--plain"])
  func cancellingCostsNothingAndRestoresTheTerminal(option: String) throws {
    let box = try Sandbox(wallet: "")
    let ends: [(key: String, signal: Int32, status: Int32)] = [
      ("\u{3}", 0, 130), ("\u{4}", 0, 65), ("", SIGTERM, 143), ("", SIGHUP, 129),
    ]
    for end in ends + ends + ends {
      let terminal = try PseudoTerminal("pinctl verify \(option)", in: box)
      try terminal.expect("remaining")
      #expect(!terminal.echoes)
      try terminal.type("48" + end.key)
      terminal.child.send(end.signal)
      #expect(try terminal.finish() == end.status)
      #expect(terminal.echoes)
      #expect(
        option == "--plain" || terminal.output.contains("\u{1b}[?1000l\r\u{1b}[2K\u{1b}[C\u{1b}[J"))
    }
    #expect(try box.failures() == 0)
  }

  @Test(arguments: [
    ("env TERM=dumb pinctl verify", 80), ("env LANG=C pinctl verify", 80),
    ("pinctl verify --plain", 80), ("pinctl verify", 20),
    ("pinctl verify --plain --pin-file -", 80),
  ])
  func fallsBackToOneLineWithoutEscapes(command: String, columns: Int) throws {
    let terminal = try PseudoTerminal(command, in: try Sandbox(wallet: ""), columns: columns)
    try terminal.expect(": ", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)
    #expect(
      terminal.output
        == "Only checks it\r\nEnter PIN for 'default' (10 attempts remaining): \r\nPIN accepted.\r\n"
    )
  }

  @Test func aNewPinIsAskedForUntilItIsStrongAndMatches() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal("pinctl set-pin", in: box)
    let steps = [
      ("Current PIN", rightPin), ("Choose", "123456"), ("too easy", newPin), ("again", wrongPin),
      ("did not match", newPin), ("again", newPin),
    ]
    for (prompt, keys) in steps { try terminal.expect(prompt, then: keys + "\r") }
    #expect(try terminal.finish() == 0)
    #expect(try box.verify(newPin).status == 0)
  }

  @Test func hidesAPasscodesLengthAndWarnsBeforeAWipe() throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin \(cheap) --passcode --limit 1 --on-limit wipe", "correct horse")
    let terminal = try PseudoTerminal("pinctl verify", in: box)
    try terminal.expect(
      "(LAST ATTEMPT. A wrong passcode blocks the wallet and WIPES its secrets): ",
      then: "correct horsé\u{7f}e\r")
    #expect(try terminal.finish() == 0)
    #expect(terminal.output.contains("): \r\n"))
  }

  @Test func waitCountsDown() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3000")
    try box.fail(times: 1)
    let terminal = try PseudoTerminal("pinctl verify --wait", in: box)
    var shown: [Int] = []
    try eventually("three different times in \(terminal.output.debugDescription)") {
      shown = terminal.output.matches(of: /Waiting (\d+)m(?: (\d+)s)?\./).map {
        (Int($0.1) ?? 0) * 60 + (Int($0.2 ?? "") ?? 0)
      }
      return Set(shown).count >= 3
    }
    #expect(shown == shown.sorted(by: >))
    #expect(shown[0] <= 3000)
  }

  /// A wait that began in the future starts when it is first seen, however slow the machine is.
  @Test func waitAsksOnceTheWaitIsOver() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 1")
    #expect(try box.sh("\(later(3600)) pinctl verify", wrongPin).status == 1)
    let terminal = try PseudoTerminal("pinctl verify --wait", in: box)
    try terminal.expect("Waiting 1s")
    try terminal.expect("9 attempts remaining", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)
  }

  @Test func otherCommandsAskOnTheTerminalToo() throws {
    let box = try Sandbox(wallet: "")
    let script =
      "pinctl secret set --allow-weak a; echo tx | pinctl confirm - --output sig 2>/dev/null; pinctl exec a --env A -- sh -c \"echo ask; read x; test \\$x = \\$A\" && pinctl destroy"
    let terminal = try PseudoTerminal("sh -ec '\(script)'", in: box)
    let steps = [
      ("Secret: ", "hunter2"), ("again: ", "hunter2"), (pad, rightPin), ("(Enter skips): ", "no"),
      ("| tx", ""),
      (pad, rightPin), ("Checking", ""), (pad, rightPin),
    ]
    for (prompt, keys) in steps {
      try terminal.expect(prompt, then: keys.isEmpty ? "" : keys + "\r")
    }
    #expect(!terminal.output.contains("hunter2"))
    for (prompt, keys) in [("ask", "hunter2"), (pad, rightPin), ("its name", "default")] {
      try terminal.expect(prompt, then: keys + "\r")
    }
    #expect(try terminal.finish() == 0)
    #expect(box.has("sig"))
    #expect(try box.status().status == 4)
  }

  @Test func scrambledKeysCanBeClickedAndThePadErasesItself() throws {
    let box = try Sandbox(wallet: "")
    let screen = try Screen(in: box)
    try screen.type("seq 30; pinctl verify --scramble\r")
    try screen.wait(for: pad)
    #expect(screen.text.matches(of: /\[ (\d) \]/).map(\.1).joined() != "1234567890")
    for key in "4820⌫915↵" { try screen.click("[ \(key) ]") }
    try screen.wait(for: "30\nPIN accepted.\nready>")
  }

  @Test(arguments: ["", "--plain"])
  func survivesSuspensionAndLeavesNothingForTheShell(option: String) throws {
    let box = try Sandbox(wallet: "")
    let screen = try Screen(in: box)
    try screen.type("pinctl verify \(option)\r")
    try screen.wait(for: "remaining")
    try screen.type("48")
    try screen.wait(for: option.isEmpty ? "● ● ○" : "remaining")
    try screen.type("\u{1a}")
    try screen.wait(for: "Stopped")
    try screen.type("bg; sleep 0.3; stty -a | grep -o ' echo '; echo done$?\r")
    try screen.wait(for: "done0")
    #expect(!screen.text.contains(pad))
    try screen.type("clear; fg\r")
    try eventually("it asks again on\n\(screen.text)") {
      screen.text.contains(/verify.*\n.*Enter PIN[^$]*$/) && !screen.text.hasSuffix("done0")
    }
    try screen.type((option.isEmpty ? "2915" : rightPin) + "\recho leak$?\r")
    try screen.wait(for: "PIN accepted.\nready>")
    #expect(!screen.text.contains("leak"))
  }
}

@Suite struct SeedEntry {
  private static let columns = (0..<6).map {
    "\($0 + 1). \(words[$0])  \($0 + 7). \(words[$0 + 6])\r"
  }.joined()

  @Test(arguments: [
    ("", phrase + "\r"), ("", "\u{1b}[200~\(phrase)\u{1b}[201~"), ("", columns),
    ("", "\u{1b}[200~\(columns)\u{1b}[201~"),
    ("--plain", phrase + "\r"), ("--plain", words.joined(separator: "\r") + "\r\r"),
  ])
  func takesAPasteWithoutEchoingAWord(option: String, keys: String) throws {
    let terminal = try PseudoTerminal(
      "pinctl reset-via-seed --check \(option)", in: try Sandbox(wallet: ""))
    try terminal.expect(option.isEmpty ? "paste the phrase" : "word): ", then: keys)
    #expect(try terminal.finish() == 0)
    #expect(!words.contains(where: terminal.output.contains))
  }

  @Test func completesHidesPointsAndGoesBack() throws {
    let box = try Sandbox(wallet: "")
    let screen = try Screen(in: box)
    let steps = [
      ("pinctl reset-via-seed --check\r", "Word 1:"), ("lega\twinn", "winner"),
      (" thnak ", "Did you mean: thank"),
      ("\u{15}thank yard wave ", "Word 6:"), ("\u{1b}[D\u{1b}[D", "Word 4: yard"),
      ("\u{15}year ", "Word 6:"),
    ]
    for (keys, result) in steps {
      try screen.type(keys)
      try screen.wait(for: result)
      #expect(!screen.text.contains("lega"))
    }
    try screen.type(words[5...].joined(separator: " ") + "\r")
    try screen.wait(for: "The seed phrase is right.")
    #expect(!words.contains(where: screen.text.contains))
  }

  @Test func theOneLinePromptPointsAtAWrongWordToo() throws {
    let terminal = try PseudoTerminal(
      "pinctl reset-via-seed --check --plain", in: try Sandbox(wallet: ""))
    for (prompt, keys) in [
      ("word): ", "legal"), ("Word 2 ", "wniner"),
      ("could be: winner", words[1...].joined(separator: " ") + "\r"),
    ] {
      try terminal.expect(prompt, then: keys + "\r")
    }
    #expect(try terminal.finish() == 0)
  }

  @Test func aGeneratedPhraseIsAskedBackBeforeAnythingIsSaved() throws {
    let box = try Sandbox()
    let screen = try Screen(in: box)
    for (keys, result) in [
      ("pinctl set-pin \(cheap) --new-pin-file pin\r", "[G/e]"), ("\r", "on paper"),
    ] {
      try screen.type(keys)
      try screen.wait(for: result)
    }
    let shown = Dictionary(
      uniqueKeysWithValues: screen.text.matches(of: /(\d+)\. (\w+)/).map {
        (Int($0.1) ?? 0, String($0.2))
      })
    for round in 0..<4 {
      if round < 2 {
        usleep(100_000)
        try screen.type("\r")
      }
      try eventually("question \(round) on\n\(screen.text)") {
        screen.text.ranges(of: "from your copy").count == round + 1
      }
      #expect(try box.status().status == 4)
      let asked = screen.text.matches(of: /Word (\d+) from/).last.flatMap { Int($0.1) } ?? 0
      try screen.type((round == 0 ? "nonsense" : shown[asked] ?? "") + "\r")
      if round == 0 { try screen.wait(for: "That was not word \(asked)") }
    }
    try screen.wait(for: "PIN set.")
    #expect(!screen.text.contains(/1\. \w+/))
    try box.must(
      "pinctl reset-via-seed --check", (1...12).compactMap { shown[$0] }.joined(separator: " "))
  }
}
