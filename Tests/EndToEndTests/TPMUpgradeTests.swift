import Foundation
import TestSupport
import Testing

extension Sandbox {
  /// The TPM wallet that version 1.0 made, with two failures of four, and its chip.
  static func withVersion1TPM() throws -> Sandbox {
    let box = try Sandbox()
    try box.must("cp -r \(projectRoot)/Tests/Fixtures/version-1/. .; chmod -R go= .")
    box.environment.merge(["PINCTL_HOME": box.path + "/home", "PINCTL_WALLET": "tpm"]) { $1 }
    try box.startTPM()
    return box
  }

  fileprivate func isOnOldIndex() throws -> Bool {
    try status().text("protection")?.contains("testing PINs offline") == true
  }
}

@Suite struct TPMUpgrade {
  @Test func theNextRightPinMovesTheWalletAndAdvisesOnce() throws {
    let box = try Sandbox.withVersion1TPM()
    let old = try box.tpmHandles()
    try box.fail(times: 1)
    #expect(try box.isOnOldIndex())
    #expect(try box.tpmHandles() == old)
    #expect(
      try box.sh("pinctl secret set --allow-weak new --pin-file pin", "value").ended(
        0, "choose a new PIN"))
    #expect(try !box.isOnOldIndex())
    #expect(try box.tpmHandles().count == 1)
    #expect(try box.tpmHandles() != old)
    let again = try box.must(
      "pinctl secret get password --pin-file pin; pinctl public-key | cmp - tpm.pub")
    #expect(again.out == "hunter2")
    #expect(again.err.isEmpty)
    #expect(try box.status().number("limit") == 4)
    #expect(try box.status().text("fingerprint") == "on")
  }

  @Test(arguments: ["signal=KILL", "error=EIO"])
  func aFaultAtAnyStepLeavesTheWalletWhole(fault: String) throws {
    let command = "verify --pin-file pin"
    let calls = try Sandbox.withVersion1TPM().numberedCalls(
      of: command, calls: "write|rename.*|unlink.*")
    #expect(calls.count > 20)
    // The next rename shows a write to a draft. By default the two faults take turns.
    let steps = calls.filter { !$0.call.isWriteToDraft }.enumerated()
      .filter { $0.offset.isMultiple(of: 2) == fault.hasPrefix("signal") }.map(\.element)
    for (point, _) in isThorough ? calls : steps {
      let box = try Sandbox.withVersion1TPM()
      let old = try box.tpmHandles()[0]
      let run = try box.run(command, at: point, fault)
      if try box.sh("flock home/state/tpm@*/lock tpm2_nvreadpublic \(old)").status == 0 {
        #expect(try box.isOnOldIndex(), "\(point): \(run)")
      }
      #expect(
        try box.must("pinctl secret get password --pin-file pin").out == "hunter2",
        "\(point): \(run)")
      #expect(try !box.isOnOldIndex(), "\(point): \(run)")
      #expect(try box.tpmHandles().count == 1, "\(point): \(run)")
    }
  }

  @Test func withoutTheOwnerPasswordTheCheckStillSucceeds() throws {
    let box = try Sandbox.withVersion1TPM()
    try box.must("tpm2_changeauth -c o secret; echo secret > owner")
    #expect(try box.sh("pinctl verify", rightPin).ended(0, "still on an old kind"))
    #expect(try box.isOnOldIndex())
    try box.must("pinctl set-pin --tpm-owner-file owner", rightPin, newPin)
    #expect(try !box.isOnOldIndex())
    #expect(try box.tpmHandles().count == 1)
  }

  @Test func aBlockRemovesTheOldIndex() throws {
    let box = try Sandbox.withVersion1TPM()
    try box.fail(times: 2)
    #expect(try box.tpmHandles().isEmpty)
    #expect(try box.verify(rightPin).status == 3)
    #expect(try box.sh("pinctl reset-via-seed", phrase, newPin).ended(0, "2 secrets kept"))
  }
}
