import Foundation
import Sodium
import TestSupport
import Testing
import WalletFormats

@Suite struct Leaks {
  @Test(arguments: [
    "pinctl secret get a --pin-file pin", "pinctl backup -", "pinctl-server invite --database db",
  ])
  func aFileThatTheShellOpenedBecomesPrivate(command: String) throws {
    let box = try Sandbox(filledOn: .file)
    #expect(try box.must("umask 0; \(command) > out; stat -c %a out").out == "600\n")
  }

  @Test func aBackupTellsNoLengthAndNoTime() throws {
    let backups = try [1, 200].map { length in
      let box = try Sandbox(wallet: "")
      try box.must(
        """
        printf %0\(length)d 0 | pinctl secret set --allow-weak a --pin-file pin
        pinctl confirm pin --pin-file pin; pinctl backup copy
        """)
      return try box.bytes("copy")
    }
    #expect(backups[0].count == backups[1].count)
    let events = try BackupFile(stored: SecretBytes(backups[0])).history.events
    #expect(events.map(\.kind) == [.secretStored, .confirmed])
    #expect(events.compactMap(\.time) == [])
  }

  @Test func theFirstRightPinHidesWhatAnEarlierReleaseShowed() throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-3")
    let history = { try BackupFile(stored: SecretBytes(box.bytes("copy"))).history }
    let before = try history()
    #expect(before.showsTimes)
    try box.must("pinctl verify < pin; pinctl backup copy")
    #expect(try !history().showsTimes)
    #expect(try history().events.prefix(before.events.count).map(\.id) == before.events.map(\.id))
    #expect(try box.events().allSatisfy { !$0.hasSuffix("?") })
  }

  @Test func soDoesARestoreOfItsBackup() throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-3")
    try box.must("rm -r .local; pinctl restore copy; pinctl backup copy", phrase, rightPin)
    let backup = try BackupFile(stored: SecretBytes(box.bytes("copy")))
    #expect(!backup.history.showsTimes)
    #expect(backup.secrets.dropFirst(7).first == 3)
    #expect(try box.must("pinctl restore --check copy < phrase").err.hasPrefix("The seed phrase"))
  }

  @Test func onlyThePinShowsASignersCommand() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("pinctl signer set a --expect text --pin-file pin -- echo token123 {} {tx}")
    for options in ["", "--json"] {
      #expect(try !box.must("pinctl signer show a \(options)").out.contains("token123"))
      #expect(
        try box.must("pinctl signer show a \(options) --pin-file pin").out.contains("token123"))
    }
  }

  /// Each row has a command, the window's size, and what must be on the screen and then be gone.
  @Test(
    arguments: [
      ("secret get a --pin-file pin", "-x 80 -y 24", "marked-"),
      ("secret get a --pin-file pin --plain", "-x 80 -y 24", "marked-"),
      ("secret get a --pin-file pin", "-x 30 -y 6", "marked-"),
      ("set-pin --pin-file pin --generate-pin", "-x 80 -y 24", #"(?m)^\s*\d{6}$"#),
      ("set-pin --wallet b --words 12 \(cheap) < pin", "-x 30 -y 6", #"\d\. [a-z]+"#),
      ("rotate --pin-file pin --new-pin-file pin --words 24", "-x 30 -y 6", #"\d\. [a-z]+"#),
    ], ["on", "off"])
  func whatIsShownLeavesNothingInTheScrollback(
    row: (String, String, String), alternateScreen: String
  ) throws {
    let (box, secret) = (try Sandbox(wallet: ""), try Regex(row.2))
    try box.must("seq -f marked-%g 9 | pinctl secret set --allow-weak a --pin-file pin")
    let screen = try Screen(in: box)
    try box.must(
      "tmux -S tmux set -g alternate-screen \(alternateScreen); tmux -S tmux resize-window \(row.1)"
    )
    try screen.type("pinctl \(row.0); echo end$?\r")
    try eventually("it is shown on\n\(screen.text)") { screen.text.contains(secret) }
    try eventually("it ends on\n\(screen.text)") {
      let text = screen.text
      if ["end0", "your copy", "Type it back"].contains(where: text.contains) { return true }
      try screen.type(" ")
      return false
    }
    #expect(!screen.text.contains(secret), "\(screen.text)")
  }

  @Test func aSecretCannotMoveTheCursorOfTheTerminalThatShowsIt() throws {
    let box = try Sandbox(wallet: "")
    try box.must(#"printf 'a\033]0;title\007b' | pinctl secret set --allow-weak a --pin-file pin"#)
    let terminal = try PseudoTerminal("pinctl secret get a --pin-file pin", in: box)
    try terminal.expect("a<U+001B>]0;title<U+0007>b")
    try terminal.expect("Any key erases it.", then: " ")
    #expect(try terminal.finish() == 0)
  }

  @Test(arguments: [
    ("verify", "Only checks it"), ("secret get a", "Prints 'a'"),
    ("secret remove a", "Removes 'a'"), ("secret remove a --purge", "ERASES 'a'"),
    ("secret undo a", "earlier value of 'a'"),
    ("secret set --allow-weak a --force < new", "in place of"),
    ("secret list", "Lists"), ("history", "Lists"), ("payments", "Lists"), ("destroy", "DESTROYS"),
    ("rotate", "every key"), ("set-pin", "Replaces the PIN"), ("payee remove x", "'x'"),
    ("fingerprint enable", "fingerprint on"), ("signer remove a", "signer"),
  ])
  func everyPromptSaysWhatThePinWillDo(command: String, purpose: String) throws {
    let terminal = try PseudoTerminal("pinctl " + command, in: try Sandbox(filledOn: .file))
    try terminal.expect("Type or click")
    #expect(terminal.output.contains(purpose))
  }
}
