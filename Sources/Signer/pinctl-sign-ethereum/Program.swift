import CommandLineKit

extension Option {
  static let keystore: Option = Option(
    "--keystore", value: "FILE", "The key, in a keystore of version 3.", .file)
  static let passwordFile: Option = Option(
    "--password-file", value: "PATH", "Read the keystore's password from a file, /dev/fd/N or -.",
    .file)
  static let message: Option = Option("--message", "Sign FILE's exact bytes as a text, by EIP-191.")
  static let address: Option = Option("--address", "Print the key's address, and sign nothing.")
  static let sender: Option = Option(
    "--sender", value: "ADDRESS", "Sign nothing unless the key has this address.")
  static let json: Option = Option("--json", "Print one JSON object, with the sender and the hash.")
  static let manual: Option = Option("--manual", "Print the manual page, in roff.")
}

let program: Command = Command(
  "pinctl-sign-ethereum", "Sign an Ethereum transaction or message just as pinctl showed it.",
  details: """
    It prints the signed transaction, or a message's 65-byte signature, as 0x... on one line. It has no \
    network and fills nothing in. It shows no preview and asks nothing: run it through pinctl.
    """,
  arguments: [
    Argument(
      "FILE", "A transaction as RLP or JSON, or an EIP-712 message; - for standard input.", .file,
      optional: true)
  ],
  options: [.keystore, .passwordFile, .message, .address, .sender, .json, .manual, .version],
  example: "pinctl signer set main --keystore main.json && pinctl sign main tx.json")

/// Why nothing was signed.
struct Failure: Error {
  /// As in pinctl's own JSON, with the same exit statuses.
  enum Result: String, CaseIterable {
    case usage
    case badInput = "bad-input"
    case fault
    case outOfMemory = "out-of-memory"
    case ioError = "io-error"

    var exit: (status: Int32, meaning: String) {
      switch self {
      case .usage: (64, "The command line is wrong.")
      case .badInput: (65, "The file, the keystore or its password is refused.")
      case .fault: (70, "The signature did not verify.")
      case .outOfMemory: (71, "There is too little memory for the keystore's cost.")
      case .ioError: (74, "A file could not be read, or the output could not be written.")
      }
    }
  }

  let result: Result
  let message: String

  init(_ result: Result, _ message: String) {
    self.result = result
    self.message = message
  }
}
