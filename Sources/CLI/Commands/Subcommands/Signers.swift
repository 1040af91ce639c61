import CommandLineKit
import JSONOutput
import PlainText
import Wallet
import WalletFormats

extension Subcommand {
  static let signer: Subcommand = Subcommand(
    "signer", "Tie a secret to the program that signs with it, under your rules.",
    details:
      "'pinctl sign' then runs that program. A signer has the name of its secret. With a limit, "
      + "--known-payees or --lock, the secret goes to nothing else.",
    example: "pinctl signer show electrum", subcommands: [signerSet, show, list, remove])

  private static let show: Subcommand = Subcommand(
    "show", "Print a signer, its rules, and what is left for today.", arguments: [.secretName],
    options: .unlocking + [.json], example: "pinctl signer show electrum", run: ShowCommand.init)

  private static let list: Subcommand = Subcommand(
    "list", "Print the signers' names.", options: .unlocking + [.json],
    example: "pinctl signer list", run: ListCommand.init)

  private static let remove: Subcommand = Subcommand(
    "remove", "Remove a signer, and keep its secret.", arguments: [.secretName],
    options: [.seedFileForLock] + .unlocking + [.json], example: "pinctl signer remove electrum",
    run: RemoveCommand.init)
}

private struct ShowCommand: Runnable {
  let name: String

  init(_ line: Invocation) throws {
    name = try line.secretName()
  }

  func run(in context: Context) throws -> Report {
    let (rulebook, spent, hasPin) = try context.readRulebook()
    guard let signer = rulebook[signer: name] else { throw Rulebook.Failure.unknownSigner }
    let description = SignerDescription(signer, spent: spent(signer), showsCommand: hasPin)
    return Report(
      message: "Signer.", output: description.text, fields: ["signer": description.json])
  }
}

private struct ListCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let names = try context.readRulebook().rulebook.signers.map(\.name)
    return Report(
      message: counted(names.count, "signer") + ".", output: names.map { $0 + "\n" }.joined(),
      fields: ["signers": .list(names.map(JSON.text))])
  }
}

private struct RemoveCommand: Runnable {
  let name: String

  init(_ line: Invocation) throws {
    name = try line.secretName()
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    let (phrase, pin) = (try LockPhrase(in: context), try context.input.currentPin())
    let purpose = [
      "Removes the signer of '\(name)', and DROPS its rules.",
      "The PIN alone then releases the secret.",
    ]
    let unlocked = try context.unlocker.unlock(pin, for: Subject(lines: purpose))
    try phrase.ifNeeded { try Rulebooks(of: wallet).removeSigner(name, unlocked, $0) }
    return Report(done: "Signer removed. Its secret is kept, and the PIN alone releases it.")
  }
}
