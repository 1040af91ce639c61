import Foundation
import Platform
import TestSupport
import Testing

enum Provider: CaseIterable {
  case keePassXC, kwallet
}

extension Sandbox {
  /// Each start after the first finds what the last one saved.
  @discardableResult
  fileprivate func start(_ provider: Provider, asksForEachItem: Bool = false) throws -> Child {
    if !has("session-bus") { try startBus("session-bus") }
    try must("mkdir -p -m 700 provider/.config")
    let launch = "env HOME=$PWD/provider XDG_RUNTIME_DIR=$PWD/provider QT_QPA_PLATFORM=offscreen "
    let child =
      provider == .kwallet
      ? try startKWallet(launch) : try startKeePassXC(launch, asksForEachItem: asksForEachItem)
    try eventually("there is a default keyring") {
      try sh(
        "dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.ReadAlias string:default"
      ).out.contains("/collection/")
    }
    return child
  }

  private func startKeePassXC(_ launch: String, asksForEachItem: Bool) throws -> Child {
    try write("password", "password\n")
    try write(
      "keepassxc.ini",
      "[General]\nSingleInstance=false\n[FdoSecrets]\nEnabled=true\nConfirmAccessItem=\(asksForEachItem)\nConfirmDeleteItem=false\n"
    )
    if !has("store.kdbx") {
      // The group's UUID is the text "0123456789abcdef", once in hexadecimal and once in base64.
      try write(
        "store.xml",
        """
        <KeePassFile><Meta><CustomData><Item><Key>FDO_SECRETS_EXPOSED_GROUP</Key>
        <Value>{30313233-3435-3637-3839-616263646566}</Value></Item></CustomData></Meta>
        <Root><Group><UUID>MDEyMzQ1Njc4OWFiY2RlZg==</UUID><Name>Root</Name></Group></Root></KeePassFile>
        """)
      try must("cat password password | keepassxc-cli import -q -p -t 100 store.xml store.kdbx")
    }
    let child = try start(
      launch + "keepassxc --config keepassxc.ini --pw-stdin store.kdbx < password")
    try eventually("the database opens") {
      try sh(
        "dbus-send --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets/aliases/default org.freedesktop.DBus.Properties.Get string:org.freedesktop.Secret.Collection string:Locked"
      ).out.contains("false")
    }
    return child
  }

  private func startKWallet(_ launch: String) throws -> Child {
    try write("provider/.config/kwalletrc", "[Wallet]\nFirst Use=false\nPrompt on Open=false\n")
    let isFirst = !has("provider/.local/share/kwalletd/kdewallet.kwl")
    let child = try start(launch + "kwalletd5")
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
    #expect(try destroyed.err == "Wallet destroyed.\n" && box.verify(rightPin).status == 5)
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
    #expect(try box.verify(rightPin).status == 0 && box.status().text("backend") == "file")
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
