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
  let mayPrompt: Bool
  let sitsOutWaits: Bool
  let language: Language?
  private(set) var style: Terminal.Style = Terminal.Style()
  private(set) var paths: [SecretFile: String] = [:]

  init(_ line: Invocation, of command: Subcommand, in surroundings: Surroundings) {
    let hasUsual = command.syntax.has(.wallet) && command.hasDefaultWallet
    wallet = line.value(.wallet).map(WalletName.given) ?? (hasUsual ? .usual : .unneeded)
    (wantsJSON, mayPrompt, sitsOutWaits) = (line.has(.json), !line.has(.noInput), line.has(.wait))
    language = line.language
    style.isPlain = line.has(.plain) || surroundings.environment("PINCTL_PLAIN") ?? "0" != "0"
    (style.ringsBell, style.scramblesKeys) = (line.has(.bell), line.has(.scramble))
    for file in SecretFile.allCases { paths[file] = line.value(file.option) }
  }
}
