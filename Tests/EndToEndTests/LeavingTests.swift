import Backend
import Foundation
import Sodium
import TestSupport
import Testing

/// What a wallet leaves behind, and what its owner is told, when its backend or its certificate changes.
@Suite struct Leaving {
  @Test(arguments: [
    "set-pin --backend file --allow-weak --pin-file pin < new",
    "reset-via-seed --backend file --seed-file phrase < new",
    "destroy --yes --pin-file pin",
  ])
  func noSiblingStaysOnTheServer(command: String) throws {
    let box = try Sandbox(filledOn: .server)
    // Someone with a copy of the token uses it as an invite.
    try box.write("invite", try Forger(box: box).handle.bytes.hex)
    try box.enrolDirectly(delay: 0, limit: 10)
    #expect(try box.serverEnrolments() == 2)
    #expect(try !box.must("pinctl " + command).err.contains("enrolment"))
    #expect(try box.serverEnrolments() == 0)
  }

  /// The try at the second address is cut short, and stays on record beside the enrolment in use.
  @Test func aSecondAddressOfTheSameServerNeverEndsTheEnrolmentInUse() throws {
    let box = try Sandbox(filledOn: .server)
    try box.must("ln -s server.sock alias.sock; rm invite")
    let move = "pinctl set-pin --keep-pin --pin-file pin --server unix:alias.sock"
    try box.sh("strace -o trace -P \(box.data)/.keys.tmp -e inject=write:signal=KILL " + move)
    try box.must("pinctl set-pin --pin-file pin < new")
    for _ in 1...2 { #expect(try box.must("pinctl verify < new").err == "PIN accepted.\n") }
    #expect(try box.serverEnrolments() == 1)
  }

  @Test(arguments: [
    "verify --pin-file pin", "set-pin --keep-pin --pin-file pin",
    "reset-via-seed --seed-file phrase < pin",
    "reset-via-seed --backend file --seed-file phrase < pin",
  ])
  func eachMoveFromTheOldTPMIndexAdvisesANewPinAndARotation(command: String) throws {
    let said = try Sandbox.withVersion1TPM().must("pinctl " + command).err
    #expect(said.contains("choose a new PIN"))
    #expect(said.contains("'pinctl rotate'"))
  }

  @Test func aResetFromABackendThatCanBeCopiedAdvisesARotation() throws {
    let box = try Sandbox(wallet: "")
    let reset = "pinctl reset-via-seed --seed-file phrase --new-pin-file pin "
    #expect(try !box.must(reset).err.contains("rotate"))
    #expect(try box.must(reset + box.startBackend(.tpm)).err.contains("'pinctl rotate'"))
  }

  @Test(arguments: [
    ("pinctl backup copy; rm -r .local", "restore copy"),
    ("rm -r .local", "set-pin --backend server --server unix:server.sock \(cheap)"),
    ("pinctl-server revoke --database pins.db unnamed", "reset-via-seed"),
  ])
  func aFullDiskSpendsNoInvite(preparation: String, command: String) throws {
    let box = try Sandbox(filledOn: .server)
    try box.must(preparation)
    try box.invite()
    let line = "pinctl \(command) --seed-file phrase --new-pin-file pin --invite-file invite"
    let full = "strace -o trace -P \(box.data)/.keys.tmp -e inject=write:error=ENOSPC "
    for _ in 1...2 { #expect(try box.sh(full + line).ended(74, "No space")) }
    #expect(try !box.must(line).err.contains("Warning"))
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
    #expect(try box.serverEnrolments() == (command == "reset-via-seed" ? 1 : 2))
  }

  @Test(arguments: ["true", "pinctl reset-via-seed --seed-file phrase < pin"])
  func aCertificateThatChangedInPlaceWorksAndIsToldOfOnce(meanwhile: String) throws {
    let box = try Sandbox()
    for name in ["real", "other"] { try box.makeCertificate(name) }
    let address = try box.startServer("--listen 127.0.0.1:0 --cert real.pem --key real.key").address
    try box.must("cp real.pem trusted.pem")
    try box.enrol(
      "--backend server --invite-file invite --server \(address) --server-ca trusted.pem")
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
    try box.must("cat other.pem >> trusted.pem; " + meanwhile)
    #expect(try !box.verify(wrongPin).err.contains("trusted.pem"))
    #expect(
      try box.sh("pinctl verify < pin").ended(
        0, "trusted.pem, by which this wallet knows its server, has changed"))
    #expect(try box.must("pinctl verify < pin").err == "PIN accepted.\n")
  }

  @Test(arguments: [
    "rm .local/share/pinctl/default/keys; pinctl reset-via-seed",
    "pinctl backup copy; rm -r .local; pinctl restore copy --invite-file invite",
  ])
  func aRecoveryThatCannotCheckTheCertificateSaysSo(recovery: String) throws {
    let box = try Sandbox()
    try box.makeCertificate("real")
    let address = try box.startServer("--listen 127.0.0.1:0 --cert real.pem --key real.key").address
    try box.enrol("--backend server --invite-file invite --server \(address) --server-ca real.pem")
    try box.invite()
    #expect(try box.sh(recovery + " --seed-file phrase < pin").ended(0, "no record of what"))
  }
}
