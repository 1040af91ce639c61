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
  fileprivate static let allowCall: Option = Option(
    "--allow-call", value: "ADDRESS",
    "Let calls that pinctl cannot read go to this contract, such as a router, under the limits. With several chains, write CHAIN:ADDRESS. May be repeated."
  )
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
    .maxAmount, .maxPerDay, .knownPayees, .chain, .refuseWarnings, .allow, .allowCall, .lock, .drop,
  ]
}

/// What `--drop` takes.
enum Droppable: String, CaseIterable {
  case maxAmount = "max-amount"
  case maxPerDay = "max-per-day"
  case knownPayees = "known-payees"
  case allowCall = "allow-call"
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
  /// As they were given, since an address alone goes by the signer's chain.
  private let allowedCalls: [String]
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
    allowedCalls = line.values(.allowCall)
    (maxAmounts, maxPerDay) = (line.values(.maxAmount), line.values(.maxPerDay))
  }

  func drops(_ part: Droppable) -> Bool { dropped.contains(part) }

  /// Limits change by symbol, and any other list that is given replaces the stored one.
  func applied(to stored: Signer.Rules, knowing facts: OwnerFacts) throws -> Signer.Rules {
    let symbols = facts.symbols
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
    let calls = !allowedCalls.isEmpty || drops(.allowCall) ? allowedCalls : stored.allowedCalls
    rules.allowedCalls = Set(try calls.map { try target($0, under: rules, knowing: facts).text })
      .sorted()
    return rules
  }

  /// Those that are stored are held to this too, since a new token list or rule may not go with them.
  private func target(_ text: String, under rules: Signer.Rules, knowing facts: OwnerFacts) throws
    -> CallTarget
  {
    guard !rules.paysOnlyPayees else {
      throw UsageError(
        "--allow-call and --known-payees do not go together: an unread call can pay anybody.")
    }
    let target: CallTarget
    do {
      target = try CallTarget(
        text, usualChain: rules.chainIDs.count > 1 ? nil : rules.chainIDs.first ?? "1")
    } catch {
      throw UsageError("The address of --allow-call \(error.fault).")
    }
    if let danger = target.danger(knowing: facts.tokens) {
      throw UsageError(
        "--allow-call cannot name \(danger): an unread call to it could get past every limit.")
    }
    return target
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
      guard let (symbol, zeros) = unit(words[0], among: symbols) else {
        throw UsageError(
          "\(option.name) names no coin or token that pinctl knows. Use such as BTC, ETH or USDC, or add --tokens."
        )
      }
      guard amounts.updateValue("\(amount.shifted(by: zeros))", forKey: symbol) == nil else {
        throw UsageError("\(option.name) has two limits for one symbol.")
      }
    }
    return amounts
  }

  /// `zeros` says how much smaller than the coin it is. Nil if the word could mean two things.
  private func unit(_ word: String, among symbols: Set<String>) -> (symbol: String, zeros: Int)? {
    guard !symbols.contains(word) else { return (word, 0) }
    let parts: [String: (String, Int)] = [
      "sat": ("BTC", 8), "sats": ("BTC", 8), "satoshi": ("BTC", 8), "satoshis": ("BTC", 8),
      "mbtc": ("BTC", 3),
      "gwei": ("ETH", 9), "wei": ("ETH", 18),
    ]
    let alike =
      symbols.filter { $0.lowercased() == word.lowercased() }.map { ($0, 0) }
      + [parts[word.lowercased()]].compactMap { $0 }
    return alike.count == 1 ? alike[0] : nil
  }
}
