import Backend
import Foundation
import Sodium
import TestSupport
import Testing

extension Sandbox {
  /// Edits a stored file, and puts its checksum right.
  func reframe(_ path: String, _ change: (inout [UInt8]) throws -> Void) throws {
    var body = Array(try bytes(path).dropLast(32))
    try change(&body)
    try write(path, Data(body + Digest.blake2b(body)))
  }
}

/// Edits a wallet's files as docs/formats.md lays them out, with no PIN and no phrase.
struct Forger {
  /// After the frame's header, the seed slot and the enrolment's id.
  static let settingsOffset = 8 + 120 + 16
  static let limitOffset = settingsOffset + 15

  /// The seed slot's tag, a flag, and the length of a certificate's tag that is not there.
  static let sizeAfterPublicKey = 32 + 1 + 4

  let box: Sandbox

  var enrolmentPath: String {
    get throws { String(try box.must("echo \(box.state)/*.enrolment").out.dropLast()) }
  }

  /// It follows the state folder's name in the enrolment.
  var deviceKeyOffset: Int {
    get throws {
      try #require(try box.bytes(enrolmentPath).firstRange(of: Data("\(box.walletName)@".utf8)))
        .upperBound
        + 8
    }
  }

  var deviceKey: Key {
    get throws {
      try #require(Key(try box.bytes(enrolmentPath).dropFirst(deviceKeyOffset).prefix(32)))
    }
  }

  /// The enrolment's handle, and the offset of the phase that follows it.
  var handle: (bytes: [UInt8], end: Int) {
    get throws {
      let (file, start) = (Array(try box.bytes(enrolmentPath)), try deviceKeyOffset + 32 + 4)
      let size = Int(file[start - 2]) << 8 | Int(file[start - 1])
      return (Array(file[start..<start + size]), start + size)
    }
  }

  func editKeys(_ change: (inout [UInt8]) -> Void) throws {
    try box.reframe(box.data + "/keys") { body in
      body.removeLast(32)
      change(&body)
      body += try deviceKey.derive("pinctl keys").tag(for: Array(body.dropFirst(8)))
    }
  }

  func writeLockout(failures: UInt8, backendFailures: UInt8) throws {
    let zeros = { [UInt8](repeating: 0, count: $0) }
    let entry = zeros(3) + [failures] + zeros(4 + 8 + 3) + [backendFailures] + zeros(4 + 4)
    let sealed = try deviceKey.derive("pinctl lockout").seal(SecretBytes(entry))
    try box.reframe(box.data + "/lockout") {
      $0 = $0[..<8] + [0, 0, 0, UInt8(sealed.count)] + sealed
    }
  }
}

/// What someone can change between two of the owner's checks.
@Suite struct Tampering {
  @Test(arguments: BackendKind.testable)
  func aRewrittenLockoutHidesNoFailure(kind: BackendKind) throws {
    let box = try Sandbox(backend: kind, "--delay 0")
    try box.fail(times: 9)
    try Forger(box: box).writeLockout(failures: 0, backendFailures: 9)
    #expect(try box.sh("pinctl verify", rightPin).ended(0, "after 9 wrong attempts"))
    #expect(!box.has(box.data + "/lockout.damaged-1"), "the forgery was well formed")
  }

