import Foundation
import TestSupport
import Testing

private let pad = "Type or click"

extension Sandbox {
  /// With the secrets `a` and `b`, each holding its own name in capitals.
  fileprivate static func withTwoSecrets() throws -> Sandbox {
    let box = try Sandbox(wallet: "")
    try box.must(
      "printf A | pinctl secret set --allow-weak a --pin-file pin; printf B | pinctl secret set --allow-weak b --pin-file pin"
    )
    return box
  }
}

@Suite struct RealShells {
  @Test func twoPromptsInAPipelineTakeTurns() throws {
    let box = try Sandbox.withTwoSecrets()
    try box.enrol("--wallet other")
    try box.must("printf C | pinctl secret set --allow-weak c --wallet other --pin-file pin")
    let screen = try Screen(in: box)
    try screen.type(
      "pinctl exec a -- cat {} | pinctl exec c --wallet other -- cat - {}; echo =$?\r")
    var answered = ""
    for _ in 0..<2 {
      try eventually("one new prompt on\n\(screen.text)") {
        let shown = screen.text.matches(of: /Gives '(\w)' to cat/).map { String($0.1) }
        guard shown.count == 1, shown[0] != answered, screen.text.contains(pad) else {
          return false
        }
        answered = shown[0]
        return true
      }
      try screen.type(rightPin + "\r")
    }
    try screen.wait(for: "=0")
    try screen.type("stty -a | grep -o ' echo '; echo done$?\r")
    try screen.wait(for: "done0")
    #expect(try box.failures() == 0)
    #expect(try box.must("pinctl status --wallet other --json").number("failures") == 0)
  }

  @Test(arguments: ["env PS1='ready> ' bash --norc", "env PS1='ready> ' zsh -f"])
  func aProcessSubstitutionIsRefusedAndACommandSubstitutionWorks(shell: String) throws {
    let box = try Sandbox.withTwoSecrets()
    let screen = try Screen(in: box, shell: shell)
    try screen.type("cat <(pinctl secret get a); stty -a | grep -o ' echo '; echo done$?\r")
    try screen.wait(for: "done0")
    #expect(screen.text.contains("pinctl exec NAME"))
    #expect(!screen.text.contains("Enter PIN"))
    try screen.type("echo got$(pinctl secret get a)\r")
    try screen.wait(for: pad)
    try screen.type(rightPin + "\r")
    try screen.wait(for: "gotA")
  }

  @Test func theKeypadTypesAPasscodeAndAnUnknownKeyIsNotDropped() throws {
    let box = try Sandbox()
    let terminal = try PseudoTerminal(
      "pinctl set-pin --passcode --seed-file phrase \(cheap)", in: box)
    try terminal.expect("bytes): ", then: "plum-garden\u{1b}Om\u{1b}Ot\u{1b}Ox\u{1b}OM")
    try terminal.expect("again: ", then: "plum-garden-4\u{1b}x8\r")
    try terminal.expect("not understood")
    try terminal.expect("again: ", then: "plum-garden-48\r")
    #expect(try terminal.finish() == 0)
    #expect(try box.verify("plum-garden-48").status == 0)
  }

  @Test func aPhraseThatDoesNotFitIsPaged() throws {
    let terminal = try PseudoTerminal(
      "pinctl set-pin --words 24 --new-pin-file pin \(cheap)", in: try Sandbox(), columns: 20,
      rows: 12)
    try terminal.expect("Any key shows more")
    #expect(terminal.output.contains("10. "))
    #expect(!terminal.output.contains("11. "))
    try terminal.type(" ")
    try terminal.expect("Any key shows more", then: " ")
    try terminal.expect("24. ")
    try terminal.expect("Any key erases it")
  }

