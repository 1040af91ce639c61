import Backend
import Coding
import CommandLineKit
import Foundation
import HelperProtocol
import Lockout
import Pin
import PinServer
import Platform
import SeedPhrase
import ServerAPI
import Simulation
import Sodium
import SystemProtocol

@testable import Commands
@testable import WalletFormats

/// Any trap, memory error or failed precondition is a finding.
struct Target {
  static let names = [
    "stored", "phrase", "command-line", "request", "pin-list", "helper", "psbt", "ethereum",
    "call", "message", "reference", "keystore", "account",
  ]

  /// `scratch` is a folder for whatever files it needs.
  static func named(_ name: String, scratch: Folder) throws -> Target {
    switch name {
    case "stored": try stored()
    case "phrase": phrase
    case "command-line": commandLine
    case "request": try request(scratch: scratch)
    case "pin-list": pinList
    case "helper": helper
    case "psbt": psbt
    case "ethereum": ethereum
    case "call": call
    case "message": message
    case "reference": reference
    case "keystore": keystore
    case "account": account
    default: fatalError("There is no such target. There are \(names).")
    }
  }

  let seeds: [[UInt8]]
  let run: ([UInt8]) -> Void

  /// The checksum is put right, or no input would get past the frame.
  private static func stored() throws -> Target {
    let key = Key { $0.update(repeating: 7, count: Key.size) }
    let slot = try SeedSlot.make(for: .random(wordCount: 12, language: .english)).slot
    // These are the same in each run, so that the saved corpus gets past the seal.
    let opened = try WalletKeys(stored: SecretBytes(copying: key))
    let pin = try HashedPin(.random(), cost: .cheapest)
    let enrolment = Enrolment(
      seedSlot: slot, walletKey: key, settings: Settings(), folderID: "w")
    var secrets = SecretsFile(seedSlot: slot)
    for value: UInt8 in 1...2 {
      try secrets.set("name", to: SecretBytes([value]), replacing: true, at: 4)
    }
    var places = BackupPlaces()
    (places.automaticPath, places.kept) = (
      "/a", [.init(path: "/b", successorPath: "/a", device: 1)]
    )
    let command = Signer.Command(arguments: [[1]], delivery: .variable("A"), folder: "/")
    var signer = Signer(name: "name", program: "/a", kind: .command(command), home: "/")
    (signer.ownerFiles.account, signer.rules.maxPerDay) = ([2], ["BTC": "1"])
    try secrets.rulebook.set(signer)
    try secrets.rulebook.add(Payee(name: "a", address: "b"))
    var history = History()
    history.addWrongPin(failures: 2, at: 5)
    history.add(Event(.released, at: 6, detail: "name", walletKey: key))
    let backup = BackupFile(
      seedSlot: slot, time: 7, settings: enrolment.settings, history: history,
      secrets: secrets.stored(ancestors: Ancestors(), keys: opened).joined[...])
    let row = LedgerEntry.payment(LedgerRow(time: 8, signer: "name", digest: "a"))
    let files = [
      SecretBytes(LedgerFile.Record(row, number: 1, walletKey: key).bytes), history.stored.joined,
      backup.stored.joined, places.stored,
      BackupNote(of: try SecretsFile.outline(of: backup.secrets), time: 7, path: "/a", after: nil)
        .stored,
      PhraseCheck(of: slot, at: 8, keys: opened).stored,
      KeysFile(
        for: enrolment, seed: TaggedSlot(vouchingFor: slot, walletKey: key), certificateTag: [1],
        keys: opened, pin: pin, share: key
      ).stored,
      enrolment.stored, SecretBytes(backup.secrets),
      Counter(proof: key, share: key, policy: .wallet).stored,
    ]
    let seeds = files.map { Array($0.dropLast(Digest.size)) } + [Array(secrets.rulebook.stored)]
    return Target(seeds: seeds) { bytes in
      // Whoever has the device key can put any bytes into the copy of a rulebook.
      for version in 1...2 { _ = try? Rulebook(stored: SecretBytes(bytes)[...], version: version) }
      let file = SecretBytes(bytes + Digest.blake2b(bytes))
      _ = try? SeedSlot(salvagedFrom: file)
      if let keys = try? KeysFile(stored: file) {
        precondition(file[7] < 3 || keys.stored == file)
        precondition(keys.settings.value.policy.schedule.count < 100)
      }
      // A file of an earlier version is written back at the current one.
      let expectSame = { (stored: SecretBytes) in
        precondition(stored == file || stored[7] > file[7])
      }
      if let enrolment = try? Enrolment(stored: file) { expectSame(enrolment.stored) }
      if let check = try? PhraseCheck(stored: file) { expectSame(check.stored) }
      _ = try? SecretsFile.outline(of: file[...])
      if let history = try? History(stored: file) { expectSame(history.stored.joined) }
      if let ledger = try? LedgerFile(stored: file[...]) {
        precondition(Ledger(ledger, end: 1, walletKey: key).missingRecords >= 0)
        precondition(ledger.resealed(under: key, insteadOf: key).count == file.count)
      }
      if let places = try? BackupPlaces(stored: file) { expectSame(places.stored) }
      if let note = try? BackupNote(stored: file) { expectSame(note.stored) }
      if let backup = try? BackupFile(stored: file) { expectSame(backup.stored.joined) }
      _ = try? SecretsFile(stored: file[...], keys: opened).value(
        named: "name")
      if var counter = try? Counter(stored: file) {
        precondition(counter.stored == file)
        let now = Instant(bootID: "", nanoseconds: 5)
        _ = try? counter.countAttempt(failures: 0, at: now) { _ in }.compare(proof: key) { _ in }
      }
    }
  }

