import Backend
import Foundation
import Platform
import TestSupport
import Testing

private let database = "--database pins.db"

extension Sandbox {
  /// A read transaction that stays open until the returned process ends.
  fileprivate func openReader() throws -> Child {
    try must("rm -f reading; mkfifo -m 600 reader-input || true")
    let child = try start("sqlite3 pins.db 0<> reader-input", log: "reading")
    try must("echo 'BEGIN; SELECT count(*) FROM enrolments;' > reader-input")
    try eventually("the reader reads") { !read("reading").isEmpty }
    return child
  }

  /// It lies before the counter's checksum.
  fileprivate func onlyShare() throws -> String {
    try must("sqlite3 pins.db 'SELECT lower(hex(substr(counter, -64, 32))) FROM enrolments'").out
      .trimmingCharacters(in: .newlines)
  }

  fileprivate func filesHold(_ share: String) throws -> Bool {
    try must("cat pins.db* | od -An -v -tx1 | tr -d ' \\n'").out.contains(share)
  }

  fileprivate func listed(_ command: String = "list") throws -> [[String: Any]] {
    try must("pinctl-server \(command) \(database) --json").json.values.first as? [[String: Any]]
      ?? []
  }

  fileprivate func serveHTTPS(_ name: String) throws -> (child: Child, address: String) {
    try startServer("--listen 127.0.0.1:0 --cert \(name).pem --key \(name).key")
  }
}

@Suite struct ServerOperation {
  /// Waiting for a reader is a sleep in SQLite's busy handler, which a trace shows on any machine.
  @Test(arguments: [
    "pinctl set-pin --keep-pin --pin-file pin",
    "strace -o revoke.trace -e trace=/sleep pinctl-server revoke \(database) unnamed",
  ])
  func aReaderDelaysNothingAndTheShareGoesAfterIt(command: String) throws {
    let box = try Sandbox()
    try box.invite()
    // With -D the server is our own child, and the tracer ends with it.
    try box.start(
      "strace -D -o trace -e trace=/sleep pinctl-server serve \(database) --socket server.sock")
    try eventually("the server starts") { box.has("server.sock") }
    try box.enrol(box.options(for: .server))
    let share = try box.onlyShare()
    let reader = try box.openReader()
    let sleeps = box.read("trace")
    try box.must(command)
    #expect(try box.filesHold(share))
    #expect(box.read("trace") == sleeps)
    // `revoke` may wait a moment for the server's own lock, and never five seconds for the reader.
    #expect(box.read("revoke.trace").ranges(of: "sleep(").count < 40)
    reader.send(SIGKILL)
    try eventually("the share leaves the files") { try !box.filesHold(share) }
  }

  @Test func anExhaustedShareLeavesTheFiles() throws {
    let box = try Sandbox()
    try box.startServer()
    try box.enrolDirectly(delay: 0, limit: 1)
    let share = try box.onlyShare()
    #expect(try box.filesHold(share))
    try box.must(box.wrongAttempt)
    try eventually("the share leaves the files") { try !box.filesHold(share) }
  }

  @Test func aStalledLogHoldsUpNeitherRequestsNorAStop() throws {
    let box = try Sandbox()
    try box.invite()
    // The server holds both ends of a pipe that is full already.
    let server = try box.start(
      "bash -c 'mkfifo log; exec 2<> log; head -c 65536 /dev/zero >&2; "
        + "exec pinctl-server serve \(database) --socket server.sock'")
    try eventually("the server starts") { box.has("server.sock") }
    try box.enrol(box.options(for: .server))
    #expect(try box.verify(rightPin).status == 0)
    server.send(SIGTERM)
    try eventually("the server stops") { !box.has("server.sock") }
    #expect(server.wait() == 0)
  }

