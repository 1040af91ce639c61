import CommandLineKit
import JSONOutput
import Pin
import PlainText
import Platform
import Sodium
import Terminal
import Wallet
import WalletFormats

extension Option {
  fileprivate static let raw: Option = Option(
    "--raw", "Keep a text's final line end, and allow an empty value.")
  fileprivate static let force: Option = Option(
    "--force", "Replace a secret of that name. 'secret undo' brings its value back.")
  fileprivate static let allowWeakPlace: Option = Option(
    Option.allowWeak.name,
    "Store a first secret behind digits, though the file backend lets a copy guess them.")
  fileprivate static let all: Option = Option(
    "--all", "List earlier values and removed secrets too, with their dates.")
  fileprivate static let purge: Option = Option(
    "--purge", "Erase it for good, with its earlier values and its signer.")
  fileprivate static let to: Option = Option(
    "--to", value: "N", "The value that 'secret list --all' gives this number. Default: 1.")
}

extension Argument {
  static let secretName: Argument = Argument("NAME", "The secret's name.")
}

extension Subcommand {
  static let secret: Subcommand = Subcommand(
    "secret", "Keep secrets behind the PIN.",
    details: "Up to 1,000 secrets of up to 64 KiB each. Their names are encrypted too.",
    example: "pinctl secret set electrum",
    subcommands: [set, secretGet, secretCopy, list, remove, undo]
  ).pointing([
    "'set'": "add put insert store create", "'get'": "show cat read", "'list'": "ls",
    "'copy'": "clip clipboard",
    "'remove'": "rm delete", "'undo'": "restore",
  ])

  private static let set: Subcommand = Subcommand(
    "set", "Store standard input as a secret, less a text's final line end.",
    details: "A PEM block keeps its line end. On a terminal it asks twice, without echo.",
    arguments: [.secretName],
    options: [.raw, .force, .allowWeakPlace, .seedFileForLock] + .unlocking + [.json],
    example: "age-keygen | pinctl secret set age-identity",
    run: SetCommand.init)

  private static let list: Subcommand = Subcommand(
    "list", "Print the secrets' names.", options: [.all] + .unlocking + [.json],
    example: "pinctl secret list",
    run: ListCommand.init)

  private static let remove: Subcommand = Subcommand(
    "remove", "Remove a secret, so that only 'secret undo' brings it back.",
    arguments: [.secretName],
    options: [.purge, .seedFileForLock] + .unlocking + [.json],
    example: "pinctl secret remove electrum",
    run: RemoveCommand.init)

  private static let undo: Subcommand = Subcommand(
    "undo", "Bring back the value from before a replacement or a removal.",
    details:
      "Five earlier values are kept. It loses none, and doing it again reaches each in turn.",
    arguments: [.secretName], options: [.to, .seedFileForLock] + .unlocking + [.json],
    example: "pinctl secret undo electrum", run: UndoCommand.init)
}

private struct SetCommand: Runnable {
  let name: String
  let isForced: Bool
  let isRaw: Bool
  let allowsWeakPlace: Bool

  init(_ line: Invocation) throws {
    name = try line.secretName()
    (isForced, isRaw, allowsWeakPlace) = (
      line.has(.force), line.has(.raw), line.has(.allowWeakPlace)
    )
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    let phrase = try LockPhrase(in: context)
    if try PhraseChecks(of: wallet).mayBeLost() {
      guard context.input.has(.seedFile) else { throw WalletError.phraseMayBeLost }
      _ = try phrase.recovery(for: [])
    }
    let pin = try context.input.currentPin()
    let (value, remark) = try context.input.secretValue(named: name, isRaw: isRaw)
    let purpose = "Stores '\(name)'" + (isForced ? ", in place of any value that it has" : "")
    var (unlocked, line) = try context.unlocker.check(pin, for: Subject(lines: [purpose]))
    context.unlocker.mentionFailures(before: unlocked)
    if unlocked.status.settings.fallsToACopy, !allowsWeakPlace,
      try Secrets(of: wallet, unlocked).list().isEmpty
    {
      unlocked = try makeSafe(
        wallet, unlocked, by: line, hasPerson: pin == nil, phrase: phrase, in: context)
    }
    let storing = try phrase.ifNeeded {
      try Secrets(of: wallet, unlocked).store(name, value: value, replacing: isForced, $0)
    }
    switch storing {
    case .unchanged: return Report(.ok, "The secret has that value already.")
    case .replaced(let earlierCount):
      let isFull = earlierCount == StoredSecret.earlierLimit
      return Report(
        done: "Secret saved." + remark,
        hint: "\(context.wording.command("secret undo \(name)")) brings back the value that it had."
          + (isFull ? " Five are kept, so each change now pushes out the oldest." : ""))
    case .first where pin == nil && !context.printer.wantsJSON:
      return Report(done: "Secret saved." + remark + offerAutomaticBackup(of: wallet, in: context))
    case .first, .added: return Report(done: "Secret saved." + remark)
    }
  }

