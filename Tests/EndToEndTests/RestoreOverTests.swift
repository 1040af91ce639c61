import TestSupport
import Testing

private let restore = "pinctl restore copy --seed-file phrase --new-pin-file new"

extension Sandbox {
  /// With a backup as `copy`, and a wallet on which only `set-pin` has run.
  fileprivate static func newMachine(phrase file: String) throws -> Sandbox {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      "pinctl backup copy; rm -r .local; pinctl set-pin --seed-file \(file) \(cheap) < pin")
    return box
  }
}

/// People run `set-pin` first on a new machine.
@Suite struct RestoringOverAWallet {
  @Test func theSamePhraseIsEnough() throws {
    let box = try Sandbox.newMachine(phrase: "phrase")
    try box.must(restore)
    #expect(try box.holdsBothSecrets(pin: "new"))
    #expect(try box.enrolments(in: .file) == 1)
    #expect(try box.must("find .local -name '*.damaged-*'").out == "")
  }

  @Test func anotherPhraseTakesThatWalletsPinAndCountsIt() throws {
    let box = try Sandbox.newMachine(phrase: "other")
    #expect(try box.sh(restore).ended(65, "takes its PIN"))
    #expect(try box.sh("pinctl restore copy --generate-pin > /dev/null").ended(64, "would discard"))
    try box.must("pinctl backup --auto empty")
    #expect(try box.sh(restore + " --pin-file wrong").status == 1)
    #expect(try box.failures() == 1)
    #expect(try box.sh(restore + " --pin-file pin").ended(0, "automatic backup has ended"))
    #expect(try box.holdsBothSecrets(pin: "new"))
    #expect(try box.sh("pinctl reset-via-seed --check < other").status == 1)
  }

  @Test(arguments: [
    "secret set --allow-weak z --pin-file pin < new", "confirm pin --pin-file pin",
    "payee add rent \(recipient) --pin-file pin",
    "secret set --allow-weak z --pin-file pin < new; pinctl secret remove z --purge --pin-file pin",
  ])
  func aWalletThatWasUsedIsNeverReplaced(use: String) throws {
    let box = try Sandbox.newMachine(phrase: "phrase")
    try box.must("pinctl " + use)
    let before = try box.files()
    #expect(try box.sh(restore + " --pin-file pin --force").ended(65, "never replaces"))
    #expect(try box.files() == before)
  }

  @Test(arguments: ["true", "pinctl reset-via-seed --seed-file phrase --new-pin-file pin"])
  func itsOwnWipedWalletIsFilledAgain(afterWipe: String) throws {
    let box = try Sandbox(filledOn: .file, "--limit 1 --on-limit wipe")
    try box.enrol("--wallet b")
    try box.must("pinctl backup copy; pinctl backup theirs --wallet b")
    try box.fail(times: 1)
    try box.must(afterWipe)
    #expect(try box.sh(restore.replacing("copy", with: "theirs")).ended(65, "never replaces"))
    try box.must(restore)
    #expect(try box.holdsBothSecrets(pin: "new"))
    #expect(try box.events(pin: "new").contains("wiped"))
    try box.must("pinctl backup copy")
  }
}
