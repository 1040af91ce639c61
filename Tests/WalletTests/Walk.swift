import Backend
import Lockout
import Platform
import Simulation
import Sodium
import TestSupport
import WalletFormats

@testable import SeedPhrase
@testable import Wallet

/// Takes the real wallet and the model through the same steps. Half of the seeds run on the system service.
struct Walk {
  typealias SavedFile = (real: SecretBytes, model: Model.DataFolder, phrase: String)

  let real: Bench
  let hooks = Hooks()
  var model: Model
  var random: SeededGenerator
  var backup: (real: FolderCopy, model: Model.DataFolder?)?
  var backupFile: SavedFile?
  var restoresOver = 0
  var publicKey: [UInt8]
  var hadWayBackIn = false
  /// By seed slot and phrase, since each try takes a hash.
  var opens: [String: Bool] = [:]

  init(seed: Int) throws {
    real = try Bench(
      policy: Policy(delayAfter: 2, delay: 30, maxDelay: 50, limit: 5), wipes: seed % 2 == 0,
      backend: isRoot && seed > 3 ? .system : .file
    ) { [hooks] in MeddledBackend(base: $0, hooks: hooks) }
    model = Model(
      waits: [0, 0, 30, 50, 50], wipes: seed % 2 == 0, pin: rightPin, phrase: phrase,
      checkedPhrases: [phrase])
    random = SeededGenerator(seed: seed)
    publicKey = try real.wallet.publicKey()
    try real.box.home.create(stick)
  }

  var stick: Folder { real.box.home.folder.subfolder("stick") }

  mutating func pick<Value>(_ values: Value...) -> Value {
    values[Int(random.next() % UInt64(values.count))]
  }

  mutating func pick<Value>(weighted weights: KeyValuePairs<Value, Int>) -> Value {
    let values = weights.flatMap { repeatElement($0.key, count: $0.value) }
    return values[Int(random.next() % UInt64(values.count))]
  }

