import Backend
import Foundation
import TestSupport
import Testing

/// A way to hide a wallet's part in its backend, and to bring it back.
enum Hiding: CaseIterable {
  case storageHierarchyOff, anotherTPM, anotherDatabase, anotherKeyring, keyringOfTheSameName

  var kind: BackendKind {
    switch self {
    case .storageHierarchyOff, .anotherTPM: .tpm
    case .anotherDatabase: .server
    case .anotherKeyring, .keyringOfTheSameName: .keyring
    }
  }

  var cause: String {
    switch self {
    case .storageHierarchyOff: "storage hierarchy is switched off"
    case .anotherTPM: "another TPM"
    case .anotherDatabase: "does not know this wallet"
    case .anotherKeyring, .keyringOfTheSameName: "is not open: 'login', in gnome-keyring"
    }
  }

  /// Returns what brings it back.
  func hide(in box: Sandbox) throws -> () throws -> Void {
    switch self {
    case .storageHierarchyOff:
      try box.must("tpm2_hierarchycontrol -C o shEnable clear")
      return { try box.must("tpm2_hierarchycontrol -C p shEnable set") }
    case .anotherTPM:
      try box.must("mkdir first; mv tpm tpm.ctrl first")
      try box.startTPM(state: "second")
      return { try box.must("mv first/* .") }
    case .anotherDatabase:
      try box.must("mv server.sock first")
      try box.start("pinctl-server serve --database typo.db --socket server.sock", log: "typo.log")
      try eventually("it starts") { box.read("typo.log").contains("event=start") }
      return { try box.must("mv first server.sock") }
    case .anotherKeyring:
      // A second session, whose provider has no keyring but its own passing one.
      try box.must("mv session-bus first; mkdir -m 700 empty")
      try box.startBus("session-bus")
      try box.start(
        "env HOME=$PWD/empty XDG_RUNTIME_DIR=$PWD/empty gnome-keyring-daemon --foreground --components=secrets"
      )
      try box.waitForName("org.freedesktop.secrets", onBus: "session-bus")
      return { try box.must("mv first session-bus") }
    case .keyringOfTheSameName:
      try box.must("mv session-bus first")
      try box.startKeyring(home: "elsewhere")
      return { try box.must("mv first session-bus") }
    }
  }
}

@Suite struct OutOfSight {
  @Test(arguments: Hiding.allCases)
  func aHealthyWalletIsNeitherDamagedNorDestroyed(hiding: Hiding) throws {
    let box = try Sandbox(filledOn: hiding.kind)
    let bringBack = try hiding.hide(in: box)
    let before = try box.files()
    for command in ["verify < pin", "status", "destroy --yes --seed-file phrase"] {
      let run = try box.sh("pinctl " + command)
      #expect(run.ended(69, hiding.cause), "\(command): \(run)")
    }
    #expect(try box.files() == before)
    try bringBack()
    #expect(try box.holdsBothSecrets(pin: "pin"))
  }

  @Test(arguments: Hiding.allCases)
  func aResetKeepsTheEnrolmentUntilItCanBeRetired(hiding: Hiding) throws {
    let box = try Sandbox(filledOn: hiding.kind)
    try box.save()
    let bringBack = try hiding.hide(in: box)
    #expect(
      try box.sh("pinctl reset-via-seed --backend file", phrase, newPin).ended(
        0, "tries to retire it"))
    try bringBack()
    #expect(try box.must("pinctl verify < new").err == "PIN accepted.\n")
    #expect(try box.enrolments(in: hiding.kind) == 0)
    try box.restore()
    #expect(try box.sh("pinctl secret get a --pin-file pin").status == 5)
  }

  /// Nothing in its handle says which keyring it was.
  @Test func anItemOfAnEarlierReleaseIsNeverTakenForGone() throws {
    let box = try Sandbox(fixture: "version-2", wallet: "keyring")
    try box.must("secret-tool clear application pinctl")
    #expect(try box.sh("pinctl verify < pin").ended(69, "none of the keyrings that are open"))
    #expect(
      try box.sh("pinctl reset-via-seed --seed-file phrase < pin").ended(0, "tries to retire it"))
  }

  @Test func aCounterBehindALinkToAnUnmountedDiskStaysOnRecord() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      "mkdir disk; mv \(box.state)/*.counter disk; ln -s ~/disk/*.counter \(box.state); mv disk away"
    )
    #expect(
      try box.sh("pinctl reset-via-seed --force", phrase, newPin).ended(0, "tries to retire it"))
    #expect(try box.must("mv away disk; pinctl verify < new; ls disk").out == "")
  }

  @Test func onlyForceDestroysAWalletWhoseCounterIsOnAnUnmountedDisk() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      "mkdir disk; mv \(box.state)/*.counter disk; ln -s ~/disk/*.counter \(box.state); mv disk away"
    )
    let destroy = "pinctl destroy --yes --seed-file phrase"
    #expect(try box.sh(destroy).ended(69, "mount the disk"))
    #expect(
      try box.sh(destroy + " --force").ended(0, "Could not finish removing the backend's part"))
    #expect(try box.status().status == 4)
  }

  @Test(arguments: ["destroy --yes", "reset-via-seed --new-pin-file pin"])
  func aStateFolderThatIsOutOfSightIsToldOf(command: String) throws {
    let box = try Sandbox(filledOn: .tpm)
    try box.must("mv .local/state away")
    #expect(
      try box.sh("pinctl \(command) --seed-file phrase").ended(0, "none was removed from a backend")
    )
  }

  @Test func destroyNamesAnEarlierEnrolmentThatStopsIt() throws {
    let box = try Sandbox(filledOn: .tpm)
    _ = try Hiding.anotherTPM.hide(in: box)
    try box.must("pinctl reset-via-seed --backend file", phrase, rightPin)
    let stopped = try box.sh("pinctl destroy --yes --pin-file pin")
    #expect(stopped.ended(69, "An earlier enrolment, \(box.state)/"))
    #expect(stopped.err.contains("add --force."))
    try box.must("pinctl destroy --yes --force --pin-file pin")
  }

  @Test func aBlockThatCannotDestroyTheShareSaysSo() throws {
    let box = try Sandbox(backend: .tpm, "--limit 1")
    try box.must("tpm2_changeauth -c o secret")
    #expect(try box.verify(wrongPin).ended(1, "cannot be made to drop this PIN"))
  }
}
