import Backend
import Coding
import Foundation
import Platform
import SystemProtocol
import TestSupport
import Testing

extension Sandbox {
  /// With the service, and a wallet that no option has put there.
  convenience init(system options: String, withTPM: Bool = false) throws {
    try self.init()
    if withTPM { try startTPM() }
    try startSystem()
    try enrol(options)
  }

  /// Put before a command, so that it runs as that user, in a home of its own.
  fileprivate func user(_ id: Int) throws -> String {
    if !has("bin") {
      try must("chmod 755 . run run/pinctl; chmod 644 phrase; install -D -t bin \(binaries)/pinctl")
    }
    try must("install -d -o \(id) -g \(id) \(id)")
    return
      "setpriv --reuid \(id) --regid \(id) --clear-groups env HOME=$PWD/\(id) PATH=$PWD/bin:/usr/bin"
  }
}

@Suite(.enabled(if: isRoot)) struct SystemServiceWiring {
  @Test func withNoOptionACopyOfTheHomeGainsNoGuess() throws {
    let box = try Sandbox(system: "--delay 0 --limit 3")
    try box.must("pinctl secret set a --pin-file pin", "hunter2")
    #expect(try box.must("pinctl status").out.contains("system, without a TPM"))
    let statuses = try (0..<4).map { _ in
      try box.sh(
        "rm -rf copy; mkdir copy; cp -a .local copy; HOME=$PWD/copy pinctl verify", wrongPin
      ).status
    }
    #expect(statuses == [1, 1, 1, 3])
    #expect(try box.status().text("state") == "blocked")
    try box.must("pinctl reset-via-seed", phrase, newPin)
    #expect(try box.must("pinctl secret get a --pin-file -", newPin).out == "hunter2")
    #expect(try box.systemEnrolments() == 1)
  }

  @Test func aPortableWalletLeavesNothingInTheService() throws {
    let box = try Sandbox()
    try box.startSystem()
    box.environment["PINCTL_HOME"] = box.path + "/portable"
    try box.enrol()
    #expect(try box.status().text("backend") == "file")
    #expect(try box.must("pinctl simulate --scenario clock --json").text("backend") == "file")
    #expect(try box.systemEnrolments() == 0)
  }

  @Test func aSocketThatDoesNotAnswerNeverMeansAFile() throws {
    let box = try Sandbox(wallet: "")
    try box.must("pinctl backup copy; rm -r .local")
    let service = try box.startSystem()
    service.send(SIGKILL)
    service.wait()
    for line in ["set-pin --seed-file phrase", "restore copy --seed-file phrase", "simulate"] {
      #expect(try box.sh("pinctl \(line)", rightPin).ended(69, "does not answer"), "\(line)")
    }
    #expect(try box.status().text("state") == "not-set-up")
  }

  @Test func aSocketThatRootDidNotMakeGetsNothing() throws {
    let box = try Sandbox()
    try box.must("mkdir -p run/pinctl")
    box.hasOwnRun = true
    let other = try box.user(61001)
    try box.must("chown 61001 run/pinctl")
    try box.start(
      "\(other) systemd-socket-activate -l /run/pinctl/socket --accept --inetd cat")
    try eventually("it listens") {
      try box.sh("pinctl leftovers").err.contains("Root did not make")
    }
    #expect(try box.sh("pinctl set-pin", rightPin).ended(69, "Root did not make"))
  }

  @Test func aHomeThatMovesIsToldSoAndThePhraseBringsItBack() throws {
    let box = try Sandbox(system: "")
    try box.must("pinctl secret set a --pin-file pin", "hunter2")
    let other = try box.user(61001)
    try box.must("cp -a .local 61001; chown -R 61001 61001")
    #expect(try box.sh("\(other) pinctl verify", rightPin).ended(69, "by another user"))
    try box.must("\(other) pinctl reset-via-seed", phrase, newPin)
    #expect(try box.must("\(other) pinctl secret get a --pin-file -", newPin).out == "hunter2")
    #expect(try box.verify(rightPin).number("previous_failures") == 0)
    box.hasOwnRun = false
    #expect(try box.sh("pinctl verify", rightPin).ended(69, "reset-via-seed --backend file"))
  }

  @Test func restoreTakesTheServiceWhereThereIsOne() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "pinctl secret set --allow-weak a --pin-file pin; pinctl backup from-file", "hunter2")
    try box.startSystem()
    let restored = try box.must("pinctl restore from-file --wallet b --json", phrase, newPin)
    #expect(restored.text("backend") == "system")
    #expect(!restored.err.contains("Warning"))
    try box.must("pinctl backup from-system --wallet b")
    box.hasOwnRun = false
    let without = try box.must("pinctl restore from-system --wallet c --json", phrase, newPin)
    #expect(without.text("backend") == "file")
    #expect(without.err.contains("Warning: Without the system service"))
  }

  @Test func leftoversAreListedAndRetiredAndAWalletIsNone() throws {
    let box = try Sandbox(system: "")
    try box.must("HOME=$PWD/gone pinctl set-pin --seed-file phrase \(cheap) < pin")
    let ids = try box.must("pinctl leftovers --json | jq -r '.leftovers[].id'").out.split(
      separator: "\n")
    try #require(ids.count == 1)
    let own = try box.must("HOME=$PWD/gone pinctl leftovers").out.prefix(8)
    #expect(try box.sh("pinctl leftovers --retire \(own)").ended(65, "Nothing was retired"))
    for variable in ["PINCTL_HOME", "XDG_STATE_HOME"] {
      #expect(try box.sh("\(variable)=$PWD/other pinctl leftovers --retire \(own)").status == 65)
    }
    try box.must("pinctl leftovers --retire \(ids[0])")
    #expect(try box.systemEnrolments() == 1)
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test func itExitsWhenIdleAndTheCountStands() throws {
    let box = try Sandbox(system: "--delay 0")
    try box.fail(times: 2)
    try box.must("cp -a system second")
    let service = try box.start(
      "systemd-socket-activate -l $PWD/idle.sock pinctl-system serve --state second --tpm \(box.tcti) --idle 1"
    )
    let backend = SystemBackend(BackendSettings(kind: .system, address: box.path + "/idle.sock"))
    try eventually("it answers") { (try? backend.leftovers(besides: []))?.count == 1 }
    try eventually("it exits") { service.hasEnded }
    #expect(service.wait() == 0)
    #expect(
      try box.must(
        "pinctl-server list --database second/pins.db --json | jq .enrolments[0].failures"
      ).out == "2\n")
  }

  @Test func silentAndSlowCallersHoldUpNobodyElse() throws {
    let box = try Sandbox()
    try box.startSystem()
    let other = try box.user(61001)
    try box.must("\(other) pinctl set-pin --seed-file phrase \(cheap)", rightPin)
    let held = try (0..<200).map { _ in try connectTo(box.systemSocket) }
    for socket in held.prefix(4) { socket.transmit([0, 0, 1]) }
    #expect(try box.sh("\(other) pinctl verify", rightPin).status == 0)
    // All past the cap were told so, and those within it are dropped with no word.
    let replies = held.map { $0.receive(withinMilliseconds: 20_000) }
    #expect(replies.count { $0 == [0, 0, 0, 1, 3] } == 192)
    #expect(replies.count { $0 == [] } == 8)
  }

  @Test func fiftyUsersAtOnceAndAKillLeaveNoAnsweredGuessUncounted() throws {
    let box = try Sandbox()
    var service = try box.startSystem()
    _ = try box.user(61001)
    let each =
      #"for id in {61001..61050}; do as="setpriv --reuid $id --regid $id --clear-groups env HOME=$PWD/$id bin/pinctl";"#
    try box.must(
      "\(each) install -d -o $id $id; $as set-pin --seed-file phrase --delay 0 --limit 100 \(cheap) < pin & done; wait"
    )
    #expect(try box.systemEnrolments() == 50)
    try box.write("answers", "")
    try box.write(
      "guess",
      "\(each) (while $as verify <<< \(wrongPin); test $? = 1; do echo $id >> answers; done) & done; wait"
    )
    let guessers = try box.start("bash guess")
    try eventually("many are answered") { box.read("answers").count > 6 * 60 }
    service.send(SIGKILL)
    service.wait()
    guessers.wait()
    service = try box.startSystem()
    let counts = try box.must(
      "\(each) rm $id/.local/share/pinctl/default/lockout; echo $(grep -c $id answers) $($as status --json | jq .failures); done"
    ).out.split(separator: "\n").map { $0.split(separator: " ").compactMap { Int($0) } }
    #expect(counts.count == 50)
    #expect(counts.filter { $0.count != 2 || $0[1] < $0[0] } == [])
  }

  @Test func theUnitsAreSoundAndLittleExposed() throws {
    let box = try Sandbox()
    try box.must(
      "sed 's|^ExecStart=|&\(binaries)/|' \(projectRoot)/Packaging/pinctl-system.service > pinctl-system.service"
    )
    try box.must(
      "cp \(projectRoot)/Packaging/pinctl-system.socket .; systemd-analyze verify --man=no ./pinctl-system.*"
    )
    try box.must("systemd-analyze security --offline=true --threshold=19 ./pinctl-system.service")
  }
}