  /// What the real code and the model each say to it.
  mutating func take(_ step: Step) -> (String, String) {
    let (real, wallet) = (real, real.wallet)
    let (guess, new) = (pick(model.pin, model.pin, wrongPin), pick(rightPin, newPin))
    let (name, value) = (pick("a", "b"), pick("x", "y", "z"))
    let ok = { (body: () throws -> Void) in real.outcome { try { _ in "ok" }(body()) } }
    let (right, other) = (model.phrase, model.phrase == phrase ? otherPhrase : phrase)
    switch step {
    case .changePin:
      return (
        ok {
          try PinSetting(of: wallet).change(
            try real.check(guess), to: try real.pin(new), settings: real.settings)
        }, model.check(guess) { $0.enrol(new, secrets: $0.data?.secrets) }
      )
    case .reset:
      let kept = model.data?.secrets
      _ = model.enrol(new, secrets: kept ?? [:])
      if kept == nil { model.changeSecrets(isFresh: true) }
      model.checkPhrase()
      return (
        real.outcome { "\(try real.reset(to: new, with: right) ?? -1)" }, "\(kept?.count ?? -1)"
      )
    case .resetWithWrongPhrase:
      model.data?.wrongPhrases += 1
      return (ok { try real.reset(to: new, with: other) }, "wrong-seed")
    case .storeSecret:
      let expected = model.check(guess) { $0.replace(name, with: value) }
      return (ok { try real.store(name, value, pin: guess) }, expected)
    case .getSecret:
      let got = real.outcome {
        String(
          decoding: try Gate(of: wallet).pass(.secrets([name], to: ""), try real.check(guess))
            .values[0], as: UTF8.self)
      }
      return (got, model.check(guess) { $0.data?.secrets?[name] ?? "bad-input" })
    case .removeSecret, .purgeSecret:
      let purges = step == .purgeSecret
      return (
        ok { try Secrets(of: wallet, try real.check(guess)).remove(name, purging: purges) },
        model.check(guess) { purges ? $0.purge(name) : $0.replace(name, with: nil) }
      )
    case .undoSecret:
      return (
        ok { try Secrets(of: wallet, try real.check(guess)).undo(name) },
        model.check(guess) { $0.undo(name) }
      )
    case .sign:
      let id = publicKey[2..<10]
      let got = real.outcome {
        let file = String(
          decoding: try Gate(of: wallet).pass(
            .approval(try Consent(text: "Deploy"), trustedComment: ""), try real.check(guess)
          ).values[0], as: UTF8.self)
        return file.contains((Array("ED".utf8) + id.dropLast()).base64) ? "ok" : "another key"
      }
      return (got, model.check(guess))
    case .destroyAndCreate:
      let got = ok {
        try Destruction(of: wallet).run(try real.check(guess))
        try real.create()
        (backup, publicKey) = (nil, try wallet.publicKey())
      }
      let expected = model.check(guess) {
        ($0.data, $0.phrase) = (nil, phrase)
        _ = $0.enrol(rightPin, secrets: [:])
        $0.changeSecrets(isFresh: true, withNewKey: true)
        $0.checkPhrase()
        return "ok"
      }
      return (got, expected)
    case .rotate: return rotate(from: guess, to: new, phrase: pick(phrase, otherPhrase))
    case .rotateToUnseenPhrase, .rotationCutShort:
      let entropy = SecretBytes((0..<16).map { _ in UInt8(truncatingIfNeeded: random.next()) })
      let words = String(
        decoding: Phrase(entropy: entropy, language: .english).canonical, as: UTF8.self)
      return rotate(
        from: guess, to: new, phrase: words, isChecked: false, isCutShort: step == .rotationCutShort
      )
    case .checkPhrase:
      // Without `keys`, only a reset has a wallet to note it for.
      if model.data?.key == model.key { model.checkPhrase() }
      return (
        ok {
          PhraseChecks(of: wallet).note(by: try Recovery(of: wallet, with: try real.phrases(right)))
        }, "ok"
      )
    case .backUpNightly: return (backUpNightly(), model.backUpNightly())
    case .backUpByItself:
      return (
        backUpNightly(replacing: .earlierBackupOnly),
        model.nightly == nil ? "refused" : model.backUpNightly()
      )
    case .replaceTheStick:
      (model.nightly, model.keptCount, hadWayBackIn) = (nil, 0, false)
      return (ok { try real.box.must("rm -f stick/*") }, "ok")
    case .backUp:
      let got = ok {
        let stored = try Backups(of: wallet).make().stored.joined
        backupFile = model.data.map { (stored, $0, right) }
      }
      return (got, model.isWhole ? "ok" : "damaged")
    case .restoreBackup where backupFile != nil:
      return (ok { try startAnewFromBackup(pin: new) }, "ok")
    case .restoreOver where backupFile != nil:
      let mayGo = model.data?.hasValues == false
      let got = ok { try restoreOverWallet(pin: new) }
      return (got, mayGo && got == "ok" ? "ok" : "walletInUse")
    case .readHistory:
      let got = real.outcome {
        "\(try Events(of: wallet).list(try real.check(guess)).count { $0.kind == .wrongSeed })"
      }
      return (got, model.check(guess) { "\($0.data?.wrongPhrases ?? -1)" })
    case .malformedPin:
      return (real.verify("12x"), model.status() == "damaged" ? "damaged" : "bad-input")
    case .killedCheck: return (killedCheck(of: guess), model.killedCheck())
    case .silentBackend:
      // A backend that does not answer. An interrupt waits for that, and so changes nothing more.
      hooks.before = { throw TestFailure("silence") }
      defer { hooks.before = {} }
      let state = model.stateAtCheck()
      return (real.verify(guess), state == "ready" ? "silence" : state)
    case .resetWhileUnreadable where model.data != nil:
      return (resetWhileUnreadable(pick("keys", "lockout", "secrets")), "io-error")
    // A step that cannot be taken now is one more guess.
    case .wrongPin, .restoreBackup, .restoreOver, .resetWhileUnreadable:
      return (real.verify(wrongPin), model.check(wrongPin))
    }
  }

  /// One that is cut short has committed, and cannot install what it staged until the next command.
  mutating func rotate(
    from guess: String, to new: String, phrase words: String, isChecked: Bool = true,
    isCutShort: Bool = false
  ) -> (String, String) {
    let real = real
    let got = real.outcome {
      do {
        try Rotation(of: real.wallet).run(
          try real.check(guess), to: try real.pin(new), phrase: try real.phrases(words)[0],
          isPhraseChecked: isChecked, settings: real.settings
        ) { _ in
          // A link into a missing folder is unreadable even to root.
          if isCutShort {
            try real.box.must(
              "cd data/w; mv pin-history.staged ../../held; ln -s gone/x pin-history.staged")
          }
        }
      } catch WalletError.commitUnfinished where isCutShort {
        try real.box.must("mv held data/w/pin-history.staged")
      }
      (backup, publicKey) = (nil, try real.wallet.publicKey())
      return "ok"
    }
    let expected = model.check(guess) {
      ($0.phrase, $0.isPhraseChecked) = (words, false)
      if isChecked { $0.checkPhrase() }
      $0.changeSecrets(withNewKey: true)
      return $0.enrol(new, secrets: $0.data?.secrets)
    }
    guard isCutShort, got == "ok" else { return (got, expected) }
    // The nightly job comes before any other command has finished it.
    let night = (backUpNightly(), model.backUpNightly())
    _ = try? Status(of: real.wallet)
    return night
  }

