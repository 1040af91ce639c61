import JSONOutput
import PlainText
import Rules
import Sodium
import Transaction
import WalletFormats

/// A signer as `signer show` tells it.
struct SignerDescription {
  private let signer: Signer
  /// For each symbol of `--max-per-day`. Nil if only the PIN can tell.
  private let left: [String: Amount]?

  /// False without the PIN, since a command may hold a token.
  private let showsCommand: Bool

  init(_ signer: Signer, spent: [SpendingRecord.Entry]? = nil, showsCommand: Bool = false) {
    self.showsCommand = showsCommand
    self.signer = signer
    left = spent.map { SpendingLimits(signer.rules, spent: $0).leftToday }
  }

  var text: String {
    let today = signer.rules.maxPerDay.sorted { $0.key < $1.key }.map { symbol, most in
      Row("Left today", "\(left?[symbol]?.description ?? "unknown") of \(most) \(symbol)")
    }
    let rules = ruleRows.isEmpty ? [Row("Rule", "none")] : ruleRows
    return (otherRows + rules + today).map {
      ($0.label + ":").padded(to: 12) + (showsCommand ? $0.text : $0.brief ?? $0.text).visible
        + "\n"
    }
    .joined()
  }

  /// What goes and what comes, a line each, the rules first. It leaves out the arguments of commands,
  /// which may hold a token.
  func difference(from earlier: SignerDescription?) -> [String] {
    let (before, after) = (earlier.map { $0.ruleRows + $0.otherRows } ?? [], ruleRows + otherRows)
    let line = { (sign: String, row: Row) in
      "\(sign) \(row.label): \((row.brief ?? row.text).visible)"
    }
    let gone = before.filter { !after.contains($0) }.map { line("-", $0) }
    return gone + after.filter { !before.contains($0) }.map { line("+", $0) }
  }

  var json: JSON {
    let (rules, texts) = (signer.rules, { (all: [String]) in JSON.list(all.map(JSON.text)) })
    let digests = { (label: String) in files.filter { $0.label == label }.map(\.digest) }
    var fields: [String: JSON] = [
      "name": .text(signer.name), "program": .text(signer.program), "home": .text(signer.home),
      "expect": texts(rules.expected),
      "network": .text(signer.ownerFiles.network), "account": .text(digests("Account").first),
      "abi": texts(digests("ABI")), "tokens": texts(digests("Tokens")),
      "strict": .flag(rules.isStrict || rules.measuringRule != nil),
      "allow": texts(rules.allowedWarnings), "allow_call": texts(rules.allowedCalls),
      "chains": texts(rules.chainIDs), "known_payees": .flag(rules.paysOnlyPayees),
      "max_amount": .object(rules.maxAmount.mapValues(JSON.text)),
      "max_per_day": .object(rules.maxPerDay.mapValues(JSON.text)),
      "left_today": left.map { .object($0.mapValues { .text("\($0)") }) } ?? .text(nil),
      "locked": .flag(rules.isLocked),
    ]
    for name in ["command", "delivery", "folder", "electrum", "keystore", "address"] {
      fields[name] = .text(nil)
    }
    switch signer.kind {
    case .command(let command):
      if showsCommand { fields["command"] = texts(words(of: command)) }
      (fields["delivery"], fields["folder"]) = (.text(command.delivery.text), .text(command.folder))
    case .electrum(let wallet): fields["electrum"] = .text(wallet)
    case .keystore(let path, let address):
      (fields["keystore"], fields["address"]) = (.text(path), .text(address))
    }
    return .object(fields)
  }

  private struct Row: Equatable {
    let label: String
    let text: String
    /// What stands for a text that may hold a token.
    let brief: String?

    init(_ label: String, _ text: String, brief: String? = nil) {
      self.label = label
      self.text = text
      self.brief = brief
    }
  }

  private var ruleRows: [Row] { signer.rules.options.map { Row("Rule", $0) } }

  private var otherRows: [Row] {
    let kinds = signer.rules.expected.joined(separator: ", ")
    let warning = signer.rules.namesNoKind ? "; all but a transaction with a warning" : ""
    return programRows + [Row("HOME", signer.home), Row("Expects", kinds + warning)]
      + [signer.ownerFiles.network].compactMap { $0.map { Row("Network", $0) } }
      + files.map { Row($0.label, "SHA-256 " + $0.digest) }
  }

  private var programRows: [Row] {
    switch signer.kind {
    case .command(let command):
      let line = words(of: command).map(SignerDescription.quoted).joined(separator: " ")
      return [
        Row("Command", line, brief: signer.program + ", with arguments \(mark(of: line))"),
        Row("Secret", "'\(signer.name)', as " + command.delivery.text),
        Row("Folder", command.folder),
      ]
    case .electrum(let wallet): return [Row("Program", signer.program), Row("Wallet", wallet)]
    case .keystore(let path, let address):
      return [Row("Program", signer.program), Row("Keystore", path)]
        + (address.isEmpty ? [] : [Row("Address", address)])
    }
  }

  /// Tells one command line from another, and is too short to give a token away.
  private func mark(of line: String) -> String {
    "#" + Array(Digest.publicSHA256(Array(line.utf8)).prefix(2)).hex
  }

  private func words(of command: Signer.Command) -> [String] {
    [signer.program] + command.arguments.map { String(decoding: $0, as: UTF8.self) }
  }

  /// By their digests, which `sha256sum` can compare with the files at hand.
  private var files: [(label: String, digest: String)] {
    let ownerFiles = signer.ownerFiles
    let all = [
      ("Account", ownerFiles.account.map { [$0] } ?? []), ("ABI", ownerFiles.abis),
      ("Tokens", ownerFiles.tokenLists),
    ]
    return all.flatMap { label, files in files.map { (label, Digest.publicSHA256($0).hex) } }
  }

  /// So that it is clear where an argument ends.
  private static func quoted(_ word: String) -> String {
    let isPlain = word.allSatisfy { $0.isLetter || $0.isNumber || "-_./:={}+,@%".contains($0) }
    return isPlain && !word.isEmpty ? word : word.inShellQuotes
  }
}

extension Signer.Delivery {
  fileprivate var text: String {
    switch self {
    case .file(let placeholder): "the file " + placeholder
    case .standardInput: "standard input"
    case .variable(let name): "the variable " + name
    }
  }
}
