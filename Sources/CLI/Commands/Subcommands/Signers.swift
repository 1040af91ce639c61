import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Transaction
import Wallet
import WalletFormats

extension Subcommand {
  static let signer: Subcommand = Subcommand(
    "signer", "Tie a secret to the program that signs with it, under your rules.",
    details:
      "'pinctl sign' then runs that program. A signer has the name of its secret. Only --lock keeps the secret from other commands.",
    example: "pinctl signer show electrum", subcommands: [set, show, list, remove])

  private static let set: Subcommand = Subcommand(
    "set", "Store a secret's signer, in place of any that it has.",
    details: """
      The command takes the transaction as {tx} or {tx:text}, and the secret as it does from 'exec'. It \
      will run by its absolute path, in the present folder, with only HOME, PATH and LANG. The contents \
      of the files are stored, and not their paths. An amount is all that can leave, fees included. A \
      limit or --known-payees implies --strict.
      """,
    arguments: [.secretName],
    options: [Option].delivery.under("The secret") + [Option].reading.under("The preview")
      + [Option].rules.under("Rules") + [.seedFileForLock] + .unlocking + [.json],
    tail: .command,
    example: "pinctl signer set electrum --expect psbt --account account.txt --stdin -- "
      + "electrum --offline -D signing signtransaction -w wallet --password - {tx:text}",
    run: runSignerSet)

  private static let show: Subcommand = Subcommand(
    "show", "Print a signer, its rules, and what is left for today.", arguments: [.secretName],
    options: .unlocking + [.json], example: "pinctl signer show electrum", run: runSignerShow)

  private static let list: Subcommand = Subcommand(
    "list", "Print the signers' names.", options: .unlocking + [.json],
    example: "pinctl signer list", run: runSignerList)

  private static let remove: Subcommand = Subcommand(
    "remove", "Remove a signer, and keep its secret.", arguments: [.secretName],
    options: [.seedFileForLock] + .unlocking + [.json], example: "pinctl signer remove electrum",
    run: runSignerRemove)
}

private func runSignerSet(_ context: Context) throws -> Report {
  let signer = try givenSigner(in: context)
  let wallet = try context.wallets.existing()
  for doubt in doubts(about: signer, in: context) { context.messages.say(doubt, as: .warning) }
  let (phrase, pin) = (try LockPhrase(in: context), try context.input.pinLine(.pinFile))
  let rules =
    signer.rules.options.isEmpty ? "no rules" : signer.rules.options.joined(separator: " ")
  let purpose = ["Ties '\(signer.name)' to \(signer.program.visible)", "with " + rules.visible]
  let unlocked = try context.unlocker.unlock(pin, for: Subject(lines: purpose))
  let earlier = try phrase.ifNeeded {
    try wallet.set(signer, detail: "\(signer.program), with \(rules)", unlocked, $0)
  }
  let dropped = earlier?.rules.options.filter { !signer.rules.options.contains($0) } ?? []
  return Report(
    done: "Signer saved, with \(rules)."
      + (dropped.isEmpty ? "" : " It had \(dropped.joined(separator: " ")) before.")
      + (signer.rules.isLocked ? " The secret now goes to no other command." : ""),
    hint: "Sign with \(context.wording.command("sign \(signer.name) FILE")).")
}

private func givenSigner(in context: Context) throws -> Signer {
  let invocation = context.invocation
  let (name, launch) = (try invocation.secretName(), try Launch(givenIn: context))
  guard launch.handover != .nothing else {
    throw UsageError("A signer must get the transaction. Put {tx} or {tx:text} in its arguments.")
  }
  try invocation.refuseSharedInput(with: [])
  let folder = Path.resolved(Path.absolute("."))
  guard folder.hasPrefix("/"), Path.isFolder(folder) else {
    throw Report(.badInput, "The present folder has no usable path.", hint: "Run it in another.")
  }
  let program = launch.program.trimmingPrefix("./")
  var signer = Signer(
    name: name, program: Path.absolute(String(program)), arguments: launch.arguments,
    delivery: launch.delivery, folder: folder,
    home: Path.absolute(context.surroundings.environment("HOME") ?? folder))
  let kinds = Expectation.allCases.map(\.rawValue)
  signer.expected =
    invocation.has(.expect) ? kinds.filter(invocation.values(.expect).contains) : kinds
  guard signer.expected == [Expectation.psbt.rawValue] || !mayRunTextAsCode(signer.arguments) else {
    throw UsageError(
      "{tx:text} inside a script lets a hostile file run as code. Make it an argument of its own, or use {tx}."
    )
  }
  signer.references = try context.input.references()
  signer.rules = try invocation.rules(symbols: try Knowledge(signer.references).symbols)
  return signer
}

