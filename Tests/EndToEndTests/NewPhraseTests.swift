import Foundation
import TestSupport
import Testing

private let rotate = "pinctl rotate --pin-file pin --new-pin-file pin"
private let create = "pinctl set-pin --new-pin-file pin \(cheap)"

extension Sandbox {
  fileprivate func isPhraseChecked() throws -> Bool {
    let value = try #require(try must("pinctl status --json").json["phrase_checked"])
    return (value as? String)?.hasSuffix("Z") == true
  }
}

/// A phrase is a way back in only if the owner has it.
@Suite struct NewPhrases {
  @Test func anUnseenPhraseNeverCostsTheBackupThatAKnownOneOpens() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("mkdir usb; pinctl backup usb/w; cp usb/w before")
    try box.must("\(rotate) --seed-output unread")

    let night = try box.must("pinctl backup usb/w --json")
    let kept = try #require(night.text("kept_file"))
    #expect(kept.wholeMatch(of: /usb\/w\.\d{4}-\d\d-\d\d/) != nil)
    #expect(try box.bytes(kept) == box.bytes("before"))
    #expect(night.err.contains("delete it once 'pinctl restore --check usb/w' has passed"))
    #expect(night.text("message")?.contains("The seed phrase opens it") == false)
    #expect(night.text("hint")?.contains("restore --check") == true)
    #expect(try box.must("pinctl status").out.contains("never typed back"))

