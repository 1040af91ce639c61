import Backend
import Foundation
import TestSupport
import Testing

private let rotate = "pinctl rotate --pin-file pin --new-pin-file new --seed-file other"

extension Sandbox {
  /// With two secrets, and the files `new` and `other` for a new PIN and phrase.
  convenience init(filledOn kind: BackendKind = .file, _ options: String = "") throws {
    try self.init()
    try enrol("--delay 0 \(try startBackend(kind)) \(options)")
    try must(
      """
      echo \(newPin) > new; echo \(wrongPin) > wrong; echo \(otherPhrase) > other
      echo one | pinctl secret set --allow-weak a --pin-file pin; printf '\\0\\377' | pinctl secret set --allow-weak b --pin-file pin
      """)
  }

  func holdsBothSecrets(pin: String, _ options: String = "") throws -> Bool {
    try sh("for name in a b; do pinctl secret get $name --pin-file \(pin) \(options); done").bytes
      == Data("one".utf8) + [0, 255]
  }
}

@Suite struct Rotation {
  @Test(arguments: BackendKind.testable)
  func keepsEverythingUnderNewKeys(kind: BackendKind) throws {
    let box = try Sandbox(filledOn: kind, "--limit 7 --on-limit wipe")
    try box.must("pinctl fingerprint enable --pin-file pin; pinctl public-key > old.pub")
    let status = { try box.must("pinctl status --json | jq 'del(.phrase_checked)'").out }
    let before = try status()
    let run = try box.must(rotate + " > new.pub")
    #expect(run.err.contains("2 secrets kept"))
    #expect(run.err.contains("change those passwords"))
    #expect(try status() == before)
    #expect(try box.enrolments(in: kind) == 1)
    #expect(try box.holdsBothSecrets(pin: "new"))
    try box.must(
      """
      pinctl public-key | cmp - new.pub; pinctl confirm phrase --pin-file new
      minisign -Vq -p new.pub -m phrase; ! minisign -Vq -p old.pub -m phrase
      """)
    #expect(try box.verify(rightPin).status == 1)
    #expect(try box.sh("pinctl reset-via-seed --check --seed-file phrase").status == 1)
    try box.must("pinctl reset-via-seed --seed-file other --new-pin-file pin")
    #expect(try box.holdsBothSecrets(pin: "pin"))
  }

  @Test func aNewPhraseIsNeverDiscardedInSilence() throws {
    let first = try Sandbox().sh("pinctl set-pin \(cheap) > /dev/null", rightPin)
    #expect(first.ended(0, "discarded its seed phrase"))
  }

