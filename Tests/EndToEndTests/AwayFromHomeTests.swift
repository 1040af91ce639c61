import Foundation
import TestSupport
import Testing

private let pad = "Type or click"

@Suite struct KeysAndScreens {
  @Test(arguments: ["C.UTF-8", "C"], ["seq 3", "clear", "seq 50"])
  func thePhraseLeavesNothingInGNUScreen(locale: String, before: String) throws {
    let box = try Sandbox()
    box.environment["SCREENDIR"] = box.path + "/screens"
    let command =
      "\(before); LANG=\(locale) pinctl set-pin --words 12 --new-pin-file pin \(cheap); read"
    try box.must("mkdir -m 700 screens")
    try box.start("screen -U -c /dev/null -D -m -S s bash -c '\(command)'")
    defer { _ = try? box.sh("screen -S s -X quit") }
    let all = {
      try box.sh("rm -f copy; screen -S s -p 0 -X hardcopy -h copy; screen -S s -Q info; cat copy")
        .out
    }
    try eventually("the phrase is shown") { try all().contains("on paper") }
    #expect(try all().matches(of: /\d+\. [a-z]+/).count == 12)
    try eventually("the quiz begins") {
      if try all().contains("on paper") {
        try box.must("screen -S s -p 0 -X stuff '\\r'; sleep 0.3")
      }
      return try all().contains("from your copy")
    }
    let left = try all()
    #expect(!left.contains(/\d+\. [a-z]+/), "\(left)")
    #expect(before == "clear" || left.contains("1\n2\n3\n"), "what was there before stays")
  }

  /// Like the Linux console, tmux then ignores the request for an alternate screen.
  @Test func thePhraseLeavesNothingWithoutAnAlternateScreen() throws {
    let box = try Sandbox()
    let screen = try Screen(in: box)
    try box.must("tmux -S tmux set -g alternate-screen off")
    try screen.type("clear; TERM=linux pinctl set-pin --words 24 --new-pin-file pin \(cheap)\r")
    try screen.wait(for: "on paper")
    try screen.type("\u{3}")
    try screen.wait(for: "ready>")
    #expect(!screen.text.contains(/\d+\. [a-z]+/), "\(screen.text)")
  }

  @Test func withKittysProtocolLeftOnControlKeysWork() throws {
    let box = try Sandbox(wallet: "")
    for (keys, status) in [("11\u{1b}[117;5u482915\r", 0), ("48\u{1b}[99;5u", 130)] {
      let terminal = try PseudoTerminal("pinctl verify", in: box)
      try terminal.expect(pad, then: keys)
      #expect(try terminal.finish() == Int32(status))
      #expect(terminal.echoes)
    }
  }

  /// Each is the right passcode to whoever expects the keys of a shell.
  @Test(arguments: [
    ("plum tree\u{17}garden-48", true), ("x\u{1b}[D\u{15}plum garden-48", true),
    ("plum garden-8\u{1b}[D4", false), ("lum garden-48\u{1}p", false),
    ("plum garden-59\u{17}48", false), ("plum garden-489\u{1b}[3~", false),
  ])
  func aKeyThatWasNotActedOnCostsNoAttempt(keys: String, isActedOn: Bool) throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin --passcode --limit 1 \(cheap)", "plum garden-48")
    let terminal = try PseudoTerminal("pinctl verify", in: box)
    try terminal.expect("): ", then: keys + "\r")
    if !isActedOn {
      try terminal.expect("not understood")
      try terminal.expect("): ", then: "plum garden-48\r")
    }
    #expect(try terminal.finish() == 0)
  }

  @Test func anArrowOnThePadCostsNoAttempt() throws {
    let box = try Sandbox(wallet: "--limit 1")
    let terminal = try PseudoTerminal("pinctl verify", in: box)
    try terminal.expect(pad, then: "48295\u{1b}[D1\r")
    try terminal.expect("skipped")
    try eventually("the pad is cleared") {
      try terminal.type("\u{15}")
      return terminal.output.ranges(of: pad).count > 1 && terminal.output.suffix(90).contains(pad)
    }
    try terminal.type(rightPin + "\r")
    #expect(try terminal.finish() == 0)
  }

  @Test func aDigitRedrawsOneLineAndPlainCanBeMadeLasting() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal("pinctl verify", in: box)
    try terminal.expect(pad, then: "4829")
    try terminal.expect("● ● ● ● ○ ○")
    #expect(terminal.output.ranges(of: "[ 1 ]").count == 1)
    #expect(terminal.output.ranges(of: "\u{1b}[2K").count == 12 + 4)
    let plain = try PseudoTerminal("env PINCTL_PLAIN=1 pinctl verify", in: box)
    try plain.expect("): ", then: wrongPin + "\r")
    #expect(try plain.finish() == 1)
    #expect(!plain.output.contains("\u{1b}"))
  }
}