    let nextNight = try box.must("pinctl backup usb/w --json > /dev/null")
    #expect(nextNight.err.contains("not typed back yet"))
    #expect(!nextNight.err.contains("kept"))
    #expect(try box.sh("pinctl restore --check \(kept) < phrase").ended(0, "'default' was rotated"))
    try box.must("\(rotate) > /dev/null --seed-output third; pinctl backup usb/w --force")
    #expect(try box.must("ls -A usb | wc -l").out == "3\n")
    try box.must("pinctl restore \(kept) --wallet b --seed-file phrase --new-pin-file pin")
    #expect(try box.holdsBothSecrets(pin: "pin", "--wallet b"))
  }

  @Test(arguments: [
    "pinctl reset-via-seed --check --seed-file printed",
    "pinctl reset-via-seed --seed-file printed --new-pin-file pin",
    "pinctl backup copy; PINCTL_WALLET=other pinctl restore --check copy --seed-file printed",
    "pinctl backup copy; rm -r .local; pinctl restore copy --seed-file printed --new-pin-file pin",
    "\(rotate) --seed-file phrase",
  ])
  func itCountsAsCheckedOnceItWasGivenBack(check: String) throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin \(cheap) < pin > printed")
    #expect(try box.sh("pinctl reset-via-seed --check --seed-file phrase").status == 1)
    #expect(try !box.isPhraseChecked())
    try box.must(check)
    try box.must("pinctl set-pin --keep-pin --pin-file pin")
    #expect(try box.isPhraseChecked())
    #expect(try box.must("pinctl backup new").err.contains("The seed phrase opens it."))
    try box.must("\(rotate) --seed-output unread")
    #expect(try !box.isPhraseChecked())
  }

  @Test func evenForceKeepsABackupThatTakesAnotherPhrase() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      """
      cp \(box.data)/secrets older; pinctl secret remove a --pin-file pin; pinctl backup copy
      cp older \(box.data)/secrets; \(rotate) --seed-output unread
      """)
    #expect(try box.sh("pinctl backup copy").status == 65)
    try box.must("pinctl backup copy --force; pinctl restore --check copy.2* < phrase")
  }

  @Test func aBackupWithAnEarlierPhraseChecksNothing() throws {
    let box = try Sandbox(wallet: "")
    #expect(try box.isPhraseChecked())
    try box.must(
      "pinctl backup old; \(rotate) --seed-output unread; pinctl restore --check old < phrase")
    #expect(try !box.isPhraseChecked())
  }

  @Test(arguments: ["version-1", "version-2"])
  func aWalletOfAnEarlierReleaseStartsUnchecked(fixture: String) throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: fixture)
    try box.must("pinctl verify < pin")
    #expect(try !box.isPhraseChecked())
    try box.must("pinctl reset-via-seed --check < phrase")
    #expect(try box.isPhraseChecked())
  }

  @Test func atATerminalARedirectedPhraseIsNamedAndMadePrivate() throws {
    let box = try Sandbox()
    let terminal = try PseudoTerminal(
      "sh -c 'umask 022; pinctl set-pin --new-pin-file pin \(cheap) > key.pub'", in: box)
    try terminal.expect("Standard output is redirected")
    try terminal.expect("[G/e] ", then: "\r")
    try terminal.expect("The new seed phrase went to the file \(box.path)/key.pub")
    #expect(try terminal.finish() == 0)
    #expect(try box.must("stat -c %a key.pub").out == "600\n")
    #expect(try !box.isPhraseChecked())
  }

  @Test(arguments: [
    "pinctl rotate --pin-file pin --seed-file phrase --generate-pin --json",
    "pinctl set-pin --pin-file pin --generate-pin",
    "pinctl set-pin --wallet b \(cheap) < pin",
    "pinctl reset-via-seed --seed-file phrase --generate-pin",
  ])
  func whateverFileGetsASecretIsMadePrivate(command: String) throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.must("umask 0; \(command) > out").err.contains("went to the file \(box.path)/out"))
    #expect(try box.must("stat -c %a out").out == "600\n")
  }

  @Test(arguments: ["--seed-output", ">"])
  func aFileWhoseModeCannotBeSetIsWrittenAndCalledWhatItIs(target: String) throws {
    let box = try Sandbox()
    let refusing = "strace -o trace -P $PWD/out -e inject=fchmod:error=EPERM"
    let run = try box.must("umask 0; \(refusing) \(create) \(target) out")
    #expect(run.err.contains("could not be made private") == (target == ">"))
    try box.must("pinctl reset-via-seed --check < out")
  }

  @Test(arguments: [
    ("--seed-output .local/share/pinctl/default/words", true), ("--seed-output link/words", true),
    ("> .local/share/pinctl/words", true), ("--seed-output .local/share/pinctl-words", false),
  ])
  func aPhraseInTheDataFolderDrawsAWarning(target: String, warns: Bool) throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.must("ln -s \(box.data) link; \(create) --wallet b \(target)").err.contains(
        "data folder")
        == warns)
  }

  @Test(
    arguments: [
      "set-pin --pin-file pin", "reset-via-seed --seed-file phrase",
      "rotate --pin-file pin --seed-file phrase",
    ], ["> /dev/null", "--json > /dev/zero", ">&-"])
  func aGeneratedPinIsNeverDiscarded(command: String, output: String) throws {
    let box = try Sandbox(wallet: "")
    let before = try box.files()
    #expect(try box.sh("pinctl \(command) --generate-pin \(output)").ended(64, "would discard"))
    #expect(try box.files() == before)
  }

  @Test func aNewWalletMayStillDiscardItsPin() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      """
      pinctl backup copy; exec > /dev/null
      for i in 1 2; do pinctl set-pin --wallet b --if-missing --generate-pin \(cheap); done
      pinctl restore copy --wallet c --generate-pin < phrase
      """)
    #expect(try box.must("pinctl status --all").out.split(separator: "\n").count == 3)
  }

  @Test(arguments: [
    "\(rotate) --json --seed-output words", "\(rotate) --seed-file phrase",
    "pinctl set-pin --json --pin-file pin --new-pin-file pin",
    "pinctl set-pin --json --wallet b --seed-file phrase \(cheap) < pin",
    "pinctl reset-via-seed --json --seed-file phrase --new-pin-file pin",
    "pinctl secret set --allow-weak a --json --pin-file pin < pin",
    "pinctl destroy --json --yes --pin-file pin",
  ])
  func aChangeWhoseOutputFailsIsSaidToBeInForce(command: String) throws {
    let run = try Sandbox(wallet: "").sh(command + " > /dev/full")
    #expect(run.ended(74, "in force all the same"), "\(run)")
    #expect(!run.err.contains("try again"))
  }

  @Test func aPhraseThatWasPrintedForNothingIsSaidToBe() throws {
    let box = try Sandbox()
    let failing = "strace -o trace -P \(box.data)/.keys.tmp -e inject=openat:error=EIO"
    let run = try box.sh("\(failing) \(create) > words")
    #expect(run.ended(74, "discard the seed phrase that this command printed"), "\(run)")
    #expect(try box.status().status == 4)
  }

  @Test(arguments: [
    "--generate-pin | true", "--new-pin-file pin > approver.pub", "--new-pin-file pin --json",
    "--new-pin-file pin > /dev/null", "--new-pin-file pin --seed-output -",
  ])
  func rotateNeverPrintsAPhrase(ending: String) throws {
    let box = try Sandbox(filledOn: .file)
    let before = try box.files()
    #expect(try box.sh("set -o pipefail; pinctl rotate --pin-file pin " + ending).status == 64)
    #expect(try box.files() == before)
  }

  @Test func atATerminalRotateShowsThePhraseAndPrintsOnlyThePublicKey() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal("\(rotate) --words 12 --plain > key.pub", in: box)
    try terminal.expect("Press Enter")
    let words = terminal.output.matches(of: /\d+\. ([a-z]+)/).map { String($0.1) }
    try #require(words.count == 12)
    try terminal.type("\r")
    for _ in 0..<3 {
      try terminal.expect("from your copy")
      let asked = terminal.output.matches(of: /Word (\d+) from/).last.flatMap { Int($0.1) } ?? 0
      try terminal.type(words[asked - 1] + "\r")
    }
    #expect(try terminal.finish() == 0)
    #expect(try box.read("key.pub") == box.must("pinctl public-key").out)
    #expect(try box.isPhraseChecked())
  }

  @Test(arguments: [
    ("| cat > printed", "pinctl reset-via-seed --check < printed"),
    (
      "| cat > printed", "pinctl secret set --allow-weak b --seed-file printed --pin-file pin < pin"
    ),
    ("> /dev/null", "\(rotate) --seed-output saved"),
  ])
  func aPhraseThatWentToAPipeGuardsNoSecret(output: String, remedy: String) throws {
    let box = try Sandbox()
    try box.must("\(create) \(output); pinctl set-pin --keep-pin --pin-file pin")
    let store = "pinctl secret set --allow-weak a --pin-file pin < pin"
    #expect(try box.sh(store).ended(65, "never been typed back"))
    #expect(
      try box.sh("cp \(box.state)/phrase-checked note; : > \(box.state)/phrase-checked; " + store)
        .status == 65)
    try box.must("cp note \(box.state)/phrase-checked")
    try box.must(remedy + "; " + store)
  }

  @Test func aPipeGetsAGeneratedPinOnlyOnceThePhraseIsChecked() throws {
    let box = try Sandbox()
    try box.must("\(create) > printed; pinctl secret set --allow-weak a --pin-file pin < pin")
    let change = "pinctl set-pin --pin-file pin --generate-pin"
    #expect(try box.sh(change).ended(64, "A pipe may drop"))
    try box.must("pinctl reset-via-seed --check < printed; " + change)
  }

  @Test func memoryThatRunsOutAfterTheCommitSaysThatItIsInForce() throws {
    let box = try Sandbox(filledOn: .file)
    try box.save()
    let command = "rotate --pin-file pin --new-pin-file new --seed-file other"
    let calls = try box.trace(command, calls: "mmap|rename.*")
    let commit = try #require(calls.firstIndex { $0.line.contains("/keys\"") })
    let before = calls[..<commit].count { $0.name == "mmap" }
    try box.restore()
    let run = try box.run(command, at: "mmap:when=\(before + 1)+", "error=ENOMEM")
    #expect(run.ended(74, "in force all the same"), "\(run)")
    #expect(try box.holdsBothSecrets(pin: "new"))
  }
}
