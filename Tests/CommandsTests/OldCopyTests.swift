import Foundation
import Sodium
import TestSupport
import Testing
import WalletFormats

@testable import Commands

extension Sandbox {
  /// What a thief gets who has saved both folders, knows their PIN, and then takes today's `secrets` too.
  fileprivate func secretThroughOldCopy(_ name: String) throws -> String {
    try must(
      "mv .local now; cp -a saved .local; cp now/\(data.dropFirst(path.count + 8))/secrets \(data)")
    let out = try pinctl("secret get \(name) --pin-file @/pin").out
    try must("rm -r .local; mv now .local")
    return out
  }

  /// The `file` wallet of version 1.2, which has the secret `password`.
  fileprivate static func withOldWallet() throws -> Sandbox {
    let box = try Sandbox()
    try box.must(
      """
      from=\(projectRoot)/Tests/Fixtures/version-3/home; mkdir -p .local/{data,state}
      cp -r $from/data/file .local/data; cp -r $from/state/file@* .local/state; chmod -R go= .local
      """)
    box.environment.merge(["PINCTL_HOME": box.path + "/.local", "PINCTL_WALLET": "file"]) { $1 }
    try box.save()
    return box
  }

  fileprivate func store(_ name: String, pin: String) throws {
    try #require(
      try pinctl("secret set \(name) --allow-weak --pin-file -", pin, "value of " + name).report
        .outcome == .ok)
  }
}

@Suite struct OldCopies {
  @Test(arguments: [
    "set-pin --pin-file @/pin", "reset-via-seed --seed-file @/phrase",
    "restore @/copy --seed-file @/phrase",
  ])
  func aNewPinCutsOffOldCopies(command: String) throws {
    let box = try Sandbox.withWallet()
    try box.store("early", pin: rightPin)
    try box.save()
    try box.pinctl("backup @/copy")
    let publicKey = try box.pinctl("public-key").out
    try box.store("middle", pin: rightPin)
    #expect(try box.secretThroughOldCopy("middle") == "value of middle")

    if command.hasPrefix("restore") { try box.must("rm -r .local") }
    #expect(try box.pinctl(command, newPin).report.outcome == .ok)
    #expect(try box.secretThroughOldCopy("early") == "")
    try box.store("late", pin: newPin)
    #expect(try box.secretThroughOldCopy("late") == "")
    #expect(try box.pinctl("public-key").out == publicKey)
    #expect(try box.pinctl("backup @/copy").report.outcome == .ok)
    #expect(try box.must("ls copy*").out == "copy\n")
    try box.pinctl("restore @/copy --wallet other", phrase, rightPin)
    #expect(
      try box.pinctl("secret get late --wallet other --pin-file @/pin").out == "value of late")
  }

  @Test func aPinChangeLeavesTheBackupCurrent() throws {
    let box = try Sandbox.withWallet()
    try box.store("a", pin: rightPin)
    try box.pinctl("backup @/copy")
    for _ in 0..<2 { try box.pinctl("set-pin --keep-pin --pin-file @/pin") }
    #expect(try box.pinctl("status").out.contains("the secrets are unchanged"))
  }

  @Test func secretsFromUnderAnotherPinTakeThePhrase() throws {
    let box = try Sandbox.withWallet()
    try box.store("a", pin: rightPin)
    try box.must("cp \(box.data)/secrets old")
    for _ in 0..<2 { try box.pinctl("set-pin --keep-pin --pin-file @/pin") }
    try box.must("cp old \(box.data)/secrets")
    #expect(
      try box.pinctl("secret get a --pin-file @/pin").err.contains("the seed phrase opens it"))
    try box.pinctl("reset-via-seed", phrase, rightPin)
    #expect(try box.pinctl("secret get a --pin-file @/pin").out == "value of a")
  }

  @Test func anAlteredValueStopsNoResetAndComesBackOnceMended() throws {
    let box = try Sandbox.withWallet()
    for name in ["a", "b"] { try box.store(name, pin: rightPin) }
    func flipLastValue() throws {
      var bytes = Array(try box.bytes(box.data + "/secrets").dropLast(Digest.size))
      bytes[bytes.count - 1] ^= 1
      try box.write(box.data + "/secrets", Data(bytes + Digest.blake2b(bytes)))
    }
    try flipLastValue()
    #expect(try box.pinctl("reset-via-seed", phrase, newPin).report.outcome == .ok)
    #expect(try box.pinctl("set-pin", newPin, rightPin).report.outcome == .ok)
    #expect(try box.pinctl("secret get a --pin-file @/pin").out == "value of a")
    #expect(try box.pinctl("secret get b --pin-file @/pin").report.outcome == .damaged)
    try flipLastValue()
    #expect(try box.pinctl("secret get b --pin-file @/pin").out == "value of b")
  }

  @Test func anOldWalletsPlainPinChangeSaysWhatItCouldNotDo() throws {
    let box = try Sandbox.withOldWallet()
    #expect(try box.pinctl("set-pin", rightPin, newPin).err.contains("could not be replaced"))
    try box.store("late", pin: newPin)
    #expect(try box.secretThroughOldCopy("late") == "value of late")
  }

  @Test func aPlainChangeGoesByAPhraseThatWasCheckedEarlier() throws {
    let box = try Sandbox.withOldWallet()
    try box.pinctl("reset-via-seed --check --seed-file @/phrase")
    #expect(
      try box.pinctl("set-pin --passcode", rightPin, "kqzvhtwmxe").err.contains("--seed-file"))
    try box.pinctl("set-pin", rightPin, newPin)
    try box.store("late", pin: newPin)
    #expect(try box.secretThroughOldCopy("late") == "")
  }

  @Test func aCheckSaysIfThePhraseDoesNotOpenTheSecrets() throws {
    let (box, other) = (try Sandbox.withWallet(), try Sandbox.withWallet())
    let check = "reset-via-seed --check --seed-file @/phrase"
    #expect(try box.pinctl(check).err == "The seed phrase is right.\n")
    try box.write(box.data + "/secrets", other.bytes(other.data + "/secrets"))
    #expect(try box.pinctl(check).err.contains("does not open the secrets"))
  }

  @Test func anOldWalletGetsThereWhenItsPhraseIsTyped() throws {
    let (box, passcode) = (try Sandbox.withOldWallet(), "kqzvhtwmxe")
    let refused = try box.pinctl("set-pin --passcode", rightPin, passcode)
    #expect(refused.report.outcome == .badInput)
    #expect(refused.err.contains("--seed-file"))
    try box.write("other", otherPhrase)
    #expect(
      try box.pinctl("set-pin --passcode --seed-file @/other", rightPin, passcode).report.outcome
        == .wrongSeed)

    let change = try box.pinctl("set-pin --passcode --seed-file @/phrase", rightPin, passcode)
    #expect(
      change.err.contains(
        "An old copy opens no later secret. It still gives away the secrets of its day"))
    try box.store("late", pin: passcode)
    #expect(try box.secretThroughOldCopy("late") == "")
    try box.pinctl("reset-via-seed", phrase, passcode)
    #expect(try box.pinctl("secret get password --pin-file -", passcode).out == "hunter2")
  }
}

