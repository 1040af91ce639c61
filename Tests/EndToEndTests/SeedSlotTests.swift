import Backend
import Foundation
import Sodium
import TestSupport
import Testing

private let reset = "pinctl reset-via-seed --seed-file phrase --new-pin-file pin"

/// Leaves a well-formed slot that the phrase does not open.
private func alterSlot(in body: inout [UInt8]) {
  body[50] ^= 1
  body.replaceSubrange(112..<128, with: Digest.blake2b(body[8..<112], size: 16))
}

extension Forger {
  fileprivate func alterSeedSlot(in places: String) throws {
    if places.contains("keys") { try editKeys(alterSlot) }
    if places.contains("secrets") { try box.reframe(box.data + "/secrets", alterSlot) }
    if places.contains("enrolment") { try box.reframe(try enrolmentPath, alterSlot) }
  }
}

@Suite struct SeedSlots {
  static let someOfThree = ["keys", "secrets", "enrolment", "keys secrets", "keys enrolment"]

  @Test(arguments: someOfThree)
  func theRightPinMendsAnAlteredSlotFromASpare(places: String) throws {
    let box = try Sandbox(filledOn: .file)
    let good = try box.bytes(box.data + "/keys")[8..<128]
    try Forger(box: box).alterSeedSlot(in: places)
    #expect(try box.sh("pinctl verify < pin").ended(0, "put right from a spare"))
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
    for path in [box.data + "/keys", box.data + "/secrets", try Forger(box: box).enrolmentPath] {
      #expect(try box.bytes(path)[8..<128] == good, "\(path)")
    }
    #expect(
      try box.sh("pinctl backup copy && pinctl restore --check copy < phrase").ended(0, "2 secrets")
    )
  }

  @Test(arguments: someOfThree)
  func thePhraseOpensASpareWithoutThePin(places: String) throws {
    let box = try Sandbox(filledOn: .file)
    try Forger(box: box).alterSeedSlot(in: places)
    #expect(try box.sh(reset).ended(0, "2 secrets kept"))
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
    #expect(try box.enrolments(in: .file) == 1)
  }

  @Test func withNoSpareTheRightPinWorksAndWarnsUntilARotation() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("pinctl backup copy")
    try Forger(box: box).alterSeedSlot(in: "keys secrets enrolment")
    for command in [
      "verify", "set-pin --new-pin-file pin", "secret list", "set-pin --keep-pin", "verify",
    ] {
      #expect(
        try box.sh("pinctl \(command) --pin-file pin").ended(0, "Run 'pinctl rotate' now"),
        "\(command)")
    }
    #expect(try box.status().json["phrase_checked"] is NSNull)
    #expect(try !box.sh("pinctl backup copy").err.contains("The seed phrase opens it"))
    try box.must("pinctl restore --check $(ls copy* | tail -n 1) < phrase")

    try box.must("pinctl rotate --pin-file pin --new-pin-file new --seed-file phrase")
    #expect(try box.must("pinctl verify < new").err == "PIN accepted.\n")
    #expect(try box.sh(reset).ended(0, "2 secrets kept"))
  }

  @Test(arguments: ["version-1", "version-2"])
  func aMigrationTrustsTheSlotAndThenGuardsIt(fixture: String) throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: fixture)
    #expect(try !box.must("pinctl verify < pin").err.contains("seed phrase"))
    #expect(try ["keys", "secrets"].map { try box.bytes(box.data + "/" + $0)[7] } == [3, 3])
    try box.reframe(box.data + "/secrets", alterSlot)
    #expect(try box.sh("pinctl verify < pin").ended(0, "put right from a spare"))
  }

  /// Nothing tells which of the two is the good one, so neither may replace the other.
  @Test func aMigrationOverwritesNoSlotThatDiffers() throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-2")
    try box.reframe(box.data + "/secrets", alterSlot)
    let before = try box.bytes(box.data + "/secrets")
    #expect(try box.sh("pinctl verify < pin").ended(0, "Run 'pinctl rotate' now"))
    #expect(try box.bytes(box.data + "/secrets") == before)
    #expect(try box.sh(reset).ended(0, "2 secrets kept"))
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
  }

  /// Each leaves the only good slot where a careless migration would lose it.
  @Test(arguments: [
    (
      "keys enrolment",
      "mv $DATA/secrets away; pinctl verify < pin; mv away $DATA/secrets; pinctl verify < pin"
    ),
    ("keys secrets", "pinctl set-pin --pin-file pin --new-pin-file pin"),
  ])
  func aMigrationKeepsTheOnlyGoodSlot(altered: String, commands: String) throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-2")
    try Forger(box: box).alterSeedSlot(in: altered)
    #expect(try box.must("DATA=\(box.data); " + commands).err.contains("Run 'pinctl rotate' now"))
    #expect(try box.sh(reset).ended(0, "2 secrets kept"))
  }

  @Test func aMigrationThatCouldNotSeeEverySlotWaitsForTheNextPin() throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-2")
    try box.must(
      "strace -o trace -P \(box.data)/secrets -e inject=openat:error=EIO pinctl set-pin --keep-pin --pin-file pin"
    )
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
    #expect(try box.bytes(box.data + "/secrets")[7] == 3)
  }

  @Test func noBackupIsMadeWhileTheSlotsDiffer() throws {
    let box = try Sandbox(filledOn: .file)
    try Forger(box: box).alterSeedSlot(in: "keys secrets")
    #expect(try box.sh("pinctl backup copy").ended(5, "'pinctl verify' puts it right"))
    #expect(!box.has("copy"))
  }

  @Test(arguments: [": >", "cp saved/share/pinctl/default/secrets"])
  func aStagedFileDoesNotLetTheOldPhraseUndoARotation(staging: String) throws {
    let box = try Sandbox(filledOn: .file)
    try box.save()
    try box.must(
      """
      pinctl rotate --pin-file pin --new-pin-file new --seed-file other; pinctl secret set --allow-weak c --pin-file new < pin
      cp saved/share/pinctl/default/keys \(box.data); \(staging) \(box.data)/secrets.staged
      """)
    #expect(try box.sh(reset).status == 1)
    // On another machine nothing says which phrase is the later, and then nothing is overwritten.
    try box.must("cp -a .local moved; rm -r moved/state; cp \(box.data)/secrets latest")
    try box.must("XDG_DATA_HOME=$PWD/moved/share XDG_STATE_HOME=$PWD/moved/state \(reset)")
    try box.must("cmp latest $(ls moved/share/pinctl/default/secrets.damaged-* | tail -n 1)")
    #expect(try box.sh("pinctl reset-via-seed", otherPhrase, rightPin).ended(0, "3 secrets kept"))
  }
}