  private static var phrase: Target {
    let seeds = Language.allCases.map {
      Array(Phrase(entropy: SecretBytes(1...16), language: $0).canonical)
    }
    return Target(seeds: seeds + [Array("1. lega 2) WINN\r\n４８２９１５".utf8)]) { bytes in
      let text = SecretBytes(bytes)
      for phrase in (try? Phrase.readings(of: text)) ?? [] {
        precondition(
          (try? Phrase.readings(of: phrase.canonical, language: phrase.language))?.first?.canonical
            == phrase.canonical)
      }
      _ = try? PhraseFile(text)
      if let word = TypedWords(text)?.first { _ = Vocabulary(.korean).nearMatches(to: word) }
      for kind in [PinKind.digits, .passcode] { _ = try? Pin(text, kind: kind).weakness }
    }
  }

  private static var commandLine: Target {
    let lines = [
      "set-pin --policy=backoff --limit 5 --backend server --server https://a/",
      "secret get a --wallet b", "exec a --env A -- b {}", "help -h",
      "simulate --backend tpm --tpm x --delay 0",
    ]
    return Target(seeds: lines.map { Array($0.replacing(" ", with: "\0").utf8) }) { bytes in
      var invocation = Invocation(program: Pinctl.program)
      let words = bytes.split(separator: 0, omittingEmptySubsequences: false).map {
        String(decoding: $0, as: UTF8.self)
      }
      guard (try? invocation.parse(words)) != nil,
        let settings = try? SettingsChange(invocation).applied(to: Settings())
      else { return }
      precondition(
        (try? Reader.whole(Writer(settings.write).bytes[...], Settings.init)) == settings)
    }
  }

  /// A line each for method, path and authorization, and then the body.
  private static func request(scratch: Folder) throws -> Target {
    let clock = SimulatedClock()
    let store = try Store(path: scratch.path(of: "db"), creating: true)
    let service = Service(
      store: store, rules: EnrolmentRules(maxLimit: 50, minDelay: 1), clock: clock
    ) {
      precondition(!$0.utf8.contains { $0 < 0x20 })
    }
    let token = String(repeating: "a", count: 64)
    let enrol =
      #"{"token":"\#(token)","proof":"\#(token)","delay_after":3,"delay":1,"max_delay":9,"limit":9}"#
    func send(_ bytes: [UInt8]) -> Int {
      let parts =
        bytes.split(separator: 10, maxSplits: 3, omittingEmptySubsequences: false) + [[], [], []]
      let text = parts.map { String(decoding: $0, as: UTF8.self) }
      var request = Request(client: "c", method: text[0], path: text[1], authorization: text[2])
      request.body = Array(parts[3])
      clock.advance(nanoseconds: Instant.second)
      return service.respond(to: [request])[0].status
    }
    let seeds = Route.allCases.map {
      "\($0.method)\n\($0.path)\nBearer \(token)\n"
        + ($0 == .enrol ? enrol : #"{"proof":"\#(token)","failures":1}"#)
    }
    // A retired token never returns, so the seeds' token stands for whichever is live.
    var live = token
    return Target(seeds: seeds.map { Array($0.utf8) }) { bytes in
      if send(Array("GET\n/v1/count\nBearer \(live)".utf8)) == 401 {
        live = HexKey(.random()).text
        let invite = HexKey(try! store.invite(label: "x", date: clock.date, lifetime: 60)).text
        let body = enrol.replacing(token, with: live)
        precondition(send(Array("POST\n/v1/enrol\nBearer \(invite)\n\(body)".utf8)) == 200)
      }
      precondition(send(bytes.replacing(Array(token.utf8), with: Array(live.utf8))) < 500)
    }
  }

  private static var pinList: Target {
    Target(seeds: [Array("\u{feff}pin,count\r\n\"004271\",3\r\n\r\n１２３４\n".utf8)]) { bytes in
      _ = try? PinList(try bytes.withUnsafeBytes(Descriptor.sealedMemoryFile)).read {
        precondition((try? Pin($0, kind: .digits)) != nil)
        return true
      }
    }
  }

  private static var helper: Target {
    Target(seeds: [
      [5, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 9], [1, 2] + Array(repeating: 0, count: 20) + [3],
    ]) { bytes in
      let message = SecretBytes(bytes)[...]
      _ = try? Reader.whole(message, HelperRequest.init)
      _ = try? Reader.whole(message, HelperReply.init)
      _ = try? Reader.whole(message, ScanMessage.init)
      _ = try? Reader.whole(message, SystemRequest.init)
      _ = try? Reader.whole(message, SystemReply.init)
    }
  }
}
