import Foundation
import TestSupport
import Testing

/// Each trouble has its own cause, and each test follows the hint to see that it works.
@Suite struct TPMHints {
  @Test(arguments: [
    "printf secret > password; tpm2_changeauth -c e -p file:password",
    "pinctl reset-via-seed --seed-file phrase < pin",
  ])
  func anEndorsementPasswordThatCameLater(step: String) throws {
    let box = try Sandbox(backend: .tpm)
    let run = try box.sh("tpm2_changeauth -c e secret; pinctl verify < pin")
    #expect(run.ended(69, "endorsement hierarchy has been given a password"), "\(run)")
    #expect(try box.failures() == 0)
    #expect(try box.must(step + " 2> /dev/null; pinctl verify < pin").err == "PIN accepted.\n")
    #expect(try box.tpmHandles().count == 1)
  }

  @Test func anEndorsementHierarchyThatIsOff() throws {
    let box = try Sandbox(backend: .tpm)
    let run = try box.sh("tpm2_hierarchycontrol -C e ehEnable clear; pinctl verify < pin")
    #expect(run.ended(69, "endorsement hierarchy is switched off"), "\(run)")
  }

  @Test(.waitsInRealTime) func sessionHandlesThatAreUsedUp() throws {
    let box = try Sandbox(backend: .tpm)
    try box.must("while tpm2_startauthsession -S session; do :; done")
    #expect(try box.sh("pinctl verify < pin").ended(69, "'tpm2_flushcontext -s'"))
    #expect(try box.must("tpm2_flushcontext -s; pinctl verify < pin").err == "PIN accepted.\n")
  }

  /// swtpm has the command, so a relay refuses it as such a chip does, or the kernel in its place.
  @Test(arguments: [UInt8(0), 0x0b])
  func aChipWithoutPolicyNvWritten(layer: UInt8) throws {
    let box = try Sandbox()
    try box.startTPM()
    let relay = try Relay(at: box.path + "/old", to: box.path + "/tpm") {
      $0.dropFirst(6).starts(with: [0, 0, 1, 0x8f])
        ? .answer([0x80, 1, 0, 0, 0, 10, 0, layer, 1, 0x43]) : .pass
    }
    defer { relay.stop() }
    let run = try box.sh(
      "ln -s tpm.ctrl old.ctrl; pinctl set-pin \(cheap) --backend tpm --tpm swtpm:path=old < pin")
    #expect(run.ended(69, "lacks the command PolicyNvWritten"), "\(run)")
  }

  @Test(arguments: [
    ("nonsense:x", "no transport"), ("swtpm:bogus=1", "does not understand"),
    ("swtpm:path=absent", "program which provides it"),
    ("device:absent", "There is no TPM at absent"),
    ("device:plain", "does not answer as a TPM 2.0"),
  ])
  func aConnectionThatFails(tcti: String, cause: String) throws {
    let run = try Sandbox().sh(
      "touch plain; pinctl set-pin \(cheap) --backend tpm --tpm \(tcti) < pin")
    #expect(run.ended(69, cause), "\(run)")
  }

  @Test func aDeviceThatIsInUse() throws {
    let busy = "strace -f -o trace -P $PWD/tpm0 -e inject=openat:error=EBUSY"
    let run = try Sandbox().sh(
      "touch tpm0; \(busy) pinctl set-pin \(cheap) --backend tpm --tpm device:$PWD/tpm0 < pin")
    #expect(run.ended(69, "Another program is using"), "\(run)")
  }
}
