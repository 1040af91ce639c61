import TestSupport
import Testing

@Suite struct DigitsOnAFileAtATerminal {
  /// Up to the question.
  private func storeFirstSecret(in box: Sandbox) throws -> PseudoTerminal {
    let terminal = try PseudoTerminal(
      "bash -c 'echo hunter2 | pinctl secret set a --plain'", in: box)
    try terminal.expect("remaining): ", then: rightPin + "\r")
    try terminal.expect("Which? ")
    return terminal
  }

  @Test func enterGivesAGeneratedPasscode() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try storeFirstSecret(in: box)
    try terminal.type("y\r")
    try terminal.expect("the whole word yes")
    try terminal.expect("Which? [p] ", then: "\r")
    let pattern = /erases a row\)\s+((?:[a-z]+[ -]){4}[a-z]+)/
    try terminal.expect("erases a row)")
    try eventually("the passcode shows") {
      terminal.output.contains(pattern)
    }
    let passcode = try #require(terminal.output.firstMatch(of: pattern)?.1)
    try terminal.type("\r")
    try terminal.expect("Type it back", then: passcode + "\r")
    #expect(try terminal.finish(answering: ["(Enter skips): ": "\r"]) == 0)
    #expect(try box.must("pinctl secret get a --pin-file -", String(passcode)).out == "hunter2")
  }

  @Test(.enabled(if: isRoot)) func enterGivesTheServiceIfItIsThere() throws {
    let box = try Sandbox(wallet: "")
    try box.startSystem()
    let terminal = try storeFirstSecret(in: box)
    try terminal.type("\r")
    try terminal.expect("Choose a new PIN", then: rightPin + "\r")
    try terminal.expect("Enter it again", then: rightPin + "\r")
    try terminal.expect("gives that PIN away")
    try terminal.expect("Choose a new PIN", then: newPin + "\r")
    try terminal.expect("Enter it again", then: newPin + "\r")
    #expect(try terminal.finish(answering: ["(Enter skips): ": "\r"]) == 0)
    #expect(try box.status().text("backend") == "system")
    #expect(try box.must("pinctl secret get a --pin-file -", newPin).out == "hunter2")
  }

  @Test func aWalletThatHasSecretsIsToldOnce() throws {
    let box = try Sandbox(wallet: "")
    try box.must("pinctl secret set a --allow-weak --pin-file pin", "hunter2")
    #expect(try !box.must("pinctl verify", rightPin).err.contains("A copy of your home"))
    let told = try (0..<2).map { _ in
      try box.follow("pinctl verify").contains("A copy of your home")
    }
    #expect(told == [true, false])
  }
}
