import CommandLineKit
import PlainText
import TestSupport
import Testing

@testable import Commands

/// What a new user meets.
@Suite struct Guidance {
  private let root = CommandPath(Pinctl.program)

  @Test func theShortHelpFitsAScreenAndTheLongOneHasEveryCommand() {
    let (short, long) = (root.help(width: 80), root.help(showingAll: true, width: 80))
    #expect(short.count { $0 == "\n" } < 24)
    #expect(short.contains("pinctl help --all"))
    #expect(!short.contains("payee"))
    #expect(Pinctl.program.subcommands.filter { !long.contains("\n  \($0.name) ") }.isEmpty)
  }

  @Test func eachHelpBeginsWithAnExampleAndEndsWithWhatIsRare() {
    #expect(root.all.filter { !$0.help().hasPrefix("EXAMPLE:\n  ") }.isEmpty)
    let setPin = root.all.first { $0.fullName == "pinctl set-pin" }?.help() ?? ""
    let order = setPin.matches(of: /\n  --(passcode|json|kdf-memory|bell)\b/).map(\.1)
    #expect(order == ["passcode", "json", "kdf-memory", "bell"])
  }

  @Test func pinctlAloneGivesTheStateAndTheNextStep() throws {
    let box = try Sandbox()
    let steps = [
      ("status", "", "Create it with 'pinctl set-pin'"),
      ("set-pin \(cheap) --seed-output @/words --limit 1", rightPin, "reset-via-seed --check"),
      ("reset-via-seed --check --seed-file @/words", "", "secret set NAME"),
      ("secret set a --allow-weak --pin-file @/pin", "value", "backup --auto FILE"),
      ("verify", wrongPin, "Set a new PIN with 'pinctl reset-via-seed'"),
    ]
    for (line, input, next) in steps {
      try box.pinctl(line, input)
      let run = try box.pinctl("")
      #expect(run.out.contains(next))
      #expect(run.out.split(separator: "\n").flatMap { String($0).wrapped(to: 66) }.count <= 12)
      #expect(run.report.exitStatus == 64, "an empty variable in a script is no right PIN")
    }
  }

  @Test(arguments: [
    ("init", "pinctl set-pin"), ("unlock", "pinctl verify"), ("list", "pinctl secret list"),
    ("get a", "pinctl secret get NAME"), ("secret rm a", "'remove'"), ("secret add a", "'set'"),
  ])
  func aWordOfAnotherToolGetsAPointerAndDoesNothing(line: String, meant: String) throws {
    let run = try Sandbox().pinctl(line)
    #expect(run.report.outcome == .usage)
    #expect(run.err.contains(meant))
  }

  @Test func aPinOnStandardInputIsNotTakenUnasked() throws {
    let box = try Sandbox.withWallet()
    #expect(try box.pinctl("history --no-input", wrongPin).err.contains("--pin-file - "))
    #expect(try box.failures() == 0)
  }

  @Test func aMessageWrapsBetweenWordsAndKeepsACommandWhole() {
    let message =
      "Try again, or run 'pinctl reset-via-seed --check'. See /a/very/long/path/that/stays/whole."
    #expect(
      message.wrappedAsMessage(to: 33) == [
        "Try again, or run", "'pinctl reset-via-seed --check'.", "See",
        "/a/very/long/path/that/stays/whole.",
      ])
  }
}