@Suite(.enabled(if: isRoot, "only root can make users")) struct OtherUsers {
  /// A shell of the user `payer`, who may use sudo. Both users have a wallet with the secret `a`.
  private func shell(in box: Sandbox, sudoers: String) throws -> Screen {
    let users = try box.addUsers(
      sudoers: "Defaults use_pty\nroot ALL=(ALL) ALL\npayer ALL=(ALL) \(sudoers)")
    for name in ["owner", "payer"] {
      let pinctl = "\(users) sudo -H -u \(name) bin/pinctl"
      try box.must(
        "\(pinctl) set-pin --limit 1 \(cheap) < pin > printed; { cat pin; echo \(name)s-a; } | \(pinctl) secret set --allow-weak a --pin-file -"
      )
    }
    return try Screen(
      in: box,
      shell:
        "\(users) setpriv --reuid payer --regid payer --clear-groups env HOME=$PWD/payer PS1='ready> ' bash --norc"
    )
  }

  @Test func itAsksUnderSudoInAPipelineAndUnderSu() throws {
    let box = try Sandbox()
    let screen = try shell(in: box, sudoers: "NOPASSWD: ALL")
    // sudo relays the end of the pad, and a program outside it could write before that arrives.
    let lines = [
      "sudo -H -u owner bin/pinctl secret get a | cat > ~/got; cat ~/got",
      "sudo su owner -c 'bin/pinctl secret get a | cat'",
    ]
    for line in lines {
      try screen.type("clear; \(line); stty -a | grep -o ' echo '; echo done$?\r")
      try screen.wait(for: pad)
      try screen.type(rightPin + "\r")
      try screen.wait(for: "done0")
      #expect(screen.text.contains("owners-a"), "\(screen.text)")
      #expect(!screen.text.contains(rightPin), "\(screen.text)")
    }
  }

  @Test func itNeverSharesTheKeysWithSudo() throws {
    let box = try Sandbox()
    let screen = try shell(in: box, sudoers: "ALL")
    try screen.type("pinctl secret get a | sudo tee f; echo done$?\r")
    try screen.wait(for: "pinctl exec NAME --stdin -- sudo")
    try screen.wait(for: "password for")
    try screen.type("secret\r")
    try screen.wait(for: "done0")
    #expect(!screen.text.contains("Enter PIN"))
    try screen.type("pinctl exec a --stdin -- sudo tee f\r")
    try screen.wait(for: pad)
    try screen.type(rightPin + "\r")
    try eventually("sudo asks again") { screen.text.ranges(of: "password for").count == 2 }
    try screen.type("secret\r")
    try eventually("the secret is written") { box.read("f") == "payers-a" }
  }

  @Test func overSSHWithoutATerminalItSaysWhatItWaitsFor() throws {
    let box = try Sandbox()
    let users = try box.addUsers(sudoers: "root ALL=(ALL) ALL")
    try box.must(
      """
      dropbearkey -t ed25519 -f host >/dev/null; ssh-keygen -q -t ed25519 -N '' -f id
      install -D -m 600 -o 61001 id.pub owner/.ssh/authorized_keys
      \(users) sudo -H -u owner bin/pinctl set-pin \(cheap) < pin
      """)
    // It serves one connection, on a loopback port that the kernel chooses.
    try box.write(
      "serve.py",
      """
      import os, socket
      server = socket.create_server(("127.0.0.1", 0))
      print(server.getsockname()[1], flush=True)
      connection = server.accept()[0]
      for number in 0, 1, 2: os.dup2(connection.fileno(), number)
      os.execvp("dropbear", ["dropbear", "-i", "-r", "host"])
      """)
    try box.start("\(users) python3 serve.py", log: "port")
    try eventually("it listens") { box.read("port").hasSuffix("\n") }
    let ssh =
      "ssh -F none -i id -o StrictHostKeyChecking=no -o UserKnownHostsFile=known -o LogLevel=error "
      + "-p $(<port) owner@127.0.0.1 \(box.path)/bin/pinctl verify"
    let terminal = try PseudoTerminal(ssh, in: box)
    try terminal.expect("ssh -t", then: rightPin + "\r")
    #expect(try terminal.finish() == 0)
  }
}