  /// Each file that the wallet uses now is put into a copy of its old self, which the old PIN opens.
  @Test(arguments: ["other", "phrase"])
  func anOldCopyOpensNothingNew(phraseFile: String) throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("pinctl secret get a --pin-file pin")
    try box.save()
    try box.must("pinctl rotate --pin-file pin --new-pin-file new --seed-file \(phraseFile)")
    #expect(try box.must("pinctl history --pin-file new").out.contains("'a' to standard output"))
    try box.must("cp -a .local rotated")
    let oldSlot = try box.bytes("saved/share/pinctl/default/keys")[8..<128]
    for path in try box.must("find rotated -type f").out.split(separator: "\n") {
      #expect(try box.bytes(String(path)).firstRange(of: oldSlot) == nil, "\(path)")
    }
    try box.restore()
    try box.must("cp rotated/share/pinctl/default/{secrets,pin-history} \(box.data)")
    #expect(try box.sh("pinctl secret list --pin-file pin").status == 5)
    let history = try box.must("pinctl history --pin-file pin").out
    #expect(history.contains("unreadable"))
    #expect(!history.contains("'a'"))
  }

  @Test(arguments: ["other", "phrase"])
  func anOldKeysFileDoesNotUndoIt(phraseFile: String) throws {
    let box = try Sandbox(filledOn: .file)
    let reset = "pinctl reset-via-seed --new-pin-file pin --seed-file "
    try box.save()
    let key = try box.must("pinctl rotate --seed-file \(phraseFile)", rightPin, newPin).out
    try box.must("cp saved/share/pinctl/default/keys \(box.data)")
    if phraseFile == "other" { #expect(try box.sh(reset + "phrase").status == 1) }
    #expect(try box.must(reset + phraseFile + "; pinctl public-key").out == key)

    // The whole old folder is a backup, and the owner is told what came back with it.
    try box.must("cp saved/share/pinctl/default/* \(box.data)")
    #expect(try box.sh(reset + "phrase").ended(0, "public key has changed"))
  }

  @Test(arguments: ["pin-history", "secrets"])
  func aLinkThatCannotBeWrittenLocksNobodyOut(name: String) throws {
    let box = try Sandbox(filledOn: .file)
    let run = try box.must(
      """
      pinctl secret get a --pin-file pin; mkdir store; mv \(box.data)/\(name) store
      ln -s $PWD/store/\(name) \(box.data); chmod 500 store; trap 'chmod 700 store' EXIT
      \(withoutPrivileges) \(rotate)
      """)
    #expect(run.err.contains("may still open \(box.data)/\(name).damaged-1"))
    #expect(try box.events(pin: "new") == filling + ["released", "rotated"])
    #expect(try box.holdsBothSecrets(pin: "new"))
  }

  @Test func leavesNoDraftAndNoFalseWordOfAWipe() throws {
    let box = try Sandbox(filledOn: .file, "--limit 1 --on-limit wipe")
    try box.must("cd \(box.data); cp secrets .secrets.tmp; cp secrets secrets.damaged-1")
    try box.must(rotate)
    #expect(!box.has(box.data + "/.secrets.tmp"))
    #expect(try box.verify(wrongPin).ended(1, "a copy of it may remain"))
  }

  @Test func destroyFinishesItFirst() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("mkdir store; mv \(box.data)/secrets store; ln -s $PWD/store/secrets \(box.data)")
    try box.sh("strace -o trace -P $PWD/store/.secrets.tmp -e inject=openat:signal=KILL " + rotate)
    try box.must("pinctl destroy --yes --seed-file other")
    #expect(try box.must("find store .local -type f").out.isEmpty)
  }

  @Test func aGeneratedPhraseIsSavedAndWorks() throws {
    let box = try Sandbox(filledOn: .file)
    let json = try box.must(
      "pinctl rotate --words 24 --seed-output words --json --generate-pin", rightPin)
    #expect(box.read("words").split(separator: " ").count == 24)
    #expect(try json.text("public_key") == box.must("pinctl public-key --json").text("public_key"))
    try box.must("pinctl reset-via-seed --check --seed-file words")

    try box.write("pin", json.text("pin") ?? "")
    #expect(try box.sh("cat pin new | pinctl rotate --seed-output words").ended(65, "exists"))
    #expect(try box.holdsBothSecrets(pin: "pin"))
  }

  @Test func oneUnreadableSecretStopsIt() throws {
    let box = try Sandbox(filledOn: .file)
    try box.reframe(box.data + "/secrets") { $0[$0.count - 1] ^= 1 }
    let before = try box.sh("cat \(box.data)/{keys,secrets}; ls \(box.data)").bytes
    #expect(try box.sh(rotate).ended(5, "secrets was altered"))
    #expect(try box.sh("cat \(box.data)/{keys,secrets}; ls \(box.data)").bytes == before)
    #expect(try box.must("pinctl secret get a --pin-file pin").out == "one")
  }

  @Test func badInputCostsNoAttemptAndAWrongPinCostsOne() throws {
    let box = try Sandbox(filledOn: .file)
    #expect(try box.sh("pinctl rotate --seed-file pin", wrongPin, newPin).status == 65)
    #expect(try box.sh("pinctl rotate --seed-file other", wrongPin, "123456").status == 65)
    #expect(try box.failures() == 0)
    #expect(try box.sh("pinctl rotate --seed-output words", wrongPin, newPin).status == 1)
    #expect(!box.has("words"))
    #expect(try box.failures() == 1)
  }

  @Test func namesWhatItCannotChange() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("cp \(box.data)/secrets \(box.data)/secrets.damaged-1")
    let run = try box.must("pinctl rotate --seed-file other --json", rightPin, rightPin)
    #expect(run.json["old_files"] as? [String] == [box.data + "/secrets.damaged-1"])
    #expect(run.err.contains("secrets.damaged-1"))
    #expect(run.err.contains("PIN is the same"))
  }

  @Test func writesThroughLinks() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      """
      pinctl secret get a --pin-file pin; mkdir dotfiles; mv \(box.data)/* dotfiles
      ln -s $PWD/dotfiles/* \(box.data); cp dotfiles/secrets before; \(rotate)
      test -z "$(find \(box.data) -type f)"; if cmp -s before dotfiles/secrets; then exit 1; fi
      """)
    #expect(try box.holdsBothSecrets(pin: "new"))
  }

  @Test func setPinPointsToItOnLeavingABackendThatCanBeCopied() throws {
    let box = try Sandbox(filledOn: .file)
    let move = { (options: String) in
      try box.must("pinctl set-pin --keep-pin --pin-file pin \(options)").err.contains("rotate")
    }
    #expect(try !move("--limit 5"))
    #expect(try move(try box.startBackend(.keyring)))
    #expect(try move(try box.startBackend(.tpm)))
    #expect(try !move(try box.startBackend(.server)))
  }

  /// Whatever a kill leaves in the data folder, a copy of it opens with one phrase or the other.
  @Test func aCopyTakenAtAnyPointOpensElsewhere() throws {
    let box = try Sandbox(filledOn: .file)
    try box.save()
    let command = String(rotate.dropFirst("pinctl ".count))
    var opened: Set<String> = []
    for point in try box.faultPoints(of: command, calls: "rename.*") {
      for file in ["phrase", "other"] {
        try box.restore()
        _ = try box.run(command, at: point, "signal=KILL")
        let reset = try box.sh(
          "rm -r .local/state; pinctl reset-via-seed --seed-file \(file) --new-pin-file pin")
        guard reset.status != 1 else { continue }
        opened.insert(point)
        #expect(try box.holdsBothSecrets(pin: "pin"), "\(point) \(file): \(reset)")
      }
      #expect(opened.contains(point))
    }
    #expect(opened.count >= 10)
  }

  @Test func aWipeTakesWhatAKilledRotationStaged() throws {
    let box = try Sandbox(filledOn: .file, "--limit 1 --on-limit wipe")
    try box.sh("strace -o trace -P \(box.data)/.keys.tmp -e inject=openat:signal=KILL " + rotate)
    #expect(box.has(box.data + "/secrets.staged"))
    #expect(try box.verify(wrongPin).ended(1, "erased"))
    #expect(try box.sh("ls \(box.data)").out == "keys\nlockout\npin-history\n")
  }
}
