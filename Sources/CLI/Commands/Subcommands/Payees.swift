import CommandLineKit
import JSONOutput
import PlainText
import Transaction
import Wallet
import WalletFormats

extension Argument {
  fileprivate static let payeeName: Argument = Argument("NAME", "The payee's name.")
}

extension Subcommand {
  static let payee: Subcommand = Subcommand(
    "payee", "Keep addresses that you have checked.",
    details:
      "A preview names a payee beside its address, and warns of an address that only looks like one.",
    example: "pinctl payee list", subcommands: [add, list, remove])

  private static let add: Subcommand = Subcommand(
    "add", "Store an address under a name.",
    arguments: [.payeeName, Argument("ADDRESS", "Of Bitcoin or Ethereum.")],
    options: [.seedFileForLock] + .unlocking + [.json],
    example: "pinctl payee add rent bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4",
    run: AddCommand.init)

  private static let list: Subcommand = Subcommand(
    "list", "Print the payees.", options: .unlocking + [.json], example: "pinctl payee list",
    run: ListCommand.init)

  private static let remove: Subcommand = Subcommand(
    "remove", "Remove a payee.", arguments: [.payeeName], options: .unlocking + [.json],
    example: "pinctl payee remove rent", run: RemoveCommand.init)
}

private struct AddCommand: Runnable {
  let name: String
  let address: CheckedAddress

  init(_ line: Invocation) throws {
    name = try line.payeeName()
    do {
      address = try CheckedAddress(line.arguments[1])
    } catch {
      throw Report(
        because: .badValue, "The address \(error.fault).",
        hint: "Copy the address alone from its source.")
    }
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    if !address.hasChecksum {
      context.messages.say(
        "The address is in one case, and so has no checksum. Check each digit of \(address.text).",
        as: .warning)
    }
    let known = Rulebooks(of: wallet).beforePin()?.payees ?? []
    if PayeeBook(known.map { ($0.name, $0.address) }).hasLookAlike(of: address.text) {
      context.messages.say(
        "The address begins and ends like one of your payees, and IS NOT it. Check where you got it.",
        as: .warning)
    }
    let (phrase, pin) = (try LockPhrase(in: context), try context.input.currentPin())
    let unlocked = try context.unlocker.unlock(
      pin, for: Subject(lines: ["Adds the payee '\(name)':", address.text]))
    try phrase.ifNeeded {
      try Rulebooks(of: wallet).add(Payee(name: name, address: address.text), unlocked, $0)
    }
    return Report(done: "Payee saved: '\(name)' is \(address.text).")
  }
}

private struct ListCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let payees = try context.readRulebook().rulebook.payees
    let width = payees.map(\.name.count).max() ?? 0
    return Report(
      message: counted(payees.count, "payee") + ".",
      output: payees.map { $0.name.padded(to: width + 2).visible + $0.address.visible + "\n" }
        .joined(),
      fields: [
        "payees": .list(
          payees.map { .object(["name": .text($0.name), "address": .text($0.address)]) })
      ])
  }
}

private struct RemoveCommand: Runnable {
  let name: String

  init(_ line: Invocation) throws {
    name = try line.payeeName()
  }

  func run(in context: Context) throws -> Report {
    let unlocked = try context.unlocker.unlock("Removes the payee '\(name)'")
    try Rulebooks(of: context.wallets.chosen()).removePayee(name, unlocked)
    return Report(done: "Payee removed.")
  }
}

extension Invocation {
  fileprivate func payeeName() throws -> String {
    guard arguments[0].isPlainName else {
      throw UsageError("A payee's name is \(String.plainNameRule).")
    }
    return arguments[0]
  }
}