@Suite struct DigitsOnAFile {
  @Test func aScriptsFirstSecretIsRefusedUnlessItInsists() throws {
    let box = try Sandbox.withWallet()
    #expect(try !box.pinctl("status").out.contains("A copy of your home"))
    let refused = try box.pinctl("secret set a --pin-file @/pin", "value")
    #expect(refused.report.outcome == .badInput)
    #expect(
      refused.report.hint
        == "First run 'pinctl set-pin --passcode --generate-pin', or insist with --allow-weak.")
    try box.store("a", pin: rightPin)
    #expect(try box.pinctl("secret set b --pin-file @/pin", "value").report.outcome == .ok)
    #expect(
      try box.pinctl("status").out.contains("'pinctl set-pin --passcode --generate-pin' mends that")
    )
  }

  @Test(arguments: ["", " --backend file"])
  func aRestoreThereWarns(option: String) throws {
    let box = try Sandbox.withWallet()
    try box.store("a", pin: rightPin)
    try box.pinctl("backup @/copy")
    let run = try box.pinctl("restore @/copy --wallet b" + option, phrase, rightPin)
    #expect(run.err.contains("A copy of your home"))
  }

  @Test func aPayeeDoesNotPassForASecret() throws {
    let box = try Sandbox.withWallet()
    try box.pinctl("payee add rent 0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed --pin-file @/pin")
    #expect(try box.pinctl("secret set a --pin-file @/pin", "value").report.outcome == .badInput)
  }

  @Test(arguments: ["set-pin", "rotate --seed-file @/phrase"])
  func noChangeMovesSecretsThereUnasked(command: String) throws {
    let (box, passcode) = (try Sandbox(), "kqzvhtwmxe")
    try box.pinctl("set-pin --passcode --seed-file @/phrase \(cheap)", passcode)
    #expect(try box.pinctl("secret set a --pin-file -", passcode, "value").report.outcome == .ok)
    #expect(
      try box.pinctl(command + " --no-passcode", passcode, rightPin).report.outcome == .badInput)
    #expect(
      try box.pinctl(command + " --no-passcode --allow-weak", passcode, rightPin).report.outcome
        == .ok)
  }
}
