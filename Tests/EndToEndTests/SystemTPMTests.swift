import Backend
import Foundation
import Pin
import Sodium
import TestSupport
import Testing
import WalletFormats

@Suite(.enabled(if: isRoot)) struct SystemServiceWithATPM {
  /// Whether anything in the service's files confirms the right PIN, for someone who has the home too.
  private func diskConfirmsThePin(in box: Sandbox) throws -> Bool {
    let keys = try KeysFile(stored: SecretBytes(try box.bytes(box.data + "/keys")))
    let enrolment = try Enrolment(
      stored: SecretBytes(try box.bytes(box.state + "/" + Enrolment.fileName(id: keys.enrolmentID)))
    )
    let hash = try HashedPin(
      Pin(SecretBytes(rightPin.utf8), kind: .digits), salt: keys.pinSalt, cost: .cheapest)
    let pinKeys = keys.pinKeys(from: hash, deviceKey: enrolment.deviceKey)
    let disk = try box.must("cat system/*").bytes
    let stored = try box.must("sqlite3 system/pins.db 'SELECT hex(counter) FROM enrolments'").out
      .dropLast(65).suffix(64)
    let share = try #require(SecretBytes(hex: stored.utf8).flatMap { Key($0) })
    return pinKeys.slotKey(share: share).open(keys.pinSlot) != nil
      || [Counter.digest(of: pinKeys.proof), pinKeys.proof.withBytes(Array.init)].contains {
        disk.range(of: Data($0)) != nil
      }
  }

  @Test(arguments: [true, false])
  func onlyWithATPMAStolenDiskAllowsNoGuessing(hasTPM: Bool) throws {
    let box = try Sandbox(system: "", withTPM: hasTPM)
    #expect(try box.status().json["in_tpm"] as? Bool == hasTPM)
    #expect(try diskConfirmsThePin(in: box) == !hasTPM)
  }

  @Test func theChipsCountOutlastsARestoredSystem() throws {
    let box = try Sandbox()
    try box.startTPM()
    var service = try box.startSystem()
    func restart(doing script: String) throws {
      service.send(SIGTERM)
      service.wait()
      try box.must(script)
      service = try box.startSystem()
    }
    try box.enrol("--delay-after 2 --delay 3600 --limit 3")
    try restart(doing: "cp -a system saved-system")
    try box.save()
    try box.fail(times: 2)
    try restart(doing: "rm -r system; cp -a saved-system system")
    try box.restore()
    #expect(try box.failures() == 2)
    #expect(try box.verify(rightPin).status == 2)
  }

  @Test func aWalletLeavesTheChipOnlyByAReset() throws {
    let box = try Sandbox()
    var chip = try box.startTPM()
    try box.startSystem()
    try box.enrol("--delay 0")
    try box.must("pinctl secret set a --pin-file pin", "hunter2")
    try box.must("pinctl set-pin --keep-pin --pin-file pin")
    #expect(try box.tpmHandles().count == 1)

    // With an owner password, the chip checks PINs and takes no new one.
    try box.must("tpm2_changeauth -c o secret")
    #expect(try box.sh("pinctl set-pin", rightPin, newPin).ended(69, "Nothing was changed"))
    #expect(try box.verify(rightPin).status == 0)
    try box.must("tpm2_changeauth -c o -p secret")

    chip.send(SIGTERM)
    chip.wait()
    #expect(try box.sh("pinctl verify", rightPin).ended(69, "keeps this wallet in the TPM"))
    #expect(try box.sh("pinctl reset-via-seed", phrase, newPin).ended(0, "now goes without"))
    #expect(try box.must("pinctl secret get a --pin-file -", newPin).out == "hunter2")

    chip = try box.startTPM()
    try box.must("pinctl set-pin", newPin, rightPin)
    #expect(try box.must("pinctl status").out.contains("system, in the TPM"))
    #expect(try box.tpmHandles().count == 1)
    try box.must("pinctl destroy --yes --pin-file pin")
    #expect(try box.tpmHandles() == [])
  }

  @Test func aChipThatFailsInAnAttemptCostsNoTry() throws {
    let box = try Sandbox(system: "", withTPM: true)
    try box.must("mv tpm real")
    // Only an attempt loads an object.
    let relay = try Relay(at: box.path + "/tpm", to: box.path + "/real") {
      $0.dropFirst(6).starts(with: [0, 0, 1, 0x57])
        ? .answer([0x80, 1, 0, 0, 0, 10, 0, 0, 1, 1]) : .pass
    }
    defer { relay.stop() }
    #expect(try box.verify(rightPin).status == 69)
    #expect(try box.failures() == 0)
  }

  @Test func itLeavesMostOfTheChipToOthers() throws {
    let box = try Sandbox(system: "", withTPM: true)
    for name in ["b", "c", "d"] { try box.enrol("--wallet \(name)") }
    try box.must("pinctl set-pin", rightPin, newPin)
    #expect(
      try box.must("pinctl status --all --json | jq -c '[.wallets[].in_tpm]'").out
        == "[true,true,false,true]\n")
    #expect(try box.tpmHandles().count == 3)
  }

  @Test func aMoveFromTheTPMBackendStaysInAChip() throws {
    let box = try Sandbox(backend: .tpm)
    try box.must("mkdir elsewhere; ln -s ../tpm ../tpm.ctrl elsewhere")
    try box.must("pinctl set-pin --keep-pin --pin-file pin --tpm swtpm:path=$PWD/elsewhere/tpm")
    try box.must("mv tpm tpm.ctrl elsewhere")
    try box.startSystem()
    #expect(
      try box.sh("pinctl set-pin --backend system", rightPin, newPin).ended(
        69, "cannot keep it in one"))
  }
}
