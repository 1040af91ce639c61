import CommandLineKit
import SeedPhrase

extension Completion {
  static let walletNames: Completion = .outputOf("pinctl completions bash --wallets")
}

/// Options that several commands share.
extension Option {
  static let wallet: Option = Option(
    "--wallet", value: "NAME", "The wallet. Default: $PINCTL_WALLET, or 'default'.", .walletNames)
  static let json: Option = Option("--json", "Print the result as one JSON object.")
  static let noInput: Option = Option("--no-input", "Never prompt.")
  static let gui: Option = Option(
    "--gui", "Ask for the PIN in a window, as happens where there is no terminal.")
  static let statusFD: Option = Option(
    "--status-fd", value: "N", "Write the result there, as one line of JSON.")

  static let pinFile: Option = Option(
    "--pin-file", value: "PATH",
    "Read the current PIN from a file, /dev/fd/N or - (standard input).", .file)
  static let wait: Option = Option("--wait", "Sit out a running wait instead of exiting with 2.")
  static let newPinFile: Option = Option(
    "--new-pin-file", value: "PATH", "Read the new PIN from a file, /dev/fd/N or -.", .file)
  static let seedFile: Option = Option(
    "--seed-file", value: "PATH", "Read the seed phrase from a file, /dev/fd/N or -.", .file)
  static let oldSeedFile: Option = Option(
    "--old-seed-file", value: "PATH", "Read the present seed phrase from a file, /dev/fd/N or -.",
    .file)
  static let language: Option = Option(
    "--language", value: "NAME", "The phrase's language.",
    .choices(Language.allCases.map(\.rawValue)))

  static let generatePin: Option = Option(
    "--generate-pin", "Pick six random digits, or for a passcode five words, and show that once.")
  static let allowWeak: Option = Option("--allow-weak", "Accept a new PIN that is easy to guess.")
  static let passcode: Option = Option(
    "--passcode", "The new PIN is any text of 8 to 256 bytes. Remembered.")
  static let noPasscode: Option = Option("--no-passcode", "The new PIN is digits again.")

  static let plain: Option = Option(
    "--plain",
    "Use one-line prompts without escape codes, for screen readers. Or set PINCTL_PLAIN=1.")
  static let bell: Option = Option("--bell", "Sound the bell for each key.")
  static let scramble: Option = Option("--scramble", "Shuffle the keys of the PIN pad.")
}

extension [Option] {
  static let wallet: [Option] = [Option.wallet] + [Option.noInput].rare()
  /// For commands that check the PIN.
  static let unlocking: [Option] = [Option.pinFile, .wait] + [Option.gui].rare() + prompting
  static let prompting: [Option] = wallet + [Option.plain, .bell, .scramble].rare()
  static let newPin: [Option] = [.newPinFile, .generatePin, .allowWeak, .passcode, .noPasscode]
}

extension Invocation {
  var language: Language? { value(.language).flatMap(Language.init) }
}