  @Test func aHangupReloadsTheCertificateUnlessItIsBad() throws {
    let box = try Sandbox()
    for name in ["old", "new", "served"] { try box.makeCertificate(name) }
    try box.must("cp old.pem served.pem; cp old.key served.key")
    let (server, address) = try box.serveHTTPS("served")
    let changes = [
      ("cp new.pem served.pem", "kept-old", "old"), ("cp new.key served.key", "ok", "new"),
      ("head -c 200 old.pem > served.pem", "kept-old", "new"), ("rm served.key", "kept-old", "new"),
    ]
    for (index, (change, result, expected)) in changes.enumerated() {
      try box.must(change)
      server.send(SIGHUP)
      let results = { box.read("server.log").matches(of: /event=reload result=(\S+)/).map(\.1) }
      try eventually("it reloads") { results().count > index }
      let trusted = try ["old", "new"].filter {
        try box.sh("curl -sf --cacert \($0).pem \(address)/v1/health").status == 0
      }
      #expect(results()[index] == result, "\(change)")
      #expect(trusted == [expected], "\(change)")
    }
  }

  @Test func aHangupLeavesASocketServerRunning() throws {
    let box = try Sandbox()
    try box.startServer().child.send(SIGHUP)
    try eventually("it is noted") { box.read("server.log").contains("event=reload") }
    try box.enrol(box.options(for: .server))
  }

  @Test func aGoodCopyIsReplacedNeitherByAnotherDatabaseNorByADamagedOne() throws {
    let box = try Sandbox()
    let server = try box.startServer().child
    try box.enrol(box.options(for: .server))
    try box.must("pinctl-server backup \(database) copy.db; pinctl set-pin", rightPin, newPin)
    try box.must("pinctl-server backup \(database) copy.db")
    let copy = try box.bytes("copy.db")

    try box.must("pinctl-server invite --database typo.db")
    #expect(try box.sh("pinctl-server backup --database typo.db copy.db").ended(65, "untouched"))

    server.send(SIGTERM)
    server.wait()
    // The index now lacks the row, as when a stale write-ahead log is put over a restored copy.
    let page = "SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'enrolments_by_id'"
    try box.must(
      "dd if=typo.db of=pins.db bs=1024 count=1 conv=notrunc skip=$(sqlite3 typo.db \"\(page)\") seek=$(sqlite3 pins.db \"\(page)\")"
    )
    #expect(try box.sh("pinctl-server backup \(database) copy.db").ended(65, "damaged"))
    #expect(try box.bytes("copy.db") == copy)
    #expect(try box.sh("ls -A | grep copy").out == "copy.db\n")
  }

  /// What it wrote from then on, counts and new enrolments alike, would be gone at its next start.
  @Test func aServerWhoseDatabaseWasReplacedAnswersNoGuess() throws {
    let box = try Sandbox()
    try box.startServer()
    try box.enrol(box.options(for: .server))
    try box.must("pinctl-server backup \(database) copy.db; mv copy.db pins.db")
    #expect(try box.verify(wrongPin).status == 69)
    #expect(try box.verify(rightPin).status == 69)
    try eventually("the log names the cause") { box.read("server.log").contains("was moved") }
    #expect(box.read("server.log").contains("event=new-database"))
  }

  @Test func aBackendsHintNamesTheWallet() throws {
    let box = try Sandbox()
    try box.startServer()
    try box.enrol(box.options(for: .server) + " --wallet team")
    let run = try box.sh("mv server.sock away; pinctl verify --wallet team", rightPin)
    #expect(run.ended(69, "'pinctl set-pin --wallet team --keep-pin --server ADDRESS'"), "\(run)")
  }

