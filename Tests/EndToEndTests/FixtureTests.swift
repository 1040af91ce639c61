import Backend
import Foundation
import Platform
import TestSupport
import Testing

private let fixtures = projectRoot + "/Tests/Fixtures"
private let versions = ((try? Folder(fixtures).names()) ?? []).filter { $0.hasPrefix("version-") }

extension Sandbox {
  convenience init(fixture version: String, wallet: String) throws {
    try self.init()
    try must("cp -r \(fixtures)/\(version)/. .; chmod -R go= .")
    environment.merge(["PINCTL_HOME": path + "/home", "PINCTL_WALLET": wallet]) { $1 }
    if let kind = BackendKind.allCases.first(where: { $0.name == wallet }) {
      _ = try startBackend(kind)
    }
  }
}

/// What a release stored must open, whole, in every later one.
@Suite struct Fixtures {
  @Test func exist() {
    #expect(Set(versions) == ["version-1", "version-2", "version-3", "version-4"])
  }

  @Test(
    arguments: versions.flatMap { version in
      let system = isRoot && version >= "version-4" ? ["system"] : []
      return (["file", "passcode", "blocked", "keyring", "tpm", "server"] + system).map {
        (version, $0)
      }
    })
  func openWhole(version: String, wallet: String) throws {
    let box = try Sandbox(fixture: version, wallet: wallet)
    let (pin, isBlocked) = (wallet == "passcode" ? "café au lait" : rightPin, wallet == "blocked")

    let status = try box.status()
    #expect(status.number("failures") == (isBlocked ? 4 : 2), "\(status)")
    #expect(status.number("limit") == 4, "\(status)")
    #expect(status.text("fingerprint") == "on")
    #expect(status.text("on_limit") == (wallet == "file" ? "wipe" : "block"))
    let first = try box.verify(pin)
    // Version 1 cannot show who turned it on, so the owner hears of it once.
    #expect(first.err.contains("fingerprint is on") == (version == "version-1" && !isBlocked))
    #expect(try !box.verify(pin).err.contains("fingerprint"))
    #expect(try box.status().text("fingerprint") == "on")
    #expect(first.status == (isBlocked ? 3 : 0))
    #expect(try box.sh("find home -name '*.damaged-*'").out.isEmpty)

    let contents = """
      pinctl secret get password --pin-file pin; pinctl secret get binary --pin-file pin
      pinctl confirm phrase --pin-file pin; minisign -Vq -p \(wallet).pub -m phrase; pinctl public-key | cmp - \(wallet).pub
      """
    let expected = Data("hunter2".utf8) + [0, 255, 10]
    try box.write("pin", pin)
    if !isBlocked { #expect(try box.must(contents).bytes == expected) }
    try box.must("pinctl reset-via-seed --seed-file phrase --new-pin-file pin")
    #expect(try box.must(contents).bytes == expected)
  }

  @Test(arguments: versions, ["file", "keyring", "tpm", "server"])
  func canBeBackedUpAndRotated(version: String, wallet: String) throws {
    let box = try Sandbox(fixture: version, wallet: wallet)
    try box.write("other", otherPhrase)
    try box.must(
      "pinctl backup copy; pinctl rotate --seed-file other --old-seed-file phrase", rightPin, newPin
    )
    #expect(try box.must("pinctl secret get password --pin-file -", newPin).out == "hunter2")
    let events = try box.must("pinctl history --json --pin-file - | jq -r .events[].event", newPin)
    #expect(events.out.contains("wrong-pin\nwrong-pin\n"))
    #expect(events.out.contains("rotated"))

    try box.must("pinctl restore copy --wallet again --backend file", phrase, rightPin)
    let secret = try box.must("pinctl secret get password --wallet again --pin-file pin")
    #expect(secret.out == "hunter2")
  }

  @Test(arguments: versions.filter { $0 >= "version-4" })
  func earlierValuesTheLedgerAndTheAutomaticBackupOpenWhole(version: String) throws {
    let box = try Sandbox(fixture: version, wallet: "keyring")
    #expect(try box.status().text("automatic_backup")?.hasSuffix("/keyring.backup") == true)
    let lines = """
      pinctl payments --json --pin-file pin | jq -r .payments[].memo
      pinctl secret undo password --pin-file pin; pinctl secret get password --pin-file pin
      """
    #expect(try box.must(lines).out == "Rent for May\nearlier")
    box.environment["PINCTL_WALLET"] = "again"
    try box.must(
      "pinctl restore keyring.backup --backend file --seed-file phrase --new-pin-file pin")
    #expect(try box.must(lines).out == "Rent for May\nearlier")
  }

  /// The first two sets have no signers.
  @Test(arguments: versions.filter { $0 >= "version-3" }, ["file", "tpm"])
  func signersOpenWhole(version: String, wallet: String) throws {
    let box = try Sandbox(fixture: version, wallet: wallet)
    try box.write("tx", payment)
    let signed = try box.must("pinctl sign payer tx --pin-file pin")
    #expect(signed.out.hasPrefix("locked{"))
    #expect(!signed.err.contains("no record"))
    let recorded =
      "pinctl history --json --pin-file pin | jq -j '.events[].approval.recipients[0].payee // empty'"
    #expect(try box.must(recorded).out == "rentrent")
    box.environment["PINCTL_WALLET"] = "again"
    try box.must(
      "pinctl restore \(wallet).backup --backend file --seed-file phrase --new-pin-file pin")
    let rules =
      "pinctl signer show payer --json --pin-file pin | jq -c '.signer | [.chains, .known_payees, .max_amount, .max_per_day, .locked]'"
    #expect(try box.must(rules).out == #"[["1"],true,{"ETH":"1"},{"ETH":"2"},true]"# + "\n")
  }

  /// Version 1 had neither backups nor a history.
  @Test(arguments: versions.filter { $0 != "version-1" }, ["file", "passcode", "tpm"])
  func backupsAndHistoriesOpenWhole(version: String, wallet: String) throws {
    let box = try Sandbox(fixture: version, wallet: wallet)
    let status = try box.status()
    #expect(status.text("last_backup") != nil, "\(status)")
    #expect(status.json["secrets_changed_since_backup"] as? Bool == false)

    try box.write("pin", wallet == "passcode" ? "café au lait" : rightPin)
    let history = "pinctl history --json --pin-file pin | jq -c '.events[] | [.event, .detail]'"
    let released = #"["released","'password' to standard output"]"#
    #expect(try box.must(history).out.contains(released))

    // The right PIN has migrated `secrets`, which is no change of the owner's.
    #expect(try box.status().json["secrets_changed_since_backup"] as? Bool == false)
    try box.must(
      "cp \(wallet).backup nightly; pinctl secret remove binary --pin-file pin; pinctl backup nightly"
    )

    box.environment["PINCTL_WALLET"] = "again"
    try box.must(
      "pinctl restore \(wallet).backup --backend file --seed-file phrase --new-pin-file pin")
    #expect(try box.must(history).out.contains(released))
    #expect(try box.must("pinctl secret get binary --pin-file pin").bytes == Data([0, 255, 10]))
    try box.must("pinctl public-key | cmp - \(wallet).pub")
  }
}