  func backUpNightly(replacing rule: BackupGuard = .earlierBackupOrNothing) -> String {
    real.outcome {
      do {
        return try Backups(of: real.wallet).save(as: stick.path(of: "nightly"), replacing: rule)
          .keptPath
          == nil
          ? "ok" : "kept"
      } catch is BackupRefusal {
        return "refused"
      }
    }
  }

  /// Whether a phrase that the owner has checked opens a backup on the stick, by really trying them.
  mutating func hasWayBackIn() throws -> Bool {
    for bytes in try FileTree(at: stick.path).files.values {
      let file = try BackupFile(stored: SecretBytes(bytes))
      for words in model.checkedPhrases {
        let pair = file.seedSlot.id.hex + words
        if opens[pair] == nil {
          opens[pair] = (try? file.open(with: try real.phrases(words))) != nil
        }
        if opens[pair] == true { return true }
      }
    }
    return false
  }

  mutating func startAnewFromBackup(pin: String) throws {
    guard let file = backupFile else { return }
    try real.box.must("rm -rf data state")
    try Restoration(of: real.wallet).run(
      try BackupFile(stored: file.real).open(with: try real.phrases(file.phrase)),
      pin: try real.pin(pin), settings: real.settings)
    try follow(restoreOf: file, pin: pin)
  }

  /// The model says only when it must be refused. The history that comes of it is taken as it is.
  mutating func restoreOverWallet(pin: String) throws {
    guard let file = backupFile else { return }
    let opened = try BackupFile(stored: file.real).open(with: try real.phrases(file.phrase))
    try Restoration(of: real.wallet).requireRoom(
      forBackupWith: try BackupFile(stored: file.real).seedSlot)
    try Restoration(of: real.wallet).run(
      opened, over: .phrase(try Recovery(of: real.wallet, with: try real.phrases(model.phrase))),
      pin: try real.pin(pin), settings: real.settings)
    try follow(restoreOf: file, pin: pin)
    let events = try real.wallet.files.intactHistory().events
    model.data?.wrongPhrases = max(file.model.wrongPhrases, events.count { $0.kind == .wrongSeed })
    restoresOver += 1
  }

  private mutating func follow(restoreOf file: SavedFile, pin: String) throws {
    (backup, publicKey) = (nil, try real.wallet.publicKey())
    (model.data, model.phrase) = (file.model, file.phrase)
    _ = model.enrol(pin, secrets: file.model.secrets)
    model.checkPhrase()
  }

  /// Puts back the `lockout` that a kill would have left.
  func killedCheck(of guess: String) -> String {
    hooks.before = { [real] in
      try real.box.must("cp data/w/lockout counted")
      throw TestFailure("killed")
    }
    defer { hooks.before = {} }
    return real.outcome {
      let outcome = real.verify(guess)
      if outcome == "killed" { try real.box.must("cp counted data/w/lockout") }
      return outcome
    }
  }

  /// A link into a missing folder is unreadable even to root.
  func resetWhileUnreadable(_ name: String) -> String {
    real.outcome {
      try real.box.must(
        "cd data/w; mkdir ../../held; ! test -e \(name) || mv \(name) ../../held; ln -s gone/x \(name)"
      )
      let outcome = real.outcome { "\(try real.reset(to: newPin, with: model.phrase) ?? -1)" }
      try real.box.must(
        "rm data/w/\(name); ! test -e held/\(name) || mv held/\(name) data/w; rmdir held")
      return outcome
    }
  }

  mutating func suffer(_ disturbance: Disturbance) throws {
    switch disturbance {
    case .reboot:
      real.clock.reboot()
      (model.boot, model.uptime) = (model.boot + 1, 0)
    case .moveTheDate: real.clock.since1970 = pick(0, 2_000_000_000) * Instant.second
    case .deleteLockout:
      try real.box.must("rm -f data/w/lockout")
      model.data?.lockout = nil
    case .copyDataFolder:
      if model.data != nil { backup = (try real.copy(of: real.data), model.data) }
    case .putCopyBack:
      try backup?.real.restore()
      model.data = backup?.model ?? model.data
    case .loseDataFolder:
      try real.box.home.remove(real.data)
      model.data = nil
    case .loseBackupNote: try real.box.must("rm -f state/*/last-backup")
    case .timePasses:
      let seconds = pick(1, 29, 30, 49, 50, 50, 4000)
      real.clock.advance(nanoseconds: seconds * Instant.second)
      model.uptime += seconds
    }
  }

  var realStatus: String {
    real.outcome {
      let status = try Status(of: real.wallet)
      guard case .waiting(let wait) = status.state else {
        return "\(status.state) \(status.failures) 0"
      }
      return "waiting \(status.failures) \(wait / Instant.second)"
    }
  }
}