  @Test func aBackupUnderLoadIsPrivateAndServes() throws {
    let box = try Sandbox()
    let server = try box.startServer().child
    try box.enrol(box.options(for: .server))
    try box.invite()
    try box.enrolDirectly(delay: 0, limit: 100)
    try box.must(
      """
      umask 0; for i in {1..40}; do \(box.wrongAttempt); done > /dev/null &
      for i in 1 2 3; do pinctl-server backup \(database) copy.db; pinctl-server list --database copy.db; done; wait
      """)
    #expect(
      try box.must("stat -c %a *copy*; sqlite3 copy.db 'PRAGMA integrity_check'").out == "600\nok\n"
    )
    for arguments in ["\(database) pins.db", "\(database) phrase", "--database copy.db pins.db"] {
      #expect(try box.sh("pinctl-server backup " + arguments).ended(65, "untouched"))
    }
    #expect(try box.sh("pinctl-server backup --database typo.db x").status == 74)
    #expect(!box.has("x"))
    server.send(SIGTERM)
    server.wait()
    try box.must("rm pins.db*; mv copy.db pins.db")
    try box.startServer()
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test func listTellsHowEachWalletStands() throws {
    let box = try Sandbox()
    try box.startServer()
    try box.invite("--label laptop")
    try box.enrol(box.options(for: .server) + " --delay-after 2 --delay 3600")
    #expect(try box.listed()[0]["last_attempt"] is NSNull)
    try box.must("pinctl set-pin --keep-pin --pin-file pin")
    #expect(try (box.listed()[0]["last_attempt"] as? String)?.hasSuffix("Z") == true)
    try box.fail(times: 2)
    let row = try box.listed()[0]
    #expect(row["label"] as? String == "laptop")
    #expect(row["state"] as? String == "waiting")
    #expect(row["failures"] as? Int == 2)
    #expect((3000...3600).contains(row["retry_after"] as? Int ?? 0))
    try eventually("the label is logged") { box.read("server.log").contains("wrong label=laptop") }
  }

  @Test func revokeTakesAnInvitesIdOrAUniqueLabel() throws {
    let box = try Sandbox()
    let invite = "pinctl-server invite \(database) --label"
    #expect(try box.must("\(invite) twin").err.contains("no database"))
    #expect(try box.must("\(invite) twin; \(invite) single").err.isEmpty)
    #expect(try box.sh("pinctl-server revoke \(database) twin").ended(65, "nothing was revoked"))
    let twin = try box.listed("invites").first { $0["label"] as? String == "twin" }?["id"] ?? ""
    try box.must("for name in \(twin) single; do pinctl-server revoke \(database) $name; done")
    #expect(
      try box.must("pinctl-server invites \(database) | awk '{ print $3 }'").out == "LABEL\ntwin\n")

    try box.startServer()
    try box.must("pinctl-server revoke \(database) unnamed")
    #expect(
      try box.sh("pinctl set-pin \(cheap) \(box.options(for: .server))", rightPin).status == 65)
    try box.invite("--label twin")
    try box.enrol(box.options(for: .server))
    #expect(try box.sh("pinctl-server revoke \(database) twin").status == 65)
  }

  @Test func aMinimumDelayCostsNoInvite() throws {
    let box = try Sandbox()
    try box.startServer("--socket server.sock --min-delay 30")
    for option in ["--delay 0", "--max-delay 5", "--delay-after 10"] {
      let run = try box.sh(
        "pinctl set-pin \(cheap) \(box.options(for: .server)) \(option)", rightPin)
      #expect(run.ended(65, String(option.prefix { $0 != " " })))
    }
    try box.enrol(box.options(for: .server))
  }

  @Test func aWalletThatTheServerLacksIsNotCalledRevoked() throws {
    let box = try Sandbox(backend: .server)
    try box.must("sqlite3 pins.db 'DELETE FROM enrolments'")
    let run = try box.sh("pinctl verify", rightPin)
    #expect(run.ended(69, "does not know"))
    #expect(!run.err.contains("revoked"))
    #expect(run.err.contains("reset-via-seed"))
  }
}

@Suite struct ServerMoves {
  private let follow = "set-pin --keep-pin --pin-file pin --server unix:new.sock"

  /// The server is then at `new.sock`. Whatever reaches the old address is noted in `old.log`.
  private func moveServer(of box: Sandbox) throws {
    try box.must("mv server.sock new.sock")
    try box.start("pinctl-server serve --database old.db --socket server.sock", log: "old.log")
    try eventually("a stranger listens") { box.read("old.log").contains("event=start") }
  }

