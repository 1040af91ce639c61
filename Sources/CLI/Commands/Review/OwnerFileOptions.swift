import CommandLineKit
import Platform
import Sodium
import Transaction
import WalletFormats

extension Option {
  static let account: Option = Option(
    "--account", value: "FILE", "The wallet's public key, descriptor or export, to verify change.",
    .file)
  static let network: Option = Option(
    "--network", value: "NAME", "The network of a PSBT. Default: the account's, or mainnet.",
    .choices(Network.allCases.map(\.rawValue)))
  static let abi: Option = Option(
    "--abi", value: "FILE",
    "Name a call's arguments by an ABI, an artifact or signatures. May be repeated.", .file)
  static let tokens: Option = Option(
    "--tokens", value: "FILE", "Name more tokens by a token list. May be repeated.", .file)
}

/// The owner's files that a command line names, by which a transaction is read.
struct OwnerFileOptions {
  private static let sizeLimit: Int = 16 << 20

  let network: String?
  let account: String?
  let abis: [String]
  let tokenLists: [String]

  init(_ line: Invocation) {
    (network, account) = (line.value(.network), line.value(.account))
    (abis, tokenLists) = (line.values(.abi), line.values(.tokens))
  }

  func read(by input: Input) throws -> Signer.OwnerFiles {
    func read(_ path: String, _ option: Option, limit: Int = OwnerFileOptions.sizeLimit) throws
      -> [UInt8]
    {
      let file = try input.open(path, name: "the \(option.name) file")
      return Array(try Input.limited("The \(option.name) file", to: limit, file.readToEnd))
    }
    var ownerFiles = Signer.OwnerFiles()
    ownerFiles.network = network
    ownerFiles.account = try account.map { try read($0, .account, limit: AccountFile.sizeLimit) }
    ownerFiles.abis = try abis.map { try read($0, .abi) }
    ownerFiles.tokenLists = try tokenLists.map { try read($0, .tokens) }
    return ownerFiles
  }
}

extension OwnerFacts {
  init(_ ownerFiles: Signer.OwnerFiles) throws {
    let accounts = try ownerFiles.account.map(OwnerFacts.accounts)
    let named = ownerFiles.network.flatMap(Network.init)
    if let named, let isMainnet = accounts?.isMainnet, isMainnet != (named == .mainnet) {
      throw Report(
        because: .badFile, "The --account key is not for \(named.rawValue).",
        hint: "Check both options.")
    }
    self.init(
      network: named ?? (accounts?.isMainnet == false ? .testnet : .mainnet), accounts: accounts)
    try OwnerFacts.each(
      ownerFiles.abis, of: .abi,
      hint: "Give a JSON ABI, a Foundry or Hardhat artifact, or signatures one to a line."
    ) { try functions.add(file: $0) }
    try OwnerFacts.each(
      ownerFiles.tokenLists, of: .tokens,
      hint: "Give JSON whose 'tokens' each have a chainId, address, symbol and decimals."
    ) { try tokens.add(file: $0) }
  }

  private static func accounts(in bytes: [UInt8]) throws -> AccountFile {
    do {
      return try AccountFile(bytes)
    } catch {
      let subject = error.line.map { "Line \($0) of the" } ?? "The"
      throw Report(because: .badFile, "\(subject) --account file \(error.fault).", hint: error.hint)
    }
  }

  private static func each(
    _ files: [[UInt8]], of option: Option, hint: String, _ take: ([UInt8]) throws -> Void
  ) throws {
    for (index, bytes) in files.enumerated() {
      do {
        try take(bytes)
      } catch let error as Unreadable {
        let which = files.count > 1 ? " number \(index + 1)" : ""
        throw Report(
          because: .badFile, "The \(option.name) file\(which) \(error.fault).", hint: hint)
      }
    }
  }
}
