import CommandLineKit
import Platform
import SeedPhrase
import Terminal

/// An option that names a file with a secret in it.
enum SecretFile: CaseIterable {
  case seedFile, oldSeedFile, pinFile, newPinFile, inviteFile, tpmOwnerFile

  var option: Option {
    switch self {
    case .seedFile: .seedFile
    case .oldSeedFile: .oldSeedFile
    case .pinFile: .pinFile
    case .newPinFile: .newPinFile
    case .inviteFile: .inviteFile
    case .tpmOwnerFile: .tpmOwnerFile
    }
  }

  var name: String { option.name }
}

/// The options that mean the same for every command that has them.
struct CommonOptions {
  enum WalletName {
    /// The command works on no wallet.
    case unneeded
    /// `PINCTL_WALLET`, or the default.
    case usual
    case given(String)
  }

  var wallet: WalletName
  var wantsJSON: Bool
  /// That of `--status-fd`. Nil too if that is not open for writing.
  var statusOutput: Descriptor?
  let mayPrompt: Bool
  let wantsDialogue: Bool
  let sitsOutWaits: Bool
  let language: Language?
  private(set) var style: Terminal.Style = Terminal.Style()
  private(set) var paths: [SecretFile: String] = [:]

  init(_ line: Invocation, of command: Subcommand, in surroundings: Surroundings) {
    let hasUsual = command.syntax.has(.wallet) && command.hasDefaultWallet
    wallet = line.value(.wallet).map(WalletName.given) ?? (hasUsual ? .usual : .unneeded)
    (wantsJSON, mayPrompt, sitsOutWaits) = (line.has(.json), !line.has(.noInput), line.has(.wait))
    (language, wantsDialogue) = (line.language, line.has(.gui))
    statusOutput = line.value(.statusFD).flatMap(CommonOptions.statusOutput)
    style.isPlain = line.has(.plain) || surroundings.environment("PINCTL_PLAIN") ?? "0" != "0"
    (style.ringsBell, style.scramblesKeys) = (line.has(.bell), line.has(.scramble))
    for file in SecretFile.allCases { paths[file] = line.value(file.option) }
  }

  static func statusOutput(numbered text: String) -> Descriptor? {
    Int32(text).map { Descriptor(borrowing: $0, "the --status-fd") }.flatMap {
      $0.isWritable ? $0 : nil
    }
  }

  /// Throws for what does not go together, whatever the command.
  func check(against line: Invocation) throws(UsageError) {
    for option in [Option.pinFile, .noInput] { try line.allowOnlyOne(of: .gui, option) }
    guard statusOutput != nil || !line.has(.statusFD) else {
      throw UsageError("--status-fd takes the number of a descriptor that is open for writing.")
    }
  }
}
