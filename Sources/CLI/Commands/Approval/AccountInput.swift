import CommandLineKit
import Platform
import Sodium
import Transaction

extension Option {
  static let account: Option = Option(
    "--account", value: "FILE", "The wallet's extended public key or descriptor, to verify change.",
    .file)
  static let network: Option = Option(
    "--network", value: "NAME", "The network of a PSBT. Default: the account's, or mainnet.",
    .choices(Network.allCases.map(\.rawValue)))
}

extension Input {
  /// Nil without `--account`.
  func account() throws -> Account? {
    guard let path = invocation.value(.account) else { return nil }
    let file = try open(path, name: "the --account file")
    let bytes = try Input.limited("The --account file", to: Account.sizeLimit, file.readToEnd)
    do {
      return try Account(file: Array(bytes))
    } catch {
      throw Report(
        .badInput, error.message,
        hint: "It takes an xpub, ypub, zpub, tpub, upub or vpub, or a descriptor of one such key.")
    }
  }
}

extension Invocation {
  func network(for account: Account?) throws -> Network {
    let isMainnet = account?.isMainnet
    guard let named = value(.network).flatMap(Network.init) else {
      return isMainnet == false ? .testnet : .mainnet
    }
    guard isMainnet == nil || isMainnet == (named == .mainnet) else {
      throw Report(
        .badInput, "The --account key is not for \(named.rawValue).", hint: "Check both options.")
    }
    return named
  }
}

extension Account.Failure {
  fileprivate var message: String {
    switch self {
    case .empty: "The --account file holds no key."
    case .notText: "The --account file is not UTF-8 text. Save it as UTF-8, not as UTF-16."
    case .privateKey: "The --account file holds a private key. pinctl needs only the public one."
    case .severalKeys: "The --account file holds more than one key."
    case .notAKey(let line):
      "Line \(line) of the --account file is not a single-signature public key."
    case .mistypedKey(let line):
      "The key on line \(line) of the --account file is mistyped or cut off."
    case .unsupportedDescriptor(let line):
      "Line \(line) of the --account file is not pkh, sh(wpkh), wpkh or tr of one key with a path that ends in /*."
    }
  }
}