  @Test func aGeneratedPinIsInForceOnlyOnceItWasSeen() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal("pinctl set-pin --generate-pin --pin-file pin", in: box)
    try terminal.expect("Any key erases it")
    let shown = try #require(terminal.output.firstMatch(of: /\d{6}/)).0
    #expect(try box.verify(rightPin).status == 0)
    try terminal.type("\r")
    try terminal.expect("Type or click", then: rightPin + "\r")
    try terminal.expect("Any key erases it", then: "\r")
    try terminal.expect("Type or click", then: shown + "\r")
    #expect(try terminal.finish() == 0)
    #expect(try box.verify(String(shown)).status == 0)
  }

  @Test(arguments: [("", "246810"), ("", "198700"), ("--passcode", "P@ssw0rd!")])
  func whatThePadRefusesIsRefusedFromAFileToo(option: String, pin: String) throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal("pinctl set-pin --pin-file pin \(option)", in: box)
    try terminal.expect("Choose", then: pin + "\r")
    try terminal.expect("too easy")
    #expect(try box.sh("pinctl set-pin \(option)", rightPin, pin).ended(65, "too easy"))
    try box.must("pinctl set-pin \(option) --allow-weak", rightPin, pin)
    try box.must("pinctl set-pin --keep-pin --limit 5", pin)
  }

  @Test func aPasscodeWalletGetsAGeneratedPasscode() throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin --passcode --generate-pin --seed-file phrase \(cheap) > first")
    try box.must("pinctl set-pin --pin-file first --generate-pin > second")
    #expect(box.read("second").wholeMatch(of: /([a-z]+-){4}[a-z]+\n/) != nil)
    try box.must("pinctl set-pin --pin-file second --generate-pin --no-passcode > third")
    #expect(box.read("third").wholeMatch(of: /\d{6}\n/) != nil)
  }
}

@Suite struct EverydayUse {
  @Test func execGivesFurtherSecretsForOnePin() throws {
    let box = try Sandbox.withTwoSecrets()
    #expect(
      try box.must("pinctl exec a --with b --pin-file - -- cat {b} {} {b}", rightPin).out == "BAB")
    #expect(try box.sh("pinctl exec a --with b -- cat {}").ended(125, "{NAME}"))
    #expect(
      try box.sh("pinctl exec a --stdin --pin-file pin -- echo {}").ended(0, "{} stays as it is"))
  }

  @Test func keepPinChangesASettingWithOneEntry() throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.must("pinctl set-pin --keep-pin --limit 5; cat", rightPin, "rest").out == "rest\n")
    #expect(try box.status().number("limit") == 5)
    #expect(try box.verify(rightPin).status == 0)
    #expect(try box.sh("pinctl set-pin --keep-pin --wallet absent", rightPin).status == 4)
    #expect(try box.sh("pinctl set-pin --keep-pin --passcode", rightPin).status == 64)
  }

  @Test func setUpSaysWhatItMadeAndFromWhichLines() throws {
    let box = try Sandbox()
    try box.write("saved", "Secret Recovery Phrase:\n\(phrase)\n")
    let own = try box.must("pinctl set-pin --seed-file saved \(cheap)", rightPin).err
    #expect(
      own.contains(
        "Created the wallet 'default'. Its seed phrase is the 12 words on line 2 of the file."))
    try box.must("pinctl reset-via-seed --check --seed-file phrase")
    #expect(
      try box.must("pinctl set-pin --wallet b \(cheap)", rightPin).err.contains("holds no coins"))
  }

  @Test func aSecretSaysHowItWasStoredWhereThatMaySurprise() throws {
    let box = try Sandbox(wallet: "")
    let store = { (text: String) in
      try box.must("printf '\(text)' | pinctl secret set --allow-weak a --force --pin-file pin").err
    }
    #expect(try store("one\\n") == "Secret saved.\n")
    #expect(
      try store("one\\ntwo\\n").contains(
        "2 lines, and was stored without its final line end; --raw"))
    #expect(try store("\u{feff}one").contains("byte order mark"))
  }
}

/// docs/secrets.md, against Debian's programs.
@Suite struct Recipes {
  @Test func sshLoadsAStoredKey() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "ssh-keygen -q -t ed25519 -N '' -f id; pinctl secret set --allow-weak key --pin-file pin < id"
    )
    let run = try box.must("pinctl exec key --pin-file pin -- ssh-keygen -y -f {}")
    #expect(run.out == box.read("id.pub"))
  }

  @Test(arguments: [true, false])
  func gpgSignsAgainWithoutThePinOnlyIfItsAgentCaches(caches: Bool) throws {
    let box = try Sandbox(wallet: "")
    try box.must("mkdir -m 700 .gnupg")
    if !caches { try box.write(".gnupg/gpg-agent.conf", "default-cache-ttl 0\nmax-cache-ttl 0\n") }
    defer { _ = try? box.sh("gpgconf --kill gpg-agent") }
    try box.must(
      """
      pinctl secret set --allow-weak gpg --pin-file pin <<< hunter2
      gpg=(pinctl exec gpg --pin-file pin -- gpg --batch --pinentry-mode loopback --passphrase-file {})
      "${gpg[@]}" --quick-generate-key test ed25519; "${gpg[@]}" --detach-sign phrase; gpg --verify phrase.sig
      """)
    #expect(
      try (box.sh("gpg --batch --pinentry-mode error --detach-sign pin").status == 0) == caches)
  }
}
