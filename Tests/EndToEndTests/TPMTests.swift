import Backend
import Foundation
import Synchronization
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
    #expect(try box.sh(write + " o").status != 0)
    #expect(try box.sh(write + " \(index)").status != 0)
    #expect(try box.failures() == 3)

    try box.write(
      "policy",
      Data(
        stride(from: 0, to: 64, by: 2).compactMap {
          UInt8(policy.dropFirst($0).prefix(2), radix: 16)
        }))
    let define =
      "tpm2_nvundefine \(index); tpm2_nvdefine \(index) -s 8 -L policy -p mine -a 'nt=pinfail|policywrite|ownerread|authread|no_da"
    try box.must(define + "'")
    #expect(try box.sh(write + " o").status != 0)
    #expect(try box.sh(write + " \(index) -P mine").status != 0)
    #expect(try describe("name") != name)
    #expect(try box.verify(rightPin).status == 5)
    try box.must(define + "|ownerwrite'; \(write) o")
    #expect(try describe("name") != name)
    #expect(try box.verify(rightPin).status == 5)

    // That index is someone else's now.
    try box.must("pinctl reset-via-seed; pinctl destroy --yes --pin-file pin", phrase, rightPin)
    #expect(try box.tpmHandles() == [index])
  }

  /// The index of version 1 is the control: the same commands do read it.
  @Test(arguments: [false, true])
  func noPolicySessionAuthorisesTheIndex(isVersion1: Bool) throws {
    let box = isVersion1 ? try Sandbox.withVersion1TPM() : try Sandbox(backend: .tpm)
    let index = try #require(try box.tpmHandles().first)
    // All that a thief has of the policy is in the enrolment: the digest, and whatever follows it.
    try box.must(
      """
      policy=$(tpm2_nvreadpublic \(index) | sed -n 's/^ *authorization policy: //p' | tr A-F a-f)
      cat $(find . -path '*/tpm@*.enrolment' -o -path '*/default@*.enrolment') | od -An -v -tx1 | tr -d ' \\n' |
        grep -oP "$policy\\K.{64}" | tr a-f A-F | basenc --base16 -d > branch
      """)
    func succeeds(_ policy: String, then use: String) throws -> Bool {
      try box.must("tpm2_startauthsession --policy-session -S session; \(policy)")
      return try box.sh("\(use); status=$?; tpm2_flushcontext session; exit $status").status == 0
    }
    let read = "tpm2_nvread \(index) -P session:session"
    let readBranch = "tpm2_policycommandcode -S session -L read TPM2_CC_NV_Read"
    #expect(
      try succeeds("\(readBranch); tpm2_policyor -S session -l sha256:read,branch", then: read)
        == isVersion1)
    #expect(try !succeeds(readBranch, then: read))
    #expect(try !succeeds("true", then: read))
    let write = "head -c 8 branch | tpm2_nvwrite -i - \(index) -P session:session"
    #expect(
      try !succeeds(
        "tpm2_policynvwritten -S session c; tpm2_policycommandcode -S session TPM2_CC_NV_Write",
        then: write))
  }

  /// A bound session's key is made from the index's password, which would allow offline tests too.
  @Test(arguments: ["--hmac-session", "--policy-session"])
  func noSessionBindsToTheIndex(kind: String) throws {
    let box = try Sandbox(backend: .tpm)
    let index = try #require(try box.tpmHandles().first)
    let bind = "tpm2_startauthsession \(kind) -S session --bind-context"
    try box.must("tpm2_nvdefine 0x1500001 -s 8; \(bind) 0x1500001; tpm2_flushcontext session")
    #expect(try box.sh("\(bind) \(index)").status != 0)
  }

  @Test func readingTheCountLeavesIt() throws {
    let box = try Sandbox(backend: .tpm, "--delay 0")
    try box.fail(times: 3)
    let read = "tpm2_nvread -C o \(try box.tpmHandles()[0]) | od -An -tx1"
    #expect(
      try box.must("\(read); \(read)").out
        == String(repeating: " 00 00 00 03 00 00 00 0a\n", count: 2))
  }

  @Test func anOwnerPasswordThatPinctlLacksStopsNoCheck() throws {
    let box = try Sandbox(backend: .tpm, "--delay 0 --limit 3")
    try box.must("tpm2_changeauth -c o secret")
    try box.fail(times: 2)
    #expect(try box.sh("pinctl status").ended(0, "may have been more failures"))
    #expect(try box.sh("pinctl verify", rightPin).ended(0, "after 2 wrong attempts"))
    try box.save()
    let statuses = try (0..<5).map { _ in
      try box.restore()
      return try box.verify(wrongPin).status
    }
    #expect(statuses == [1, 1, 1, 3, 3])
    #expect(try box.status().status == 3)
  }

  @Test func theOwnerPasswordCrossesTheBusInSaltedSessionsOnly() throws {
    let box = try Sandbox()
    try box.startTPM()
    try box.must(
      "for h in o e; do tpm2_changeauth -c $h 'owner secret'; done; echo 'owner secret' > owner")
    let commands = Mutex<[[UInt8]]>([])
    let relay = try Relay(at: box.path + "/bus", to: box.path + "/tpm") { command in
      commands.withLock { $0.append(command) }
      return .pass
    }
    defer { relay.stop() }
    try box.must("ln -s tpm.ctrl bus.ctrl")
    try box.enrol("--backend tpm --tpm swtpm:path=bus --tpm-owner-file owner")
    try box.must("pinctl destroy --yes --pin-file pin")

    let seen = commands.withLock { $0 }
    let (startSession, noKey): ([UInt8], [UInt8]) = ([0, 0, 1, 0x76], [0x40, 0, 0, 7])
    // The session's type comes before six bytes of cipher and two of hash. Zero is HMAC.
    let hmacSessions = seen.filter { $0[6...].starts(with: startSession) && $0[$0.count - 9] == 0 }
    #expect(hmacSessions.count > 5)
    #expect(!hmacSessions.contains { $0[10...].starts(with: noKey) })
    #expect(!seen.contains { $0.contains(Array("owner secret".utf8)) })
  }

  /// A relay answers each NV_Read with a count of zero, as a chip does that drops or clears it.
  @Test func aChipThatLosesTheCountIsRefused() throws {
    let box = try Sandbox()
    try box.startTPM()
    let zeroOfTwo: [UInt8] = [0, 0, 0, 10, 0, 8, 0, 0, 0, 0, 0, 0, 0, 2]
    let relay = try Relay(at: box.path + "/bad", to: box.path + "/tpm") {
      $0.dropFirst(6).starts(with: [0, 0, 1, 0x4e])
        ? .answer([0x80, 2, 0, 0, 0, 29, 0, 0, 0, 0] + zeroOfTwo + [0, 0, 1, 0, 0]) : .pass
    }
    defer { relay.stop() }
    let run = try box.sh(
      "ln -s tpm.ctrl bad.ctrl; pinctl set-pin \(cheap) --backend tpm --tpm swtpm:path=bad",
      rightPin)
    #expect(run.ended(69, "does not keep the count"), "\(run)")
    #expect(try box.status().status == 4)
    #expect(try box.tpmHandles().isEmpty)
  }

  @Test(.waitsInRealTime) func fullSlotsHaveAWayOut() throws {
    let box = try Sandbox(backend: .tpm)
    try box.must("while tpm2_createprimary -C n -G ecc; do :; done")
    #expect(try box.sh("pinctl verify", rightPin).ended(69, "tpm2_flushcontext -t"))
    try box.must("tpm2_flushcontext -t; tpm2_flushcontext -l")
    #expect(try box.failures() == 0)
    #expect(try box.verify(rightPin).status == 0)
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
    #expect(try box.failures() == 2)
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test(.waitsInRealTime) func anOldLockoutFileSkipsNoWait() throws {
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
    #expect(try box.sh("pinctl verify", rightPin).ended(cause == "another TPM" ? 69 : 5, cause))
    #expect(
      try box.sh("pinctl reset-via-seed && pinctl verify", phrase, newPin, newPin).status == 0)
  }

  @Test func fullNVSpaceIsNamed() throws {
    let box = try Sandbox()
    let options = try box.startBackend(.tpm)
    try box.must(
      "n=1; for size in 2048 128 8; do while tpm2_nvdefine $((++n)) -s $size; do :; done; done")
    #expect(
      try box.sh("pinctl set-pin \(cheap) \(options)", rightPin).ended(69, "NV space is full"))
    #expect(try box.status().status == 4)
  }

  /// swtpm has them, so a relay answers NV_DefineSpace as a chip without them does: with
  /// TPM_RC_ATTRIBUTES, or in revision 1.16 with TPM_RC_RESERVED_BITS.
  @Test(arguments: [UInt8(0xc2), 0xe1])
  func aChipWithoutPinIndicesIsNamed(code: UInt8) throws {
    let box = try Sandbox()
    try box.startTPM()
    let relay = try Relay(at: box.path + "/old", to: box.path + "/tpm") {
      $0.dropFirst(6).starts(with: [0, 0, 1, 0x2a])
        ? .answer([0x80, 1, 0, 0, 0, 10, 0, 0, 2, code]) : .pass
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
}
