import CommandLineKit
import PlainText
import Transaction

extension Option {
  static let abi: Option = Option(
    "--abi", value: "FILE",
    "Name a call's arguments by an ABI, an artifact or signatures. May be repeated.", .file)
  static let tokens: Option = Option(
    "--tokens", value: "FILE", "Name more tokens by a token list. May be repeated.", .file)
}

extension Input {
  private static let referenceSizeLimit: Int = 16 << 20

  func knowledge() throws -> Knowledge {
    let accounts = try accounts()
    var knowledge = Knowledge(network: try invocation.network(for: accounts), accounts: accounts)
    try readEach(.abi) { try knowledge.functions.add(file: $0) }
    try readEach(.tokens) { try knowledge.tokens.add(file: $0) }
    return knowledge
  }

  private func readEach(_ option: Option, _ take: ([UInt8]) throws -> Void) throws {
    for path in invocation.values(option) {
      let (file, name) = (
        try open(path, name: "the \(option.name) file"), "The \(option.name) file"
      )
      do {
        try take(Array(try Input.limited(name, to: Input.referenceSizeLimit, file.readToEnd)))
      } catch let error as UnreadableFile {
        throw Report(
          .badInput, "\(name) \(path.visible) \(error.fault).",
          hint: option.name == Option.abi.name
            ? "Give a JSON ABI, a Foundry or Hardhat artifact, or signatures one to a line."
            : "Give JSON whose 'tokens' each have a chainId, address, symbol and decimals.")
      }
    }
  }
}
