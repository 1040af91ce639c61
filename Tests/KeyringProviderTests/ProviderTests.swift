import Foundation
import Platform
import TestSupport
import Testing

/// Debian 12 and 13 have no ksecretd. This names a folder with one, or with another kwalletd5.
private let kdePrograms = Platform.Process.environment("PINCTL_TEST_KDE_PROGRAMS") ?? "/usr/bin"
private let hasKSecretD = Path.isExecutable(kdePrograms + "/ksecretd")

enum Provider: CaseIterable {
  case keePassXC, kwallet, ksecretd

  static let allCases: [Provider] = [.keePassXC, .kwallet] + (hasKSecretD ? [.ksecretd] : [])
}

extension Sandbox {
  /// Each start after the first finds what the last one saved.
  @discardableResult
  fileprivate func start(
    _ provider: Provider, asksForEachItem: Bool = false, database: String = "store"
  ) throws -> Child {
    if !has("session-bus") { try startBus("session-bus") }
    try must("mkdir -p -m 700 provider/.config")
    let launch = "env HOME=$PWD/provider XDG_RUNTIME_DIR=$PWD/provider QT_QPA_PLATFORM=offscreen "
    let child =
      switch provider {
      case .kwallet: try startKWallet(launch)
      case .ksecretd: try startKSecretD(launch)
      case .keePassXC:
        try startKeePassXC(launch, asksForEachItem: asksForEachItem, database: database)
      }
    try eventually("there is a default keyring") {
      try sh(
        "dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.ReadAlias string:default"
      ).out.contains("/collection/")
    }
    return child
  }

  private func startKeePassXC(_ launch: String, asksForEachItem: Bool, database: String) throws
    -> Child
  {
    try write("password", "password\n")
    try write(
      "keepassxc.ini",
      "[General]\nSingleInstance=false\n[FdoSecrets]\nEnabled=true\nConfirmAccessItem=\(asksForEachItem)\nConfirmDeleteItem=false\n"
    )
    if !has("\(database).kdbx") {
      // The group's UUID is the text "0123456789abcdef", once in hexadecimal and once in base64.
      try write(
        "store.xml",
        """
        <KeePassFile><Meta><CustomData><Item><Key>FDO_SECRETS_EXPOSED_GROUP</Key>
        <Value>{30313233-3435-3637-3839-616263646566}</Value></Item></CustomData></Meta>
        <Root><Group><UUID>MDEyMzQ1Njc4OWFiY2RlZg==</UUID><Name>Root</Name></Group></Root></KeePassFile>
        """)
      try must(
        "cat password password | keepassxc-cli import -q -p -t 100 store.xml \(database).kdbx")
    }
    let child = try start(
      launch + "keepassxc --config keepassxc.ini --pw-stdin \(database).kdbx < password")
    try eventually("the database opens") {
      try sh(
        "dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets/aliases/default org.freedesktop.DBus.Properties.Get string:org.freedesktop.Secret.Collection string:Locked"
      ).out.contains("false")
    }
    return child
  }

  private func startKSecretD(_ launch: String) throws -> Child {
    try write("provider/.config/kwalletrc", "[Wallet]\nFirst Use=false\n")
    // pinctl looks for the wallet's file in its own home, which on a desktop is the provider's too.
    try must(
      "mkdir -p .local/share; ln -sfn ~/provider/.local/share/kwalletd .local/share/kwalletd")
    let isFirst = !has(".local/share/kwalletd/kdewallet.kwl")
    let child = try start(
      launch + "python3 \(projectRoot)/Tests/Peers/pam_login.py \(kdePrograms)/ksecretd")
    try waitForName("org.freedesktop.secrets", onBus: "session-bus")
    try eventually("the wallet is made") { has(".local/share/kwalletd/kdewallet.kwl") }
    guard isFirst else { return child }
    child.send(SIGTERM)
    child.wait()
    return try startKSecretD(launch)
  }

  private func startKWallet(_ launch: String) throws -> Child {
    try write("provider/.config/kwalletrc", "[Wallet]\nFirst Use=false\nPrompt on Open=false\n")
    let isFirst = !has("provider/.local/share/kwalletd/kdewallet.kwl")
    let child = try start(launch + "PATH=\(kdePrograms):$PATH kwalletd5")
    try waitForName("org.kde.kwalletd5", onBus: "session-bus")
    // As the PAM module does at login.
    let ask = "dbus-send --type=method_call --dest=org.kde.kwalletd5"
    try must(
      "\(ask) /modules/kwalletd5 org.kde.KWallet.pamOpen string:kdewallet array:byte:$(seq -s, 56) int32:0"
    )
    try eventually("the wallet opens") {
      try sh("\(ask) --print-reply /modules/kwalletd5 org.kde.KWallet.isOpen string:kdewallet").out
        .contains("true")
    }
    guard isFirst else { return child }
    // The first start only makes the wallet.
    child.send(SIGTERM)
    child.wait()
    return try startKWallet(launch)
  }
}

