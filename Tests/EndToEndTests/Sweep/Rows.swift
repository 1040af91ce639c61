import Backend
import TestSupport
import Testing

/// A command to cut short at each of its system calls. To add one, add a row to `all`.
struct Sweep: Sendable, CustomTestStringConvertible {
  let name: String
  let command: String
  /// For the wallet that it starts from, which holds the secret `a` as "old". Nil for no wallet.
  var options: String? = ""
  /// Whether the PIN `new` may be in force afterwards.
  var setsPin = false
  /// What `a` may be afterwards; "" if it may be gone.
  var secret = ["old"]
  /// What else the state may be afterwards, besides ready.
  var states: [String] = []
  /// Run before the command, to damage the wallet.
  var damage = ""
  /// Run before the command, for a file that it needs.
  var preparation = ""
  /// The file with the phrase that goes with the PIN `new`.
  var newPhrase = "phrase"
  /// The file with a phrase that must open `copy`, or a file that was kept beside it.
  var backupPhrase: String?
  /// In place of a new wallet, the `file` wallet of this set of fixtures, which a right PIN migrates.
  var fixture: String?
  /// Whether it hands `a` to `cat`.
  var releasesToCat = false
  /// What may be left of the daily limit of `a` afterwards: "null" if it may have no signer. Empty for a row without signers.
  var leftToday: [String] = []

  var backend = BackendKind.file

  var testDescription: String { backend == .file ? name : "\(name) on \(backend.name)" }
  var startsSigner: Bool { command.hasPrefix("sign ") || command.contains("--keystore") }
  var isAboutCounting: Bool { command.hasPrefix("verify") && fixture == nil }
  var isAboutEnrolling: Bool {
    ["first set-pin", "set-pin", "reset-via-seed", "destroy"].contains(name)
      || name.hasPrefix("migration")
  }
  /// How many rows the ledger has at the start.
  var payments: Int { preparation.contains("pinctl sign a") || fixture == "version-3" ? 1 : 0 }
  var secretName: String { fixture == nil ? "a" : "password" }
  var failuresBefore: Int { fixture != nil ? 2 : preparation.contains("wrong") ? 1 : 0 }

  private static let setSigner =
    #"signer set a --expect ethereum --max-per-day '1 ETH' --stdin --pin-file pin -- grep -c old - {tx}"#
  private static let withSigner = "pinctl \(setSigner); pinctl sign a tx --pin-file pin"

  /// A fault is in pinctl's own calls, so the rows that talk most to the service speak for the others.
  private var talksMost: Bool { ["verify", "set-pin"].contains(name) }
  /// In `--thorough`.
  var takesEveryFault: Bool { backend == .file || talksMost }

  static let withSystem: [Sweep] =
    all
    + all.filter {
      isRoot && $0.fixture == nil && (isThorough || $0.talksMost)
    }.map {
      var row = $0
      row.backend = .system
      return row
    }

