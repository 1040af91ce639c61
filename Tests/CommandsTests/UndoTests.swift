import TestSupport
import Testing

@testable import Commands

extension Sandbox {
  fileprivate func secret(_ words: String, _ input: String = "") throws -> (
    report: Report, out: String, err: String
  ) {
    try pinctl("secret \(words) --pin-file @/pin", input)
  }

  fileprivate static func storing(_ values: String...) throws -> Sandbox {
    let box = try withWallet()
    for value in values { _ = try box.secret("set a --force --allow-weak", value) }
    return box
  }

  /// The present value, and then each that another undo reaches.
  fileprivate func valuesInTurn() throws -> [String] {
    var values = [try secret("get a").out]
    while try secret("undo a").report.outcome == .ok, try secret("get a").out != values[0] {
      values.append(try secret("get a").out)
    }
    return values
  }
}

@Suite struct Undo {
  @Test func undoReachesEachValueAndLosesNone() throws {
    let box = try Sandbox.storing("1", "2", "3", "4", "5", "6", "7")
    #expect(try box.valuesInTurn() == ["7", "6", "5", "4", "3", "2"])
    _ = try box.secret("undo a --to 4")
    #expect(try box.valuesInTurn() == ["3", "6", "5", "4", "2", "7"])
  }

  @Test func theValueThatWasReplacedLongestAgoGoesFirst() throws {
    let box = try Sandbox.storing("1", "2", "3", "4", "5", "6")
    _ = try box.secret("undo a")
    _ = try box.secret("set a --force", "7")
    #expect(try box.valuesInTurn().sorted() == ["2", "3", "4", "5", "6", "7"])
  }

  @Test func theSameValueAgainPushesNothingOut() throws {
    let box = try Sandbox.storing("good", "Error")
    let before = try box.bytes(box.data + "/secrets")
    #expect(try box.secret("set a --force", "Error").err == "The secret has that value already.\n")
    #expect(try box.bytes(box.data + "/secrets") == before)
    for _ in 0..<4 {
      for value in ["Timeout", "Error"] { _ = try box.secret("set a --force --allow-weak", value) }
    }
    #expect(try box.valuesInTurn() == ["Error", "Timeout", "good"])
  }

  @Test func aRemovalSaysWhatItKeptAndCanBeUndone() throws {
    let box = try Sandbox.storing("1", "2")
    #expect(try box.secret("remove a").err.contains("has kept 2 values of it."))
    #expect(try box.secret("list").out == "")
    #expect(
      try box.secret("list --all").out.contains(/^a \(removed\)\n  1  until 2.*\n  2  until 2/))
    #expect(try box.secret("get a").report.hint.contains("secret undo"))
    _ = try box.secret("undo a")
    #expect(try box.valuesInTurn() == ["2", "1"])
  }

  @Test(arguments: [false, true]) func purgeErasesThemAll(isRemovedFirst: Bool) throws {
    let box = try Sandbox.storing("1", "2")
    if isRemovedFirst { _ = try box.secret("remove a") }
    _ = try box.secret("remove a --purge")
    #expect(try box.secret("list --all").out == "")
    #expect(try box.secret("undo a").report.outcome == .badInput)
  }

  @Test(arguments: [("undo a", Outcome.badInput), ("undo b", .badInput), ("undo a --to 6", .usage)])
  func aValueThatIsNotThereChangesNothing(words: String, outcome: Outcome) throws {
    let box = try Sandbox.storing("1")
    #expect(try box.secret(words).report.outcome == outcome)
    #expect(try box.secret("get a").out == "1")
  }

  @Test func theyTravelThroughARotationAndABackup() throws {
    let box = try Sandbox.storing("1", "2", "3")
    _ = try box.secret("remove a")
    try box.pinctl("rotate --seed-file @/phrase", rightPin, rightPin)
    try box.pinctl("backup @/copy")
    box.environment["PINCTL_WALLET"] = "b"
    try box.pinctl("restore @/copy", phrase, rightPin)
    _ = try box.secret("undo a")
    #expect(try box.valuesInTurn() == ["3", "2", "1"])
  }

  @Test func aRemovedSecretKeepsItsSignerAndItsLock() throws {
    let box = try Sandbox.storing("1", "2")
    let seed = "--seed-file @/phrase"
    try box.must(
      "pinctl signer set a --lock --expect text --seed-file phrase --pin-file pin -- cat {} {tx}")
    #expect(try box.secret("undo a").err.contains("seed phrase"))
    #expect(try box.secret("remove a \(seed)").err.contains("its signer and its lock"))
    for words in ["undo a", "remove a --purge", "set a"] {
      #expect(try box.secret(words, "3").err.contains("seed phrase"))
    }
    #expect(try box.pinctl("rotate \(seed)", rightPin, rightPin).err.contains("--drop-locked"))
    #expect(try box.secret("undo a --to 2 \(seed)").report.outcome == .ok)
    #expect(try box.secret("get a").err.contains("only to its signer"))
    try box.pinctl("rotate \(seed) --drop-locked", rightPin, rightPin)
    #expect(try box.secret("list --all").out == "")
  }

  @Test func destroySpeaksOfNoSecretsWhereThereAreNone() throws {
    let box = try Sandbox(wallet: "")
    #expect(try box.pinctl("destroy --yes --pin-file @/pin").err == "Wallet destroyed.\n")
  }

  @Test func destroySaysWhatGoesAndWhetherABackupHasIt() throws {
    let cases = [
      ([], "1 secret. NO backup is known."), (["backup @/copy"], "has them all."),
      (["backup @/copy", "secret remove a --pin-file @/pin"], "does NOT have the latest changes."),
    ]
    for (lines, words) in cases {
      let box = try Sandbox.storing("1")
      for line in lines { try box.pinctl(line) }
      #expect(try box.pinctl("destroy --yes --pin-file @/pin").err.contains(words))
    }
  }

  @Test(arguments: [
    "rm copy", "truncate -s -1 copy", "printf xxxxxxxx | dd of=copy bs=1 seek=200 conv=notrunc",
    "cp old copy",
  ])
  func destroyLooksAtTheBackupItself(mishap: String) throws {
    let box = try Sandbox.storing("1")
    try box.must(
      "pinctl backup old; pinctl secret set --allow-weak b --pin-file pin < pin; pinctl backup copy; "
        + mishap)
    #expect(try box.pinctl("destroy --yes --pin-file @/pin").err.contains("NO file that has them"))
  }

  @Test(arguments: ["wipe", "block"]) func theLastTriesBeforeAWipeSaySo(action: String) throws {
    let box = try Sandbox.withWallet("--limit 5 --delay 0 --on-limit \(action)")
    let warned = try (1...4).map { _ in try box.pinctl("verify", wrongPin).err.contains("WIPED") }
    #expect(warned == [false] + repeatElement(action == "wipe", count: 3))
  }
}