  @Test(arguments: [
    "set-pin --keep-pin --pin-file pin",
    "rotate --pin-file pin --new-pin-file pin --seed-file phrase",
    "reset-via-seed --seed-file phrase --new-pin-file pin",
  ])
  func theOwnerFollowsItAndNothingGoesToTheOldAddress(command: String) throws {
    let box = try Sandbox(filledOn: .server)
    try moveServer(of: box)
    #expect(
      try box.sh("pinctl set-pin --json --keep-pin --pin-file wrong --server unix:new.sock").number(
        "failures") == 1)
    #expect(
      try !box.must("pinctl \(command) --server unix:new.sock").err.contains("Warning: Could"))
    #expect(try box.holdsBothSecrets(pin: "pin"))
    #expect(try box.serverEnrolments() == 1)
    #expect(!box.read("old.log").contains("client="))
  }

  @Test func aKillAtAnyPointLeavesItSo() throws {
    let moved = {
      let box = try Sandbox(backend: .server)
      try moveServer(of: box)
      return box
    }
    let points = try moved().faultPoints(of: follow, calls: "rename.*")
    for point in points {
      let box = try moved()
      #expect(try box.run(follow, at: point, "signal=KILL").status == 137)
      // Before the commit this is the same move again, and after it a plain change.
      let again = try box.must("pinctl \(follow); pinctl verify --pin-file pin")
      #expect(!again.err.contains("Warning"), "\(point): \(again)")
      #expect(try box.serverEnrolments() == 1, "\(point): \(again)")
      #expect(!box.read("old.log").contains("client="), "\(point)")
    }
    #expect(points.count >= 8)
  }

  @Test func aRenewedCertificateAndANewPortNeedOnlyThePin() throws {
    let box = try Sandbox()
    for name in ["old", "new"] { try box.makeCertificate(name) }
    let (server, address) = try box.serveHTTPS("old")
    try box.enrol("--backend server --invite-file invite --server \(address) --server-ca old.pem")
    try box.must(
      "cp old.pem first.pem; pinctl set-pin --keep-pin --pin-file pin --server-ca first.pem")
    try box.must("cp new.pem old.pem; cp new.key old.key")
    server.send(SIGHUP)
    try eventually("it reloads") { box.read("server.log").contains("event=reload") }
    #expect(try box.sh("pinctl verify", rightPin).ended(69, "--server-ca"))
    #expect(
      try box.must("pinctl set-pin --keep-pin --pin-file pin --server-ca new.pem").err
        == "Settings changed.\n")

    let second = try box.serveHTTPS("new").address
    server.send(SIGTERM)
    server.wait()
    #expect(try box.sh("pinctl verify", rightPin).ended(69, "--server ADDRESS"))
    try box.must(
      "pinctl set-pin --keep-pin --pin-file pin --server \(second); pinctl verify --pin-file pin")
    #expect(try box.serverEnrolments() == 1)
  }

  @Test func anotherServerTakesAnInviteAndGetsNoProof() throws {
    let box = try Sandbox(filledOn: .server)
    try box.start("pinctl-server serve --database other.db --socket new.sock", log: "other.log")
    try eventually("it starts") { box.read("other.log").contains("event=start") }
    #expect(try box.sh("pinctl " + follow).ended(65, "takes an invite"))
    #expect(try box.failures() == 0)
    try box.must("pinctl \(follow) --invite-file <(pinctl-server invite --database other.db)")
    try eventually("it is logged") { box.read("other.log").contains("event=enrol") }
    #expect(
      box.read("other.log").matches(of: /event=(\S+)/).map(\.1) == [
        "start", "new-database", "count", "health", "enrol",
      ])
    #expect(try box.holdsBothSecrets(pin: "pin"))
    #expect(try box.serverEnrolments() == 0)
  }
}
