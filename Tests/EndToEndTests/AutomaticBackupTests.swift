import Foundation
import TestSupport
import Testing

private let change = "pinctl secret set --allow-weak c --force --pin-file pin < new"

extension Sandbox {
  /// With two secrets, and `usb/w` as its automatic backup.
  fileprivate static func backingUp() throws -> Sandbox {
    let box = try Sandbox(filledOn: .file)
    try box.must("mkdir usb; pinctl backup --auto usb/w")
    return box
  }

  fileprivate func secretsInBackup(_ file: String = "usb/w") throws -> Int? {
    try must("pinctl restore --check \(file) --json < phrase").number("secrets_kept")
  }
}

@Suite struct AutomaticBackups {
  @Test(arguments: [
    change, "pinctl secret remove a --pin-file pin",
    "pinctl payee add rent \(recipient) --pin-file pin",
    "pinctl signer set a --expect text --pin-file pin -- cat {} {tx}",
    "pinctl set-pin --keep-pin --limit 5 --pin-file pin",
    "pinctl reset-via-seed --seed-file phrase --new-pin-file new --limit 5",
    "pinctl rotate --pin-file pin --new-pin-file new --seed-file other",
  ])
  func eachChangeIsWrittenThere(command: String) throws {
    let box = try Sandbox.backingUp()
    let before = try box.bytes("usb/w")
    try box.must(command)
    try eventually("it is written") { try !box.must("pinctl status").out.contains("BEHIND") }
    #expect(try box.bytes("usb/w") != before)
    #expect(try box.bytes("usb/w").firstRange(of: box.bytes(box.data + "/secrets")) != nil)
  }

  @Test func aDriveThatIsAwayWarnsAndCatchesUp() throws {
    let box = try Sandbox.backingUp()
    try box.must("mv usb away; mkdir usb")
    #expect(try box.sh(change).ended(0, "usb/w is behind"))
    #expect(try box.must("ls -A usb").out == "")
    #expect(try box.must("pinctl status").out.contains("BEHIND"))
    try box.must("rmdir usb; mv away usb")
    try box.fail(times: 1)
    #expect(try box.secretsInBackup() == 2)
    try box.must("pinctl exec a --stdin --pin-file pin -- true")
    try eventually("it catches up") { try box.secretsInBackup() == 3 }
  }

  @Test(arguments: [
    "cp pin usb/w", ": > usb/w", "truncate -s 200 usb/w",
    "pinctl set-pin --wallet b --seed-file phrase \(cheap) < pin; pinctl backup --wallet b - > usb/w",
  ])
  func itReplacesOnlyItsOwnFile(planting: String) throws {
    let box = try Sandbox.backingUp()
    try box.must(planting)
    let before = try box.bytes("usb/w")
    #expect(try box.sh(change).ended(0, "is behind"))
    #expect(try box.sh("pinctl backup --auto").status == 65)
    #expect(try box.bytes("usb/w") == before)
  }

  /// A lock that is held stands for the drive: the answer comes while the writer still waits for it.
  @Test(.waitsInRealTime) func aDriveThatHangsHoldsUpNeitherTheAnswerNorTheWallet() throws {
    let box = try Sandbox.backingUp()
    let holder = try box.start(
      "flock --no-fork usb/.pinctl-lock sh -c 'touch held; exec sleep 600'")
    try eventually("it is held") { box.has("held") }
    #expect(try box.sh(change).ended(0, "has not answered yet"))
    #expect(try box.must("pinctl secret get c --pin-file pin").out == newPin)
    holder.send(SIGKILL)
    try eventually("the writing goes on") { try box.secretsInBackup() == 3 }
  }

  @Test func offEndsItAndAStreamIsRefused() throws {
    let box = try Sandbox.backingUp()
    for target in ["-", "/dev/null"] {
      #expect(try box.sh("pinctl backup --auto \(target)").status == 64)
    }
    #expect(try box.status().text("automatic_backup") == box.path + "/usb/w")
    try box.must("pinctl backup --auto off; " + change)
    #expect(try box.secretsInBackup() == 2)
    #expect(try box.status().json["automatic_backup"] is NSNull)
  }

  @Test func aDamagedNoteOfThePlaceIsNotTakenForOff() throws {
    let box = try Sandbox.backingUp()
    #expect(try box.sh("echo >> \(box.state)/backup-places; " + change).ended(0, "No automatic"))
    try box.must("pinctl rotate --seed-file other; pinctl backup usb/w", rightPin, rightPin)
    #expect(try box.verify(rightPin).ended(0, "No automatic"))
  }

  @Test func anOlderStickIsNotTakenForCurrent() throws {
    let box = try Sandbox.backingUp()
    try box.must("cp usb/w older; \(change); pinctl backup --auto; cp older usb/w")
    #expect(try box.must("pinctl status").out.contains("BEHIND"))
    #expect(try box.sh("pinctl restore --check usb/w < phrase").ended(0, "has changed since"))
    #expect(try !box.must("pinctl backup --auto; pinctl status").out.contains("BEHIND"))
  }

  @Test func theCronLineIsSilentUntilTheDriveIsAway() throws {
    let box = try Sandbox.backingUp()
    let line = box.read(projectRoot + "/docs/recovery.md").split(separator: "\n").first {
      $0.hasPrefix("0 3 * * *")
    }
    let recipe = try #require(line).components(separatedBy: "/bin/")[1]
    #expect(try box.must(recipe).err == "")
    #expect(try box.sh("rm usb/w; " + recipe).ended(74, "seems to be away"))
  }

  @Test func theFirstSecretAtATerminalOffersIt() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal(
      "sh -c 'pinctl secret set --allow-weak a < pin; pinctl secret set --allow-weak b < pin'",
      in: box)
    let steps = [
      ("Type or click", rightPin), ("(Enter skips): ", "yes"), ("Give a path", ""),
      ("(Enter skips): ", "~/phrase"), ("not a backup", ""), ("(Enter skips): ", "~/w"),
      ("Type or click", rightPin),
    ]
    for (prompt, keys) in steps { try terminal.expect(prompt, then: keys == "" ? "" : keys + "\r") }
    #expect(try terminal.finish() == 0)
    try eventually("both are backed up") { try box.secretsInBackup("w") == 2 }
  }

  @Test func aBackupFromBeforeARotationIsNamedUntilItIsGone() throws {
    let box = try Sandbox.backingUp()
    try box.must("pinctl rotate --pin-file pin --new-pin-file pin --seed-file other")
    let named = { try box.status().json["old_backups"] as? [String] ?? [] }
    try eventually("the new one is written") {
      try !box.must("pinctl status").out.contains("BEHIND")
    }
    let kept = try #require(try named().first)
    #expect(try box.secretsInBackup(kept) == 2)
    #expect(try box.must("pinctl restore --check usb/w < other").err.contains(kept))
    try box.must("mv usb away")
    #expect(try named() == [kept])
    try box.must("mv away usb")

    for (answer, left) in [("no", [kept]), ("yes", [])] {
      let terminal = try PseudoTerminal("pinctl restore --check usb/w --plain", in: box)
      try terminal.expect("word): ", then: otherPhrase + "\r")
      try terminal.expect("delete that one: ", then: answer + "\r")
      #expect(try terminal.finish() == 0)
      #expect(try named() == left)
      #expect(box.has(kept) == (answer == "no"))
    }
  }
}