  static let all = [
    Sweep(name: "verify", command: "verify --pin-file pin"),
    Sweep(
      name: "first set-pin", command: "set-pin --seed-file phrase --new-pin-file new \(cheap)",
      options: nil, setsPin: true, secret: [""], states: ["not-set-up"]),
    Sweep(name: "set-pin", command: "set-pin --pin-file pin --new-pin-file new", setsPin: true),
    Sweep(
      name: "reset-via-seed", command: "reset-via-seed --seed-file phrase --new-pin-file new",
      setsPin: true),
    Sweep(
      name: "reset of a damaged wallet",
      command: "reset-via-seed --seed-file phrase --new-pin-file new",
      setsPin: true, states: ["damaged"],
      damage: "cd .local/share/pinctl/default; truncate -s 130 keys; mv secrets secrets.damaged-1"),
    Sweep(
      name: "right at the limit", command: "verify --pin-file pin",
      options: "--limit 1 --on-limit wipe", states: ["blocked"]),
    Sweep(
      name: "block", command: "verify --pin-file wrong", options: "--limit 1", states: ["blocked"]),
    Sweep(
      name: "wipe", command: "verify --pin-file wrong", options: "--limit 1 --on-limit wipe",
      secret: ["old", ""], states: ["blocked"]),
    Sweep(
      name: "secret set", command: "secret set --allow-weak a --force --pin-file pin < new",
      secret: ["old", newPin]),
    Sweep(name: "secret remove", command: "secret remove a --pin-file pin", secret: ["old", ""]),
    Sweep(
      name: "secret remove --purge", command: "secret remove a --purge --pin-file pin",
      secret: ["old", ""]),
    Sweep(
      name: "secret undo", command: "secret undo a --pin-file pin", secret: ["old", newPin],
      preparation: "pinctl secret set --allow-weak a --force --pin-file pin < new"),
    Sweep(
      name: "backup --auto", command: "backup --auto copy", preparation: "pinctl backup copy",
      backupPhrase: "phrase"),
    Sweep(
      name: "automatic backup", command: "backup --auto",
      preparation:
        "pinctl backup --auto copy; mv copy away; pinctl secret set --allow-weak b --pin-file pin < new; mv away copy",
      backupPhrase: "phrase"),
    Sweep(
      name: "rotate", command: "rotate --pin-file pin --new-pin-file new --seed-file other",
      setsPin: true,
      preparation: "pinctl secret get a --pin-file pin; \(withSigner); pinctl backup copy",
      newPhrase: "other", leftToday: ["0.74937"]),
    Sweep(
      name: "backup", command: "backup copy", preparation: "pinctl backup copy",
      backupPhrase: "phrase"),
    Sweep(
      name: "backup after rotate", command: "backup copy",
      preparation:
        "pinctl backup copy; pinctl rotate --pin-file pin --new-pin-file pin --seed-file other; "
        + "mv phrase first; cp other phrase",
      backupPhrase: "first"),
    Sweep(
      name: "migration from 1.0", command: "verify --pin-file pin", secret: ["hunter2"],
      fixture: "version-1"),
    Sweep(
      name: "migration from 1.1", command: "verify --pin-file pin", secret: ["hunter2"],
      backupPhrase: "phrase", fixture: "version-2"),
    Sweep(
      name: "migration from 1.2", command: "verify --pin-file pin", secret: ["hunter2"],
      backupPhrase: "phrase", fixture: "version-3"),
    Sweep(
      name: "first secrets key of a wallet from 1.2",
      command: "set-pin --pin-file pin --new-pin-file new --seed-file phrase", setsPin: true,
      secret: ["hunter2"], backupPhrase: "phrase", fixture: "version-3"),
    Sweep(
      name: "restore over an unused wallet",
      command: "restore copy --seed-file first --pin-file pin --new-pin-file new", setsPin: true,
      secret: ["old", ""],
      preparation: "pinctl backup copy; rm -r .local; mv phrase first; cp other phrase; "
        + "pinctl set-pin --seed-file phrase \(cheap) < pin", newPhrase: "first"),
    Sweep(
      name: "restore over a wiped wallet",
      command: "restore copy --seed-file phrase --new-pin-file new",
      options: "--limit 1 --on-limit wipe", setsPin: true, secret: ["old", ""], states: ["blocked"],
      preparation: "pinctl backup copy; ! pinctl verify < wrong"),
    Sweep(
      name: "restore", command: "restore copy --seed-file phrase --new-pin-file new", setsPin: true,
      states: ["not-set-up"],
      preparation: "pinctl secret get a --pin-file pin; pinctl backup copy; rm -r .local"),
    Sweep(
      name: "history", command: "history --pin-file pin",
      preparation: "pinctl secret get a --pin-file pin"),
    Sweep(name: "exec", command: "exec a --pin-file pin --stdin -- cat", releasesToCat: true),
    Sweep(name: "exec with a wrong PIN", command: "exec a --pin-file wrong --stdin -- cat"),
    Sweep(name: "signer set", command: setSigner, leftToday: ["null", "1"]),
    Sweep(
      name: "signer set with a trial",
      command: "signer set key --keystore main.json --pin-file pin",
      preparation: "pinctl secret set --allow-weak key --pin-file pin < password"),
    Sweep(
      name: "payee add", command: "payee add rent \(recipient) --pin-file pin",
      preparation: withSigner, leftToday: ["0.74937"]),
    Sweep(
      name: "signer remove", command: "signer remove a --pin-file pin", preparation: withSigner,
      leftToday: ["0.74937", "null"]),
    Sweep(
      name: "payee remove", command: "payee remove rent --pin-file pin",
      preparation: withSigner + "; pinctl payee add rent \(recipient) --pin-file pin",
      leftToday: ["0.74937"]),
    Sweep(
      name: "sign", command: "sign a tx --pin-file pin", preparation: "pinctl " + setSigner,
      leftToday: ["1", "0.74937"]),
    Sweep(
      name: "a second sign", command: "sign a tx --pin-file pin", preparation: withSigner,
      leftToday: ["0.74937"]),
    Sweep(
      name: "payments --archive", command: "payments --archive old --pin-file pin",
      preparation: withSigner,
      leftToday: ["0.74937"]),
    Sweep(name: "confirm", command: "confirm phrase --pin-file pin"),
    Sweep(name: "fingerprint enable", command: "fingerprint enable --pin-file pin"),
    Sweep(
      name: "destroy", command: "destroy --yes --pin-file pin", secret: ["old", ""],
      states: ["damaged", "not-set-up"]),
  ]
}

extension Sandbox {
  func prepareSweep(_ options: String?) throws {
    try must("echo \(newPin) > new; echo \(wrongPin) > wrong; echo \(otherPhrase) > other")
    try write("tx", payment)
    try addKeystore()
    guard let options else { return }
    try enrol("--delay 0 " + options)
    try must("pinctl secret set --allow-weak a --pin-file pin", "old")
  }

  /// With its backup as `copy`, if that version had one.
  func takeFileWallet(of fixture: String) throws {
    try must(
      """
      from=\(projectRoot)/Tests/Fixtures/\(fixture); mkdir -p .local/{data,state}
      cp -r $from/home/data/file .local/data; cp -r $from/home/state/file@* .local/state; chmod -R go= .local
      test ! -e $from/file.backup || cp $from/file.backup copy
      """)
    environment.merge(["PINCTL_HOME": path + "/.local", "PINCTL_WALLET": "file"]) { $1 }
  }

  convenience init(for sweep: Sweep) throws {
    try self.init()
    if sweep.backend == .system { try startSystem() }
    try prepareSweep(sweep.fixture == nil ? sweep.options : nil)
    if let fixture = sweep.fixture { try takeFileWallet(of: fixture) }
    for script in [sweep.preparation, sweep.damage] where !script.isEmpty { try must(script) }
  }
}