  /// Returns the wallet unlocked by whichever PIN it has afterwards.
  private func makeSafe(
    _ wallet: Wallet, _ unlocked: Unlocked, by line: SecretBytes, hasPerson: Bool,
    phrase: LockPhrase, in context: Context
  ) throws -> Unlocked {
    let old = unlocked.status.settings
    let settings = try WeakPlaceQuestion(context: context, hasPerson: hasPerson)
      .ask(about: old, advice: "First run \(context.mendingCommand)")
    guard settings != old else {
      WeakPlace(of: wallet).noteOwnerTold()
      return unlocked
    }
    try context.requireAnswer(from: settings.backend)
    let change = try PinChange(of: wallet, unlocked, to: settings, phrase: phrase, in: context)
    var pin = try NewPin.chosen(for: settings, in: context)
    while pin == (try Pin(line, kind: old.pinKind)) {
      context.input.terminalIfAny()?.say(
        "An earlier copy of your home gives that PIN away. Choose another.")
      pin = try NewPin.chosen(for: settings, in: context)
    }
    _ = try change.run(to: pin, isSamePin: false, saying: "")
    context.input.terminalIfAny()?.say("The new \(pin.kind.noun) is in force.")
    return try context.unlocker.unlock(pin.bytes, for: Subject(lines: []))
  }
}

private struct ListCommand: Runnable {
  let listsAll: Bool

  init(_ line: Invocation) throws {
    listsAll = line.has(.all)
  }

  func run(in context: Context) throws -> Report {
    let unlocked = try context.unlocker.unlock("Lists the secrets' names")
    let all = try Secrets(of: context.wallets.chosen(), unlocked).list()
    let names = all.filter { !$0.isRemoved }.map(\.name)
    var report = Report(
      message: counted(names.count, "secret") + ".", output: names.map { $0 + "\n" }.joined(),
      fields: ["secrets": .list(names.map { .text($0) })])
    guard listsAll else { return report }

    var earlier: [JSON] = []
    report.output = ""
    for secret in all {
      report.output += secret.name + (secret.isRemoved ? " (removed)\n" : "\n")
      for (number, value) in zip(1..., secret.earlier) {
        report.output += "  \(number)  until \(Timestamp.local(value.until))\n"
        earlier.append(
          .object([
            "name": .text(secret.name), "number": .number(number),
            "until": .text(Timestamp.iso8601(value.until)), "removed": .flag(secret.isRemoved),
          ]))
      }
    }
    report.fields["earlier_values"] = .list(earlier)
    return report
  }
}

private struct RemoveCommand: Runnable {
  let name: String
  let purges: Bool

  init(_ line: Invocation) throws {
    name = try line.secretName()
    purges = line.has(.purge)
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    let phrase = try LockPhrase(in: context)
    let unlocked = try context.unlocker.unlock(
      purges
        ? "ERASES '\(name)' for good, with its earlier values and its signer" : "Removes '\(name)'")
    let had = try phrase.ifNeeded {
      try Secrets(of: wallet, unlocked).remove(name, purging: purges, $0)
    }
    guard !purges else {
      return Report(
        done:
          "Secret erased, with its earlier values\(had.signer == nil ? "" : " and its signer").",
        hint: "Older backups still hold it.")
    }
    let signer = had.signer.map {
      $0.rules.isLocked ? ", its signer and its lock" : " and its signer"
    }
    return Report(
      done:
        "Secret removed. pinctl has kept \(counted(had.earlierCount, "value")) of it\(signer ?? "").",
      hint: "\(context.wording.command("secret undo \(name)")) brings it back, and "
        + "\(context.wording.command("secret remove \(name) --purge")) erases it.")
  }
}

private struct UndoCommand: Runnable {
  let name: String
  let number: Int

  init(_ line: Invocation) throws {
    name = try line.secretName()
    number = try line.number(.to, in: 1...StoredSecret.earlierLimit) ?? 1
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    let phrase = try LockPhrase(in: context)
    let unlocked = try context.unlocker.unlock("Brings back an earlier value of '\(name)'")
    let until = try phrase.ifNeeded { try Secrets(of: wallet, unlocked).undo(name, to: number, $0) }
    return Report(
      done: "'\(name)' has the value again that it had until \(Timestamp.local(until)).",
      hint: "No value was lost: \(context.wording.command("secret list --all")) has the others.")
  }
}

extension Invocation {
  func secretName() throws -> String {
    guard let name = arguments.first, name.isPlainName else {
      throw UsageError("A secret's name is \(String.plainNameRule).")
    }
    return name
  }
}
