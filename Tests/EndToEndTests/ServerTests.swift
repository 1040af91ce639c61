import Backend
import Foundation
import Platform
import TestSupport
import Testing

private let curl = "curl -s --unix-socket server.sock -o /dev/null -w '%{http_code} '"
private let token = String(repeating: "ab", count: 32)

extension Sandbox {
  /// Enrols `token` through the API, with itself as the proof.
  func enrolDirectly(delay: Int, limit: Int) throws {
    let body =
      #"{"token":"\#(token)","proof":"\#(token)","delay_after":3,"delay":\#(delay),"max_delay":\#(delay),"limit":\#(limit)}"#
    try must(
      "\(curl) --fail -H \"Authorization: Bearer $(cat invite)\" -d '\(body)' http://server/v1/enrol"
    )
  }

  var wrongAttempt: String {
    #"curl -s --unix-socket server.sock -H 'Authorization: Bearer \#(token)' -d '{"proof":"\#(token.replacing("a", with: "c"))"}' http://server/v1/attempt"#
  }

  func makeCertificate(_ name: String, for host: String = "IP:127.0.0.1") throws {
    try must(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=\(host) -keyout \(name).key -out \(name).pem"
    )
  }
}

@Suite struct Server {
  @Test func neitherTheClientsFilesNorItsClockGainAGuess() throws {
    let box = try Sandbox(backend: .server, "--delay 3600")
    try box.save()
    try box.fail(times: 3)
    try box.restore()
    for offset in [10_000, 20_000] {
      #expect(
        try box.sh(
          "unshare \(isRoot ? "" : "-Ur") --time --boottime \(offset) --fork pinctl verify",
          wrongPin
        ).status == 2)
    }
  }

  @Test func sixtyFourRequestsAtOnceGetWhatThePolicyAllows() throws {
    let box = try Sandbox()
    try box.startServer()
    try box.enrolDirectly(delay: 3600, limit: 10)
    let replies = try box.must("for i in {1..64}; do \(box.wrongAttempt) & done; wait").out
    #expect(replies.ranges(of: "wrong").count == 3)
    #expect(replies.ranges(of: "waiting").count == 61)
  }

  @Test func aKillUnderLoadLosesNoAnsweredAttempt() throws {
    let box = try Sandbox()
    var server = try box.startServer().child
    try box.enrolDirectly(delay: 0, limit: 100)
    for round in 1...3 {
      try box.must(
        """
        for i in 1 2 3 4; do for j in {1..8}; do \(box.wrongAttempt) >> answers || break; done & done
        until (( $(wc -l < answers) >= \(round * 6) )); do :; done; kill -9 \(server.id); wait
        """)
      server.wait()
      server = try box.startServer().child
      let counted = try box.must("pinctl-server list --database pins.db").out.firstMatch(
        of: /(\d+)\/100/
      ).flatMap { Int($0.1) }
      #expect(try #require(counted) >= box.read("answers").ranges(of: "wrong").count)
    }
  }

  @Test func aLostReplyIsCountedOnceAndAnswersNothing() throws {
    let box = try Sandbox(backend: .server)
    try box.must("mv server.sock real.sock")
    let relay = try Relay(at: box.path + "/server.sock", to: box.path + "/real.sock") {
      $0.starts(with: "POST /v1/attempt".utf8) ? .dropReply : .pass
    }
    defer { relay.stop() }
    let (right, wrong) = (try box.verify(rightPin), try box.verify(wrongPin))
    #expect(right.status == 69)
    #expect(right.err == wrong.err)
    #expect(try box.failures() == 1)
  }

  @Test func aServerThatCannotTellGoneFromUnknownIsToBeUpgraded() throws {
    let box = try Sandbox(backend: .server)
    try box.must("mv server.sock real.sock")
    let body = #"{"result":"error","message":"Unknown token."}"#
    let relay = try Relay(at: box.path + "/server.sock", to: box.path + "/real.sock") { _ in
      .answer(Array("HTTP/1.1 401 No\r\nContent-Length: \(body.count)\r\n\r\n\(body)".utf8))
    }
    defer { relay.stop() }
    #expect(try box.sh("pinctl verify", rightPin).ended(69, "ask its operator to upgrade it"))
  }

  @Test func badRequestsAreRefusedAndCostTheOwnerNothing() throws {
    let box = try Sandbox(backend: .server)
    try box.invite()
    try box.enrolDirectly(delay: 0, limit: 10)
    let known = "-H 'Authorization: Bearer \(token)' http://server/v1/attempt"
    let run = try box.must(
      """
      head -c 4097 /dev/zero > big
      \(curl) http://server/v1/health; \(curl) http://server/v2/health; \(curl) \(known); \(curl) -d '{"proof":' \(known)
      \(curl) --data-binary @big \(known); \(curl) -H 'Transfer-Encoding: chunked' --data-binary @big \(known)
      \(curl) -d '{}' http://server/v1/attempt
      """)
    #expect(run.out == "200 404 405 400 413 413 401 ")
    let noise = try box.must(
      "curl -si --unix-socket server.sock -H 'Authorization: Bearer \(token.replacing("a", with: "d"))' -d '{}' 'http://server/v1/attempt?[1-200]'"
    ).out
    #expect(noise.contains("429 Too Many Requests"))
    #expect(noise.contains("Retry-After: 1"))
    #expect(try box.failures() == 0)
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test(.waitsInRealTime) func stalledClientsAreDroppedAndHoldNobodyUp() throws {
    let box = try Sandbox(backend: .server)
    var stalled = try (0..<100).map { _ in try connectTo(box.path + "/server.sock") }
    for client in stalled {
      client.transmit(
        Array("POST /v1/attempt HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{".utf8))
    }
    #expect(try box.verify(rightPin).status == 0)
    stalled += try (0..<40).map { _ in try connectTo(box.path + "/server.sock") }
    #expect(
      stalled.last?.receive(withinMilliseconds: 5000) == [],
      "one client has at most 128 connections")
    #expect(stalled.allSatisfy { $0.receive(withinMilliseconds: 30_000) == [] })
  }

  @Test func httpsChecksTheCertificate() throws {
    let box = try Sandbox()
    for name in ["real", "other"] { try box.makeCertificate(name) }
    let address = try box.startServer("--listen 127.0.0.1:0 --cert real.pem --key real.key").address
    let enrol = "pinctl set-pin \(cheap) --backend server --invite-file invite --server"
    for wrong in [
      address, address + " --server-ca other.pem",
      address.replacing("127.0.0.1", with: "localhost") + " --server-ca real.pem",
    ] {
      #expect(try box.sh("\(enrol) \(wrong)", rightPin).ended(69, "not trusted"))
    }
    #expect(try box.sh("curl -s \(address.replacing("https", with: "http"))/v1/health").out.isEmpty)
    try box.must(
      "\(enrol) \(address) --server-ca real.pem; cd /; pinctl verify", rightPin, rightPin)
    #expect(
      try box.sh(
        "pinctl-server serve --database pins.db --listen 127.0.0.1:0 --cert real.pem --key other.key"
      ).ended(65, "belong together"))
  }

  @Test func theHelperLogsNoKeysAndNamesAProxy() throws {
    let box = try Sandbox()
    try box.makeCertificate("real")
    let address = try box.startServer("--listen 127.0.0.1:0 --cert real.pem --key real.key").address
    try box.enrol("--backend server --invite-file invite --server \(address) --server-ca real.pem")
    try box.must("SSLKEYLOGFILE=curl.keys curl -s --cacert real.pem \(address)/v1/health")
    try box.must("SSLKEYLOGFILE=pinctl.keys pinctl verify", rightPin)
    #expect(box.has("curl.keys"))
    #expect(!box.has("pinctl.keys"))

    // The server itself stands in for a proxy that does not work.
    let proxy = address.replacing("https://", with: "http://user:hunter2@")
    let run = try box.sh("ALL_PROXY=\(proxy) pinctl verify", rightPin)
    #expect(run.ended(69, "ALL_PROXY is set"), "\(run)")
    #expect(!run.err.contains("hunter2"), "\(run)")
    try box.must("ALL_PROXY=\(proxy) no_proxy=127.0.0.1 pinctl verify", rightPin)
  }

  @Test func aRevokedWalletOpensOnlyWithThePhrase() throws {
    let box = try Sandbox(backend: .server)
    let id = try box.must("pinctl-server list --database pins.db | awk 'NR == 2 { printf $1 }'").out
    try box.must("pinctl secret set --allow-weak a --pin-file pin", "value")
    try box.must("pinctl set-pin; pinctl-server revoke --database pins.db \(id)", rightPin, newPin)
    #expect(try box.sh("pinctl verify", newPin).ended(5, "Error: The operator of the server"))
    #expect(try box.sh("pinctl reset-via-seed", phrase, rightPin).ended(65, "takes an invite"))
    #expect(
      try box.sh("pinctl reset-via-seed --invite-file invite", phrase, rightPin).ended(65, "used"))
    try box.invite()
    #expect(
      try box.must(
        "pinctl reset-via-seed --invite-file invite; pinctl secret get a --pin-file pin", phrase,
        rightPin
      ).out == "value")
  }

  @Test func theOperatorCapsTheLimit() throws {
    let box = try Sandbox()
    try box.startServer("--socket server.sock --max-limit 5")
    #expect(
      try box.sh("pinctl set-pin \(cheap) \(box.options(for: .server))", rightPin).ended(
        65, "at most 5"))
    try box.enrol(box.options(for: .server) + " --limit 5")
  }

  @Test func keepsNoSecretInItsLogOrFilesAndStopsCleanly() throws {
    let box = try Sandbox()
    let server = try box.startServer().child
    try box.enrolDirectly(delay: 0, limit: 1)
    let ask =
      "curl -s --unix-socket server.sock -H 'Authorization: Bearer \(token)' -d '{\"proof\":\"\(token)\"}' http://server/v1/"
    let share = try #require(try box.must(ask + "attempt").text("share"))
    let stored = { try box.must("cat pins.db* | od -An -v -tx1 | tr -d ' \\n'").out }
    #expect(try stored().contains(share))
    #expect(try !stored().contains(token))
    #expect(try !stored().contains(box.read("invite").dropLast()))
    try box.must(ask + "block")
    #expect(try !stored().contains(share))
    server.send(SIGTERM)
    #expect(server.wait() == 0)
    #expect(!box.has("server.sock"))
    #expect(
      box.read("server.log").matches(of: /event=(\S+)/).map(\.1) == [
        "start", "new-database", "enrol", "attempt", "block", "stop",
      ])
    #expect(!box.read("server.log").contains(/[0-9a-f]{32}/))
  }

  @Test(
    arguments: [("PRAGMA user_version = 200", 69), ("PRAGMA application_id = 1", 65)]
      as [(String, Int32)])
  func aDatabaseThatIsNotItsOwnIsLeftUntouched(change: String, status: Int32) throws {
    let box = try Sandbox()
    try box.invite()
    try box.must("sqlite3 pins.db '\(change)'")
    let before = try box.bytes("pins.db")
    #expect(
      try box.sh("pinctl-server serve --database pins.db --socket s").ended(status, "untouched"))
    #expect(try box.bytes("pins.db") == before)
  }
}
