import CommandLineKit
import Platform
import Sodium
import Transaction

extension Option {
  static let account: Option = Option(
    "--account", value: "FILE", "The wallet's public key, descriptor or export, to verify change.",
    .file)
  static let network: Option = Option(
    "--network", value: "NAME", "The network of a PSBT. Default: the account's, or mainnet.",
    .choices(Network.allCases.map(\.rawValue)))
}

extension Input {
  /// Nil without `--account`.
  func accounts() throws -> AccountFile? {
    guard let path = invocation.value(.account) else { return nil }
    let file = try open(path, name: "the --account file")
    let bytes = try Input.limited("The --account file", to: AccountFile.sizeLimit, file.readToEnd)
    do {
      return try AccountFile(Array(bytes))
    } catch {
      let subject = error.line.map { "Line \($0) of the" } ?? "The"
      throw Report(.badInput, "\(subject) --account file \(error.fault).", hint: error.hint)
    }
  }
}

extension Invocation {
  func network(for accounts: AccountFile?) throws -> Network {
    let isMainnet = accounts?.isMainnet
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
