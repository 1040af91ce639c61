import CommandLineKit
import PlainText
import Platform
import Rules
import Transaction
import Wallet
import WalletFormats

extension Subcommand {
  static let signerSet: Subcommand = Subcommand(
    "set", "Give a secret its signer, or change what is named of that.",
    details: """
      --electrum and --keystore try the stored password on the file. A command of your own needs \
      --expect, and takes the transaction as {tx} or {tx:text}, and the secret as it does from 'exec'. \
      It will run in the present folder, with only HOME, PATH and LANG. Limits change by symbol, and any \
      other list replaces the stored one. An amount is all that can leave, fees included. A limit or \
      --known-payees implies --strict.
      """,
    arguments: [.secretName],
    options: [Option].builtInSigners.under("The signer") + [Option].rules.under("Rules")
      + [Option].reading.under("The preview") + [Option].delivery.under("A command of your own")
      + [.seedFileForLock] + .unlocking + [.json],
    tail: Argument("COMMAND", "A program of your own, and its arguments.", optional: true),
    example: "pinctl signer set electrum --electrum ~/.electrum/wallets/default_wallet",
    run: SignerSetCommand.init)
}

private struct SignerSetCommand: Runnable {
  let options: SignerOptions

  init(_ line: Invocation) throws {
    options = try SignerOptions(line)
  }

  func run(in context: Context) throws -> Report {
    let (name, change) = (options.name, try SignerChange(options, in: context))
    let (wallet, phrase) = (try context.wallets.existing(), try LockPhrase(in: context))
    let rulebook = try context.rulebookForPrompt()
    let stored = rulebook[signer: name]
    var signer = try change.applied(to: stored)
    let builtIn = change.namesBuiltIn ? try signer.findProgram() as? any BuiltInSigner : nil

    let doubts = doubts(about: signer, replacing: stored, payees: rulebook.payees, context.wording)
    for doubt in doubts { context.messages.say(doubt, as: .warning) }
    let purpose = purpose(of: signer, replacing: stored, isTried: builtIn != nil)
    if context.input.reader == .script {
      for line in purpose { context.messages.say(line) }
    }
    let unlocked = try context.unlocker.unlock(
      try context.input.currentPin(), for: Subject(lines: purpose))

    if let builtIn {
      let handout = try phrase.ifNeeded {
        try Gate(of: wallet).pass(.trial(signer, replacing: stored, $0), unlocked)
      }
      context.input.releaseTerminal()
      signer = try Gate(of: wallet).handing(handout, to: builtIn.tryPassword)
      // An account that no preview can read, or one of another network, would refuse every payment.
      _ = try OwnerFacts(signer.ownerFiles)
    }
    if case .keystore(_, let address) = signer.kind,
      signer.rules.allowedCalls.contains(where: { $0.hasSuffix(":" + address) })
    {
      throw Report(
        because: .badValue,
        "--allow-call cannot name the keystore's own address: its code could pay past every limit.",
        hint: "The signer was not changed.")
    }
    let detail = difference(of: signer, from: stored).joined(separator: "; ")
    try phrase.ifNeeded {
      try Rulebooks(of: wallet).set(signer, replacing: stored, detail: detail, unlocked, $0)
    }

    let rules = signer.rules.options
    return Report(
      done: (signer == stored ? "The signer is unchanged" : "Signer saved")
        + ", with \(rules.isEmpty ? "no rules" : rules.joined(separator: " "))."
        + (signer.rules.bindingRule == nil ? "" : " The secret goes to nothing else."),
      hint: "Sign with \(context.wording.command("sign \(name) FILE")).")
  }
}

private func difference(of signer: Signer, from stored: Signer?) -> [String] {
  SignerDescription(signer).difference(from: stored.map { SignerDescription($0) })
}

/// What stands beside the pad, or in a script's log.
private func purpose(of signer: Signer, replacing stored: Signer?, isTried: Bool) -> [String] {
  var shown = signer
  // The account is read only after the PIN, and is not being dropped.
  if isTried { shown.ownerFiles.account = signer.ownerFiles.account ?? stored?.ownerFiles.account }
  var lines = ["\(stored == nil ? "Sets" : "Changes") the signer of '\(signer.name)':"]
  let changes = difference(of: shown, from: stored)
  lines += changes.isEmpty ? ["Nothing differs."] : changes
  if stored?.rules.bindingRule != nil, signer.rules.bindingRule == nil {
    lines.append("This DROPS its rules: the PIN alone then releases the secret.")
  } else if let stored, !signer.rules.allowNoMore(than: stored.rules) {
    lines.append("This LOOSENS its rules.")
  }
  if let stored, stored.program != signer.program || stored.kind != signer.kind {
    lines.append("The secret will go to ANOTHER command or file.")
  }
  if isTried { lines.append("Gives '\(signer.name)' to \(signer.program.visible), to try it.") }
  return lines
}

/// What the owner should know before giving the PIN.
private func doubts(
  about signer: Signer, replacing stored: Signer?, payees: [Payee], _ wording: Wording
) -> [String] {
  let rules = signer.rules
  let expects = { (kind: Expectation) in rules.expected.contains(kind.rawValue) }
  let isElectrum = if case .electrum = signer.kind { true } else { false }
  let inVain = rules.allowedWarnings.filter { Caution.Code(rawValue: $0)?.hidesWhatLeaves == true }
  let all: [(applies: Bool, words: String)] = [
    (
      rules.measuringRule != nil && expects(.psbt) && signer.ownerFiles.account == nil
        && !isElectrum,
      "Without --account no change is verified, so the rules count change as leaving."
    ),
    (
      rules.hasLimit && expects(.psbt) && !rules.limitedSymbols.contains("BTC"),
      "There is no limit for BTC, so every PSBT will be refused."
    ),
    (
      rules.hasLimit && expects(.ethereum)
        && rules.limitedSymbols.isDisjoint(with: OwnerFacts.gasSymbols),
      "There is no limit for ETH, so every Ethereum transaction will be refused for its fee."
    ),
    (
      rules.measuringRule != nil && !inVain.isEmpty,
      "A limit or --known-payees still refuses \(inVain.joined(separator: " and ")), since the amount or the recipient is then unknown."
    ),
    (
      !Set(rules.allowedCalls).isSubset(of: stored?.rules.allowedCalls ?? []),
      "No limit covers tokens that were approved to the contract of --allow-call earlier."
    ),
    (
      rules.paysOnlyPayees && payees.isEmpty,
      "There are no payees yet. Add each with \(wording.command("payee add"))"
        + (rules.isLocked ? ", which under this lock takes the seed phrase." : ".")
    ),
    (
      rules.isLocked && stored?.rules.isLocked != true,
      "Only the seed phrase lifts a lock. If you lose it, 'rotate --drop-locked' makes a new one, and "
        + "discards the secret. Keep the wallet program's own seed."
    ),
  ]
  return all.filter(\.applies).map(\.words)
}
