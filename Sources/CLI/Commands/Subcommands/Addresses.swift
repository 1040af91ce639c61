import CommandLineKit
import JSONOutput
import PlainText
import Transaction

extension Option {
  fileprivate static let change: Option = Option(
    "--change", "List the addresses for change instead.")
  fileprivate static let from: Option = Option("--from", value: "N", "The first index. Default: 0.")
  fileprivate static let count: Option = Option(
    "--count", value: "N", "How many, up to 1000. Default: 5.")
}

extension Subcommand {
  static let addresses: Subcommand = Subcommand(
    "addresses", "List a Bitcoin account's policy and addresses. Needs no wallet.",
    details: """
      Compare them with your hardware wallet's screen, or look for a receiving address that a wallet \
      program shows. It needs --account.
      """,
    options: [.account, .network, .change, .from, .count, .json],
    example: "pinctl addresses --account wallet.txt --count 20", run: AddressesCommand.init)
}

private struct AddressesCommand: Runnable {
  let ownerFiles: OwnerFileOptions
  let indices: Range<Int>
  let isChange: Bool

  init(_ line: Invocation) throws {
    // Past this index, keys are hardened.
    let end = 1 << 31
    let first = try line.number(.from, in: 0...end - 1) ?? 0
    indices = first..<min(end, first + (try line.number(.count, in: 1...1000) ?? 5))
    (ownerFiles, isChange) = (OwnerFileOptions(line), line.has(.change))
  }

  func run(in context: Context) throws -> Report {
    let facts = try OwnerFacts(try ownerFiles.read(by: context.input))
    guard let file = facts.accounts else { throw UsageError("Missing --account FILE.") }
    let network = facts.network

    var (blocks, accounts): ([String], [JSON]) = ([], [])
    for account in file.accounts {
      guard let addresses = account.addresses(forChange: isChange, at: indices, on: network) else {
        continue
      }
      let width = addresses.map(\.path.count).max() ?? 0
      let title =
        "\(isChange ? "Change" : "Receiving") addresses on \(network.rawValue), \(account.policy):\n"
      blocks.append(
        title + addresses.map { "\($0.path.padded(to: width))  \($0.address)\n" }.joined())
      accounts.append(
        .object([
          "policy": .text(account.policy), "script_type": .text(account.scriptType),
          "need": .number(account.signaturesNeeded), "keys": .number(account.keyCount),
          "addresses": .list(
            addresses.map {
              .object([
                "index": .number($0.index), "path": .text($0.path), "address": .text($0.address),
              ])
            }),
        ]))
    }
    guard !blocks.isEmpty else {
      throw Report(
        because: .badFile,
        "The --account file describes no addresses for \(isChange ? "change" : "receiving").",
        hint: "Export the wallet's descriptors for both.")
    }
    return Report(
      message: "Addresses.", output: blocks.joined(separator: "\n"),
      fields: ["network": .text(network.rawValue), "accounts": .list(accounts)])
  }
}
