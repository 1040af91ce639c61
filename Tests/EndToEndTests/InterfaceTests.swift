import CommandLineKit
import Commands
import Foundation
import TestSupport
import Testing

private let paths = CommandPath(Pinctl.program).all.map(\.fullName)

/// The files in Tests/Fixtures/interface are promises. They may grow, and nothing in them may go.
@Suite struct Interface {
  private func expectPinned(
    _ name: String, _ text: String, in folder: String = "Tests/Fixtures/interface"
  ) throws {
    let box = try Sandbox()
    let pinned = "\(projectRoot)/\(folder)/\(name)"
    if getenv("PINCTL_TEST_RENEW") != nil { try box.write(pinned, text) }
    try box.write("now", text)
    let difference = try box.sh("diff \(pinned) now")
    #expect(
      difference.status == 0,
      "If this is meant, run Scripts/pin-interface.sh.\n\(difference.out)\(difference.err)")
  }

  @Test func helpIsPinned() throws {
    let others =
      ["", " serve", " invite", " invites", " list", " revoke", " backup"].map {
        "pinctl-server" + $0
      } + ["pinctl-sign-ethereum", "pinctl-system", "pinctl-system serve"]
    let text = try Sandbox().must(
      ((paths + others).map { $0 + " --help" } + ["pinctl help --all"]).map {
        "echo '$ \($0)'; \($0)"
      }.joined(separator: "; ")
    ).out
    try expectPinned("help.txt", text)
  }

  @Test func exitStatusesAndJSONFieldsArePinned() throws {
    let box = try Sandbox()
    try expectPinned(
      "results.txt", try box.must("bash \(projectRoot)/Tests/Fixtures/interface/results.sh").out)
    try keepObjects(in: try box.bytes("objects"))
  }

  @Test func theReferenceIsPinned() throws {
    let text = try Sandbox().must("python3 \(projectRoot)/Scripts/reference.py").out
    try expectPinned("reference.md", text, in: "docs")
  }

  @Test func theManualRendersWithoutWarnings() throws {
    let run = try Sandbox().must(
      "pinctl manual | MANWIDTH=100 man --warnings -l -; for name in server system; do pinctl-$name manual | man --warnings -l -; done; pinctl-sign-ethereum --manual | man --warnings -l -"
    )
    #expect(run.err.isEmpty)
    #expect(paths.allSatisfy(run.out.contains))
    #expect(run.out.contains("--pin-file PATH"))
  }

  @Test(arguments: [
    ("bash", "env PS1='ready> ' bash --norc", "source <(pinctl completions bash)"),
    (
      "zsh", "env PS1='ready> ' zsh -f",
      "autoload compinit; compinit -u; source <(pinctl completions zsh)"
    ),
    (
      "fish",
      "fish --no-config -C 'function fish_prompt; echo \"ready> \"; end; set fish_autosuggestion_enabled 0'",
      "pinctl completions fish | source"
    ),
  ])
  func completionsWorkInTheRealShell(name: String, shell: String, loading: String) throws {
    let box = try Sandbox()
    try box.enrol("--wallet savings")
    let screen = try Screen(in: box, shell: shell)
    try screen.type(loading + "; echo load''ed\r")
    try screen.wait(for: "loaded")
    let lines = [
      ("rese", "reset-via-seed"), ("secret rem", "secret remove"),
      ("verify --scr", "verify --scramble"),
      ("set-pin --json --backend ke", "set-pin --json --backend keyring"),
      ("secret get a --pin-file phr", "secret get a --pin-file phrase"),
      ("confirm phr", "confirm phrase"), ("completions fi", "completions fish"),
      ("help sim", "help simulate"), ("help secret rem", "help secret remove"),
      ("verify --wallet sav", "verify --wallet savings"),
    ]
    for (typed, completed) in lines {
      try screen.type("\u{15}pinctl \(typed)\t")
      try screen.wait(for: "pinctl " + completed)
    }
  }

  @Test(arguments: ["pinctl", "pinctl-sign-ethereum", "pinctl-server", "pinctl-system"])
  func relocationsAreReadOnly(program: String) throws {
    #expect(try Sandbox().must("readelf -lW $(command -v \(program))").out.contains("GNU_RELRO"))
  }

  @Test func messagesFitTheWindow() throws {
    let terminal = try PseudoTerminal(
      "env NO_COLOR=1 pinctl verify", in: try Sandbox(), columns: 30)
    #expect(try terminal.finish() == 4)
    #expect(terminal.output.components(separatedBy: "\r\n").filter { $0.count > 30 } == [])
  }

  @Test func colourFollowsTheTerminalAndNoColor() throws {
    let outputs = try ["", "NO_COLOR=1"].map { variable in
      let terminal = try PseudoTerminal("env \(variable) pinctl verify", in: try Sandbox())
      #expect(try terminal.finish() == 4)
      return terminal.output
    }
    #expect(outputs.map { $0.contains("\u{1b}[") } == [true, false])
  }
}