/// Scripts/test.sh --providers installs them and runs these.
@Suite(
  .enabled(if: Platform.Process.environment("PINCTL_TEST_PROVIDERS") != nil, "see --providers"))
struct KeyringProviders {
  @Test(arguments: Provider.allCases)
  func countAndClearAndLeaveNothing(provider: Provider) throws {
    let box = try Sandbox()
    try box.start(provider)
    try box.enrol("--backend keyring")
    try box.save()
    try box.fail(times: 2)
    try box.restore()
    #expect(try box.sh("pinctl verify", rightPin).ended(0, "after 2 wrong attempts"))
    let destroyed = try box.must("pinctl destroy --yes --pin-file pin")
    try box.restore()
    #expect(destroyed.err == "Wallet destroyed.\n")
    #expect(try box.verify(rightPin).status == 5)
  }

  @Test(arguments: Provider.allCases)
  func aCrashRightAfterAPinChangeKeepsTheNewPin(provider: Provider) throws {
    let box = try Sandbox()
    let daemon = try box.start(provider)
    try box.enrol("--backend keyring")
    try box.must("pinctl set-pin; kill -9 \(daemon.id)", rightPin, newPin)
    daemon.wait()
    try box.start(provider)
    #expect(try box.sh("pinctl verify", newPin).ended(0))
  }

  /// Each write restarts its timer, so waiting a fixed time would not do.
  @Test(.enabled(if: hasKSecretD, "there is no ksecretd"))
  func anotherProgramsWritesDoNotCostANewPin() throws {
    let box = try Sandbox()
    let daemon = try box.start(.ksecretd)
    try box.enrol("--backend keyring")
    try box.start(
      "bash -c 'for i in {1..6}; do echo $i | secret-tool store --label=x a b; sleep 2; done'")
    try box.must("pinctl set-pin; kill -9 \(daemon.id)", rightPin, newPin)
    daemon.wait()
    try box.start(.ksecretd)
    #expect(try box.sh("pinctl verify", newPin).ended(0))
  }

  @Test(arguments: [Provider.keePassXC, .kwallet])
  func anotherDatabaseOrProviderIsNoLoss(other: Provider) throws {
    let box = try Sandbox()
    // KeePassXC does not always end at SIGTERM.
    let stop = { (daemon: Child) in
      daemon.send(SIGKILL)
      daemon.wait()
    }
    let first = try box.start(.keePassXC)
    try box.enrol("--backend keyring")
    stop(first)
    let second = try box.start(other, database: "work")
    for command in ["verify < pin", "destroy --yes --seed-file phrase"] {
      #expect(try box.sh("pinctl " + command).ended(69, "is not open: 'store'"), "\(command)")
    }
    #expect(
      try box.sh("pinctl reset-via-seed --backend file", phrase, newPin).ended(
        0, "tries to retire it"))
    stop(second)
    try box.start(.keePassXC)
    #expect(try box.keyringItems() == 1)
    #expect(try box.must("pinctl verify", newPin).err == "PIN accepted.\n")
    #expect(try box.keyringItems() == 0)
  }

  /// About one session in a hundred fails, and each `status` opens one.
  @Test func aFailedKWalletSessionIsTriedAgain() throws {
    let box = try Sandbox()
    try box.start(.kwallet)
    try box.enrol("--backend keyring")
    let statuses = try box.sh(
      "for i in {1..600}; do pinctl status --check >/dev/null; echo $?; done | uniq")
    #expect(statuses.out == "0\n", "\(statuses)")
  }

  @Test func anItemThatKeePassXCWithholdsIsNeverCommitted() throws {
    let box = try Sandbox(wallet: "")
    try box.start(.keePassXC, asksForEachItem: true)
    #expect(
      try box.sh("pinctl set-pin --backend keyring", rightPin, newPin).ended(
        69, "answer its prompt"))
    #expect(try box.verify(rightPin).status == 0)
    #expect(try box.status().text("backend") == "file")
  }

  @Test func atATerminalItsPromptGetsTime() throws {
    let box = try Sandbox()
    try box.start(.keePassXC, asksForEachItem: true)
    let terminal = try PseudoTerminal(
      "pinctl set-pin --backend keyring --seed-file phrase --new-pin-file pin \(cheap)", in: box)
    try terminal.expect("Answer its prompt")
    // Longer than the keyring's time-out.
    sleep(7)
    #expect(!terminal.output.contains("Error"), "\(terminal.output)")
  }
}