  @Test(arguments: ["limit in keys", "limit in the enrolment", "public key"])
  func theRightPinNoticesAlteredSettingsAndThePhraseRecovers(what: String) throws {
    let box = try Sandbox(backend: .server)
    let key = try box.must(
      "pinctl secret set --allow-weak a --pin-file pin; pinctl public-key", "value"
    ).out
    let forger = Forger(box: box)
    switch what {
    case "limit in keys": try forger.editKeys { $0[Forger.limitOffset] = 100 }
    case "public key": try forger.editKeys { $0[$0.count - 1 - Forger.sizeAfterPublicKey] ^= 1 }
    default: try box.reframe(try forger.enrolmentPath) { $0[Forger.limitOffset] = 100 }
    }
    #expect(try box.status().status == 0, "nothing shows it without the PIN")
    for command in ["verify", "secret get a", "confirm phrase", "set-pin --new-pin-file pin"] {
      let run = try box.sh("pinctl \(command) --pin-file pin")
      #expect(run.ended(5, "altered by someone without the PIN"), "\(run)")
      #expect(run.out.isEmpty, "\(run)")
    }
    #expect(try box.failures() == 0)
    #expect(!box.has("phrase.minisig"))
    #expect(try box.must("pinctl-server list --database pins.db").out.contains("0/10 "))

    try box.must("pinctl reset-via-seed", phrase, rightPin)
    #expect(try box.status().number("limit") == 10)
    #expect(try box.status().text("backend") == "server")
    #expect(
      try box.must("pinctl secret get a --pin-file pin; pinctl public-key").out == "value" + key)
  }

  @Test(arguments: ["verify", "set-pin --new-pin-file pin"])
  func theRightPinTurnsOffAPlantedFingerprint(command: String) throws {
    let box = try Sandbox(wallet: "")
    let forger = Forger(box: box)
    let flag = try forger.handle.end + 1
    try box.reframe(try forger.enrolmentPath) { $0[flag] = 1 }
    #expect(try box.status().text("fingerprint") == "on")
    #expect(try box.sh("pinctl \(command) --pin-file pin").ended(0, "turned the fingerprint on"))
    #expect(try box.status().text("fingerprint") == "off")
  }

  @Test(arguments: ["set-pin --pin-file pin", "reset-via-seed --seed-file phrase"])
  func aCommitRetiresItsPredecessorWhateverThatSays(command: String) throws {
    let box = try Sandbox(backend: .tpm)
    try box.enrol("--wallet other")
    let otherSlot = try box.bytes(box.data + "/../other/keys")[8..<128]
    let forger = Forger(box: box)
    try box.reframe(try forger.enrolmentPath) { $0.replaceSubrange(8..<128, with: otherSlot) }
    let old = try box.tpmHandles()
    try box.must("pinctl \(command)", newPin)
    #expect(try box.tpmHandles().count == 1)
    #expect(try box.tpmHandles() != old)
  }

  @Test func aResetWithoutTrustworthySettingsSaysWhatItEndsOn() throws {
    let box = try Sandbox(backend: .tpm, "--limit 3")
    let forger = Forger(box: box)
    try forger.editKeys { $0[Forger.limitOffset] = 100 }
    try box.reframe(try forger.enrolmentPath) { $0[Forger.limitOffset] = 100 }
    let run = try box.sh("pinctl reset-via-seed \(cheap)", phrase, newPin)
    #expect(run.ended(0, "now uses the file backend"), "\(run)")
    #expect(run.err.contains("failure 10 blocks"), "\(run)")
  }

  @Test func copiesOfTheStateFolderShareOneCount() throws {
    let box = try Sandbox(wallet: "--delay 0 --limit 5")
    let run = try box.must(
      """
      for i in {1..24}; do mkdir -p $i/.local; cp -a .local/state $i/.local; ln -s ~/.local/share $i/.local; done
      for i in {1..24}; do echo \(wrongPin) | HOME=$PWD/$i pinctl verify 2>&1 & done; wait
      """)
    #expect(run.out.ranges(of: "Wrong PIN").count == 5, "\(run)")
    #expect(try box.failures() == 5, "\(run)")
  }

  @Test func aCopiedTokenGainsNoFootholdOnTheServer() throws {
    let box = try Sandbox(backend: .server, "--on-limit wipe")
    func post(_ route: String, as bearer: String, token: String = "") throws -> String {
      let body =
        #"{"token":"\#(token)","proof":"\#(token)","delay_after":3,"delay":0,"max_delay":0,"limit":10}"#
      return try box.must(
        "curl -s --unix-socket server.sock -o /dev/null -w '%{http_code}' -H 'Authorization: Bearer \(bearer)' -d '\(body)' http://server/v1/\(route)"
      ).out
    }
    let first = try Forger(box: box).handle.bytes.hex
    let siblings = (0..<15).map { _ in Random.bytes(32).hex }
    for sibling in siblings { #expect(try post("enrol", as: first, token: sibling) == "200") }
    try box.must("pinctl set-pin", rightPin, rightPin)
    #expect(try box.serverEnrolments() == 1)
    #expect(try post("block", as: siblings[0]) == "401")

    let (second, successor) = (try Forger(box: box).handle.bytes.hex, Random.bytes(32).hex)
    #expect(try post("enrol", as: second, token: successor) == "200")
    #expect(try post("retire", as: second) == "200")
    #expect(try post("enrol", as: successor, token: second) == "400")
    #expect(try box.verify(rightPin).status == 5)
    #expect(box.has(box.data + "/secrets"))
  }
}