/// JSON and text can hold anything, and in a shell's script that would run with the secret at hand. So
/// `{tx:text}` must be a whole argument or an option's value, and not the script after `-c` itself.
private func mayRunTextAsCode(_ arguments: [[UInt8]]) -> Bool {
  let words = arguments.map { String(decoding: $0, as: UTF8.self) }
  return zip([""] + words, words).contains { before, word in
    guard word.contains("{tx:text}") else { return false }
    let name = word.hasSuffix("={tx:text}") ? word.dropLast("={tx:text}".count) : nil
    let isValue = word == "{tx:text}" || name?.allSatisfy { $0.isLetter || $0 == "-" } == true
    return !isValue || before == "-c"
  }
}

/// What the owner should know before giving the PIN.
private func doubts(about signer: Signer, in context: Context) -> [String] {
  let (rules, expects) = (
    signer.rules, { (kind: Expectation) in signer.expected.contains(kind.rawValue) }
  )
  let measures = rules.hasLimit || rules.paysOnlyPayees
  let limited = Set(rules.maxAmount.keys).union(rules.maxPerDay.keys)
  let all: [(applies: Bool, words: String)] = [
    (
      !context.invocation.has(.expect),
      "Without --expect, any text releases the secret to the signer, even an error message."
    ),
    (
      measures && expects(.psbt) && signer.references.account == nil,
      "Without --account no change is verified, so the rules count change as leaving."
    ),
    (
      rules.hasLimit && expects(.psbt) && !limited.contains("BTC"),
      "There is no limit for BTC, so every PSBT will be refused."
    ),
    (
      rules.hasLimit && expects(.ethereum) && limited.isDisjoint(with: Knowledge.gasSymbols),
      "There is no limit for ETH, so every Ethereum transaction will be refused for its fee."
    ),
    (
      rules.paysOnlyPayees
        && context.wallets.current?.rulebookCopy()?.rulebook.payees.isEmpty != false,
      "There are no payees yet. Add each with \(context.wording.command("payee add"))"
        + (rules.isLocked ? ", which under this lock takes the seed phrase." : ".")
    ),
    (
      rules.isLocked,
      "Only the seed phrase lifts a lock. If you lose it, 'rotate --drop-locked' makes a new one, and "
        + "discards the secret. Keep the wallet program's own seed."
    ),
  ]
  return all.filter(\.applies).map(\.words)
}

private func runSignerShow(_ context: Context) throws -> Report {
  let name = try context.invocation.secretName()
  let (rulebook, spent) = try context.readRulebook()
  guard let signer = rulebook[signer: name] else { throw Rulebook.Failure.unknownSigner }
  let description = SignerDescription(signer, spent: spent(signer))
  return Report(message: "Signer.", output: description.text, fields: ["signer": description.json])
}

private func runSignerList(_ context: Context) throws -> Report {
  let names = try context.readRulebook().rulebook.signers.map(\.name)
  return Report(
    message: counted(names.count, "signer") + ".", output: names.map { $0 + "\n" }.joined(),
    fields: ["signers": .list(names.map(JSON.text))])
}

private func runSignerRemove(_ context: Context) throws -> Report {
  let (name, wallet) = (try context.invocation.secretName(), try context.wallets.existing())
  let (phrase, pin) = (try LockPhrase(in: context), try context.input.pinLine(.pinFile))
  let unlocked = try context.unlocker.unlock(
    pin, for: Subject(lines: ["Removes the signer of '\(name)'"]))
  try phrase.ifNeeded { try wallet.removeSigner(name, unlocked, $0) }
  return Report(done: "Signer removed. Its secret is kept, and the PIN alone releases it.")
}
