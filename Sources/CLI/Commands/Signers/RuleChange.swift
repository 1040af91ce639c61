import CommandLineKit
import Transaction
import WalletFormats

extension Option {
  fileprivate static let chain: Option = Option(
    "--chain", value: "ID",
    "Refuse any other Ethereum chain. May be repeated. Without it, all but chain 1 draw a warning.")
  fileprivate static let knownPayees: Option = Option(
    "--known-payees", "Refuse what leaves for, or approves, an address that is not a payee.")
  fileprivate static let maxAmount: Option = Option(
    "--max-amount", value: "AMOUNT",
    "Refuse more than such as '0.05 BTC' in one transaction. Repeat it for each coin or token.")
  fileprivate static let maxPerDay: Option = Option(
    "--max-per-day", value: "AMOUNT", "The same for all within 24 hours.")
  fileprivate static let lock: Option = Option(
    "--lock",
    "Loosening any of this takes the seed phrase. If you lose that, 'rotate --drop-locked' makes a "
      + "new one and discards the secret: keep the wallet program's own seed.")
  fileprivate static let drop: Option = Option(
    "--drop", value: "RULE", "Take this away, before the other options apply. May be repeated.",
    .choices(Droppable.allCases.map(\.rawValue)))
}

extension [Option] {
  static let rules: [Option] = [
    .maxAmount, .maxPerDay, .knownPayees, .chain, .refuseWarnings, .allow, .lock, .drop,
  ]
}

/// What `--drop` takes.
enum Droppable: String, CaseIterable {
  case maxAmount = "max-amount"
  case maxPerDay = "max-per-day"
  case knownPayees = "known-payees"
  case chain, strict, allow, lock, account, network, abi, tokens
}

/// The rules that one `signer set` names.
struct RuleChange {
  private let dropped: [Droppable]
  private let isStrict: Bool
  private let paysOnlyPayees: Bool
  private let locks: Bool
  private let chainIDs: [String]
  private let allowedWarnings: [String]
  /// As they were given, since only the signer's token lists tell what a symbol means.
  private let maxAmounts: [String]
  private let maxPerDay: [String]

  init(_ line: Invocation) throws {
    dropped = line.values(.drop).compactMap(Droppable.init)
    (isStrict, paysOnlyPayees, locks) = (
      line.has(.refuseWarnings), line.has(.knownPayees), line.has(.lock)
    )
    let ids = try line.values(.chain).map { text in
      guard let id = UInt64(text), id > 0 else {
        throw UsageError("--chain takes a chain's id in decimal, such as 1 for Ethereum.")
      }
      return id
    }
    (chainIDs, allowedWarnings) = (Set(ids).sorted().map { "\($0)" }, try line.allowedWarnings())
    (maxAmounts, maxPerDay) = (line.values(.maxAmount), line.values(.maxPerDay))
  }

  func drops(_ part: Droppable) -> Bool { dropped.contains(part) }

  /// Limits change by symbol, and any other list that is given replaces the stored one. `symbols` are
  /// those that a limit can name.
  func applied(to stored: Signer.Rules, symbols: Set<String>) throws -> Signer.Rules {
    var rules = stored
    rules.isStrict = isStrict || (stored.isStrict && !drops(.strict))
    rules.paysOnlyPayees = paysOnlyPayees || (stored.paysOnlyPayees && !drops(.knownPayees))
    rules.isLocked = locks || (stored.isLocked && !drops(.lock))
    if !chainIDs.isEmpty || drops(.chain) { rules.chainIDs = chainIDs }
    if !allowedWarnings.isEmpty || drops(.allow) { rules.allowedWarnings = allowedWarnings }
    rules.maxAmount = try amounts(maxAmounts, of: .maxAmount, symbols: symbols)
      .merging(drops(.maxAmount) ? [:] : stored.maxAmount) { given, _ in given }
    rules.maxPerDay = try amounts(maxPerDay, of: .maxPerDay, symbols: symbols)
      .merging(drops(.maxPerDay) ? [:] : stored.maxPerDay) { given, _ in given }
    return rules
  }

  private func amounts(_ values: [String], of option: Option, symbols: Set<String>) throws
    -> Amounts
  {
    var amounts: Amounts = [:]
    for value in values {
      let text = value.drop(while: \.isWhitespace)
      let number = text.prefix { !$0.isWhitespace && !$0.isLetter }
      let words = text[number.endIndex...].split(whereSeparator: \.isWhitespace).map(String.init)
      guard value.utf8.count <= 150, let amount = Amount(String(number)), words.count == 1 else {
        throw UsageError(
          "\(option.name) takes a number and a symbol in one argument, such as \"0.05 BTC\", with no comma."
        )
      }
      let alike = symbols.filter { $0.lowercased() == words[0].lowercased() }
      guard let symbol = alike.contains(words[0]) ? words[0] : alike.count == 1 ? alike.first : nil
      else {
        throw UsageError(
          "\(option.name) names no coin or token that pinctl knows. Use such as BTC, ETH or USDC, or add --tokens."
        )
      }
      guard amounts.updateValue("\(amount)", forKey: symbol) == nil else {
        throw UsageError("\(option.name) has two limits for one symbol.")
      }
    }
    return amounts
  }
}
