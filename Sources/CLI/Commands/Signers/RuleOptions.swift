import CommandLineKit
import Transaction
import WalletFormats

extension Option {
  fileprivate static let chain: Option = Option(
    "--chain", value: "ID", "Refuse any other Ethereum chain. May be repeated.")
  fileprivate static let knownPayees: Option = Option(
    "--known-payees", "Refuse what leaves for, or approves, an address that is not a payee.")
  fileprivate static let maxAmount: Option = Option(
    "--max-amount", value: "AMOUNT",
    "Refuse more than such as '0.05 BTC' in one transaction. Repeat it for each coin or token.")
  fileprivate static let maxPerDay: Option = Option(
    "--max-per-day", value: "AMOUNT", "The same for all within 24 hours.")
  fileprivate static let lock: Option = Option(
    "--lock",
    "Refuse any other way to the secret. Setting or loosening it takes the seed phrase. If you lose "
      + "that, 'rotate --drop-locked' makes a new one and discards the secret: keep the wallet program's own seed."
  )
}

extension [Option] {
  static let rules: [Option] = [
    .refuseWarnings, .chain, .knownPayees, .maxAmount, .maxPerDay, .lock,
  ]
}

extension Invocation {
  /// `symbols` are those that a limit can name.
  func rules(symbols: Set<String>) throws -> Signer.Rules {
    var rules = Signer.Rules()
    (rules.isStrict, rules.paysOnlyPayees, rules.isLocked) = (
      has(.refuseWarnings), has(.knownPayees), has(.lock)
    )
    rules.chainIDs = try values(.chain).map { text in
      guard let id = UInt64(text), id > 0 else {
        throw UsageError("--chain takes a chain's id in decimal, such as 1 for Ethereum.")
      }
      return "\(id)"
    }
    rules.maxAmount = try amounts(of: .maxAmount, symbols: symbols)
    rules.maxPerDay = try amounts(of: .maxPerDay, symbols: symbols)
    return rules
  }

  private func amounts(of option: Option, symbols: Set<String>) throws -> Amounts {
    var amounts: Amounts = [:]
    for value in values(option) {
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

extension Signer.Rules {
  /// As they were given.
  var options: [String] {
    let limits = { (option: Option, amounts: Amounts) in
      amounts.sorted { $0.key < $1.key }.map { "\(option.name) \"\($1) \($0)\"" }
    }
    let flags = [
      (isStrict, Option.refuseWarnings), (paysOnlyPayees, .knownPayees), (isLocked, .lock),
    ]
    return flags.filter(\.0).map(\.1.name) + chainIDs.map { "\(Option.chain.name) \($0)" }
      + limits(.maxAmount, maxAmount) + limits(.maxPerDay, maxPerDay)
  }
}
