import Backend
import Foundation
import TestSupport
import Testing

@Suite struct TPM {
  @Test func theOwnerCannotRewriteOrRedefineTheIndex() throws {
    let box = try Sandbox(backend: .tpm, "--delay 0")
    try box.fail(times: 3)
    let index = try #require(try box.tpmHandles().first)
    let describe = { (field: String) in
      try box.must("tpm2_nvreadpublic \(index) | sed -n 's/^ *\(field): //p'").out
    }
    let (name, policy) = (try describe("name"), try describe("authorization policy").dropLast())
    let write = "printf '\\0\\0\\0\\0\\0\\0\\0\\x64' | tpm2_nvwrite -i - \(index) -C"
    #expect(
      try box.sh(write + " o").status != 0 && box.sh(write + " \(index)").status != 0
        && box.failures() == 3)

    try box.write(
      "policy",
      Data(
        stride(from: 0, to: 64, by: 2).compactMap {
          UInt8(policy.dropFirst($0).prefix(2), radix: 16)
        }))
    let define =
      "tpm2_nvundefine \(index); tpm2_nvdefine \(index) -s 8 -L policy -p mine -a 'nt=pinfail|policywrite|policyread|authread|no_da"
    try box.must(define + "'")
    #expect(try box.sh(write + " o").status != 0 && box.sh(write + " \(index) -P mine").status != 0)
    #expect(try describe("name") != name && box.verify(rightPin).status == 5)
    try box.must(define + "|ownerwrite'; \(write) o")
    #expect(try describe("name") != name && box.verify(rightPin).status == 5)

    // That index is someone else's now.
    try box.must("pinctl reset-via-seed; pinctl destroy --yes --pin-file pin", phrase, rightPin)
    #expect(try box.tpmHandles() == [index])
  }

  @Test func leavesTheSharedLockoutAndTheSlotsAlone() throws {
    let box = try Sandbox(backend: .tpm, "--delay 0")
    try box.fail(times: 10)
    #expect(
      try box.must("tpm2_getcap properties-variable").out.contains("TPM2_PT_LOCKOUT_COUNTER: 0x0\n")
    )
    #expect(try ["transient", "loaded-session", "persistent"].flatMap(box.tpmHandles).isEmpty)
  }

  @Test func theCountOutlastsAPowerCut() throws {
    let box = try Sandbox()
    let chip = try box.startTPM()
    try box.enrol(box.options(for: .tpm))
    try box.save()
    try box.fail(times: 2)
    chip.send(SIGKILL)
    chip.wait()
    try box.startTPM()
    try box.restore()
    #expect(try box.failures() == 2 && box.verify(rightPin).status == 0)
  }

  @Test func anOldLockoutFileSkipsNoWait() throws {
    let box = try Sandbox(backend: .tpm, "--delay-after 2 --delay 2 --max-delay 2")
    try box.fail(times: 2)
    try box.must("cp \(box.data)/lockout old; pinctl verify --wait", rightPin)
    #expect(try box.sh("cp old \(box.data)/lockout; pinctl verify", wrongPin).status == 2)
  }

  @Test(arguments: ["o", "o e"])
  func worksWithPasswordsSet(hierarchies: String) throws {
    let box = try Sandbox()
    let options = try box.startBackend(.tpm)
    try box.must(
      "for h in \(hierarchies); do tpm2_changeauth -c $h 'owner secret'; done; echo 'owner secret' > owner"
    )
    for wrong in ["", "--tpm-owner-file pin"] {
      #expect(
        try box.sh("pinctl set-pin \(cheap) \(options) \(wrong)", rightPin).ended(
          69, "--tpm-owner-file"))
    }
    try box.enrol(options + " --tpm-owner-file owner")
    try box.must("pinctl set-pin; pinctl verify", rightPin, newPin, newPin)
    #expect(try box.tpmHandles().count == 1)
    try box.must("mv owner moved; pinctl destroy --yes --pin-file - --tpm-owner-file moved", newPin)
    #expect(try box.tpmHandles().isEmpty)
  }

  @Test(arguments: ["was cleared", "another TPM", "index was removed"])
  func aLostEnrolmentNamesItsCause(cause: String) throws {
    let box = try Sandbox(backend: .tpm)
    switch cause {
    case "was cleared": try box.must("tpm2_clear")
    case "another TPM": try box.startTPM(state: "other")
    default: try box.must("tpm2_nvundefine \(try box.tpmHandles()[0])")
    }
    #expect(try box.sh("pinctl verify", rightPin).ended(5, cause))
    #expect(
      try box.sh("pinctl reset-via-seed && pinctl verify", phrase, newPin, newPin).status == 0)
  }

  @Test func fullNVSpaceIsNamed() throws {
    let box = try Sandbox()
    let options = try box.startBackend(.tpm)
    try box.must(
      "n=1; for size in 2048 128 8; do while tpm2_nvdefine $((++n)) -s $size; do :; done; done")
    #expect(
      try box.sh("pinctl set-pin \(cheap) \(options)", rightPin).ended(69, "NV space is full")
        && box.status().status == 4)
  }

  /// swtpm has them, so a relay answers NV_DefineSpace as a chip without them does.
  @Test func aChipWithoutPinIndicesIsNamed() throws {
    let box = try Sandbox()
    try box.startTPM()
    let relay = try Relay(at: box.path + "/old", to: box.path + "/tpm") {
      $0.dropFirst(6).starts(with: [0, 0, 1, 0x2a])
        ? .answer([0x80, 1, 0, 0, 0, 10, 0, 0, 2, 0xc2]) : .pass
    }
    defer { relay.stop() }
    #expect(
      try box.sh(
        "ln -s tpm.ctrl old.ctrl; pinctl set-pin \(cheap) --backend tpm --tpm swtpm:path=old",
        rightPin
      ).ended(69, "no PIN-fail indices"))
  }

  @Test func aMissingPermissionNamesTheGroup() throws {
    let box = try Sandbox()
    let run = try box.sh(
      "touch tpmrm0; chmod 0 tpmrm0; \(withoutPrivileges) pinctl set-pin \(cheap) --backend tpm --tpm device:$PWD/tpmrm0",
      rightPin)
    #expect(run.ended(69, "tss group"), "\(run)")
  }

  @Test func aFirstSetPinRecommendsAUsableTPM() throws {
    let script =
      "mount -t tmpfs none /dev; pinctl set-pin \(cheap) < pin; echo then >&2; touch /dev/tpmrm0; pinctl set-pin --wallet b \(cheap) < pin"
    let parts = try Sandbox().must("unshare \(isRoot ? "" : "-Ur") --mount bash -e", script).err
      .components(separatedBy: "then\n")
    #expect(parts.map { $0.contains("--backend tpm") } == [false, true])
  }
}
