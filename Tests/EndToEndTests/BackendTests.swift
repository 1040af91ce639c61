import Backend
import Foundation
import TestSupport
import Testing

private let helpers: [BackendKind] = [.keyring, .tpm, .server]

extension Sandbox {
  convenience init(backend kind: BackendKind, _ options: String = "") throws {
    try self.init()
    try enrol(try startBackend(kind) + " " + options)
  }
}

@Suite struct Backends {
  @Test(arguments: helpers)
  func restoringBothFoldersGivesExactlyTheLimit(kind: BackendKind) throws {
    let box = try Sandbox(backend: kind, "--delay 0 --limit 5")
    try box.save()
    let statuses = try (0..<8).map { _ in
      try box.restore()
      return try box.verify(wrongPin).status
    }
    #expect(statuses == [1, 1, 1, 1, 1, 3, 3, 3])
    #expect(try box.verify(rightPin).status == 3)
    try box.must("pinctl reset-via-seed", phrase, newPin)
    #expect(try box.verify(newPin).text("backend") == kind.name)
    #expect(try box.enrolments(in: kind) == 1)
  }

  @Test(arguments: helpers)
  func sixtyFourAtOnceGetExactlyTheLimit(kind: BackendKind) throws {
    #expect(try Sandbox(backend: kind, "--delay 0").guessAtOnce() == ["1": 10, "3": 54])
  }

  @Test(arguments: helpers)
  func aCheckStartsOneHelperAndLeavesNone(kind: BackendKind) throws {
    let box = try Sandbox(backend: kind, "--delay-after 1 --delay 3600")
    // strace ends only when every process that it follows has.
    for (pin, status) in [(rightPin, Int32(0)), (wrongPin, 1), (rightPin, 2)] {
      let run = try box.sh("timeout 60 strace -f -s 0 -e trace=execve -o calls pinctl verify", pin)
      #expect(run.status == status)
      #expect(box.read("calls").ranges(of: "/pinctl-backend-").count == 1)
    }
  }

  /// Each copy has its own lock, so only the backend stands between them.
  @Test(arguments: helpers)
  func copiesOfBothFoldersShareOneCount(kind: BackendKind) throws {
    let box = try Sandbox(backend: kind, "--delay 0 --limit 5")
    let run = try box.must(
      "for i in {1..12}; do mkdir $i; cp -a .local $i; done; for i in {1..12}; do echo \(wrongPin) | HOME=$PWD/$i pinctl verify 2>&1 & done; wait"
    )
    let checked = run.out.ranges(of: "Wrong PIN").count
    #expect((1...5).contains(checked), "\(run)")
    #expect(try box.failures() == checked, "\(run)")
  }

  /// By default each backend is left for itself and for the next one, and a chip for the service.
  private static let moves = zip(BackendKind.testable, BackendKind.testable.dropFirst() + [.file])
    .flatMap { from, next in
      BackendKind.testable.filter {
        isThorough || $0 == from || $0 == next || (from == .tpm && $0 == .system)
      }.map { (from, $0) }
    }

  @Test(arguments: moves)
  func aWalletMovesWithItsSecretsAndKey(from: BackendKind, to: BackendKind) throws {
    let box = try Sandbox(backend: from)
    let key = try box.must(
      "pinctl secret set --allow-weak a --pin-file pin; pinctl public-key", "value"
    ).out
    try box.must(
      "pinctl set-pin --allow-weak \(from == to ? "" : try box.startBackend(to))", rightPin, newPin)
    #expect(
      try box.must("pinctl secret get a --pin-file -; pinctl public-key", newPin).out == "value"
        + key)
    // The service takes the chip that it finds.
    let staysInChip = from == .tpm && to == .system
    #expect(
      try box.status().text("protection")?.contains(staysInChip ? "TPM" : to.protection) == true)
    #expect(try box.enrolments(in: from) == (from == to || staysInChip ? 1 : 0))
    try box.must("pinctl destroy --yes --pin-file -", newPin)
    #expect(try box.enrolments(in: to) == 0)
  }

  @Test(arguments: [(BackendKind.keyring, "session-bus"), (.tpm, "tpm"), (.server, "server.sock")])
  func aBackendThatIsGoneCostsNothingAndThePhraseRescues(kind: BackendKind, socket: String) throws {
    let box = try Sandbox(backend: kind)
    try box.must("pinctl secret set --allow-weak a --pin-file pin; mv \(socket) away", "value")
    let before = try box.files()
    for command in ["verify < pin", "status", "reset-via-seed --seed-file phrase < pin"] {
      #expect(
        try box.sh("pinctl " + command).ended(69, "reset-via-seed --backend file"), "\(command)")
    }
    #expect(try box.files() == before)
    #expect(
      try box.sh("pinctl reset-via-seed --backend file", phrase, rightPin).ended(
        0, "tries to retire it")
    )
    #expect(try box.must("mv away \(socket); pinctl secret get a --pin-file pin").out == "value")
    #expect(try box.enrolments(in: kind) == 0)
  }

  @Test func withoutItsHelperPinctlNamesThePackageAndIgnoresPath() throws {
    let run = try Sandbox().sh(
      "mkdir bin; cp $(which pinctl) bin; bin/pinctl set-pin --backend keyring \(cheap)", rightPin)
    #expect(run.ended(69, "Install the pinctl-backend-keyring package"))
    #expect(run.out.isEmpty)
  }

  @Test func fiftyWalletsAtOnceAllGetThroughTheKeyring() throws {
    let box = try Sandbox()
    try box.startKeyring()
    let run = try box.sh(
      """
      for i in {1..50}; do pinctl set-pin --wallet w$i --backend keyring --seed-file phrase \(cheap) < pin 2>&1 >/dev/null | grep -v '^PIN set' >&2; done
      for i in {1..50}; do (pinctl verify --wallet w$i < pin 2>&1; echo $?) & done | sort | uniq -c
      """)
    #expect(
      run.out.split(whereSeparator: \.isWhitespace) == ["50", "0", "50", "PIN", "accepted."],
      "\(run)")
  }

  @Test(.waitsInRealTime, arguments: ["lock", "freeze", "kill"])
  func aKeyringThatDoesNotAnswerReplacesNothing(fault: String) throws {
    let box = try Sandbox()
    let daemon = try box.startKeyring()
    try box.enrol("--backend keyring")
    try box.fail(times: 2)
    let before = try box.files()
    if fault == "lock" {
      try box.must(
        "dbus-send --session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.Lock array:objpath:/org/freedesktop/secrets/collection/login"
      )
    } else {
      daemon.send(fault == "freeze" ? SIGSTOP : SIGKILL)
    }
    #expect(try box.sh("pinctl verify", rightPin).ended(69, fault == "lock" ? "locked" : "keyring"))
    #expect(try box.files() == before)
    daemon.send(SIGKILL)
    daemon.wait()
    try box.startKeyring()
    #expect(try box.failures() == 2)
    #expect(try box.verify(rightPin).status == 0)
  }
}
