import PlainText
import Rules
import Transaction
import WalletFormats

/// The rows of a ledger that were asked for, and their totals.
struct Statement {
  struct Choice {
    let times: Range<Int>
    let signer: String?
    let payee: String?
    /// What `payee` stands for today.
    var address: String?
  }

  struct Line {
    /// Its place in the whole ledger, from 1.
    let number: Int
    var row: LedgerRow
    /// The latest before it that it excludes, and the first after it.
    var replaces: Int?
    var replacedBy: Int?

    var recipients: [LedgerRow.Part] { row.parts.filter { $0.action != "fee" } }
    var fee: LedgerRow.Part? { row.parts.first { $0.action == "fee" } }
    var status: String { row.isSigned.map { $0 ? "signed" : "failed" } ?? "unknown" }
  }

  struct Total {
    let symbol: String
    /// The most that can have been paid, and what was if each replacement was mined.
    let sent: Amount
    let sentByLatest: Amount
    let fees: Amount
  }

  let lines: [Line]

  init(of rows: [LedgerRow], by choice: Choice) {
    lines = Statement.linked(rows).compactMap { line in
      guard choice.times.contains(line.row.time),
        choice.signer ?? line.row.signer == line.row.signer
      else {
        return nil
      }
      guard let payee = choice.payee else { return line }
      var line = line
      line.row.parts.removeAll {
        $0.payee != payee && ($0.address == nil || $0.address != choice.address)
      }
      return line.row.parts.isEmpty ? nil : line
    }
  }

  /// By coin. A token that pinctl does not know goes by its address, and is in its raw units.
  var totals: [Total] {
    var (sent, fees): ([String: [Dearest.Item]], [String: [Dearest.Item]]) = ([:], [:])
    var replaced: Set<String> = []
    for line in lines where line.row.isSigned != false {
      if line.replacedBy != nil { replaced.formUnion(line.row.sums(of: "send").keys) }
      for (symbol, amount) in line.row.sums(of: "send") {
        sent[symbol, default: []].append((amount, line.row.exclusion))
      }
      for (symbol, amount) in line.row.sums(of: "fee") {
        fees[symbol, default: []].append((amount, line.row.exclusion))
      }
    }
    return Set(sent.keys).union(fees.keys).sorted().map { symbol in
      let most = Dearest.sum(of: sent[symbol] ?? [])
      return Total(
        symbol: symbol, sent: most,
        sentByLatest: replaced.contains(symbol) ? latestSum(of: symbol) : most,
        fees: Dearest.sum(of: fees[symbol] ?? []))
    }
  }

  private func latestSum(of symbol: String) -> Amount {
    lines.filter { $0.row.isSigned != false && $0.replacedBy == nil }
      .compactMap { $0.row.sums(of: "send")[symbol] }.reduce(.zero, +)
  }

  private static func linked(_ rows: [LedgerRow]) -> [Line] {
    var lines = rows.enumerated().map { Line(number: $0 + 1, row: $1) }
    // For each mark, the latest row of each sender.
    var users: [UInt128: [Int]] = [:]
    for index in rows.indices where rows[index].isSigned != false {
      let exclusion = rows[index].exclusion
      for mark in exclusion.marks {
        let earlier = users[mark] ?? []
        for other in earlier
        where lines[other].replacedBy ?? 0 != index + 1 && exclusion.excludes(rows[other].exclusion)
        {
          lines[index].replaces = max(lines[index].replaces ?? 0, other + 1)
          lines[other].replacedBy = lines[other].replacedBy ?? index + 1
        }
        users[mark] = earlier.filter { rows[$0].exclusion.sender != exclusion.sender } + [index]
      }
    }
    return lines
  }
}

extension LedgerRow {
  fileprivate func sums(of action: String) -> [String: Amount] {
    var sums: [String: Amount] = [:]
    for part in parts where part.action == action {
      guard let digits = part.digits else { continue }
      let amount = Amount(digits: digits, decimals: part.decimals ?? 0)
      sums[coin(of: part)] = sums[coin(of: part)].map { $0 + amount } ?? amount
    }
    return sums
  }

  /// The coin of a test network or of an unknown chain must not swell the total of a real one.
  func coin(of part: Part) -> String {
    let name = part.symbol ?? part.token ?? ""
    guard let chain, chain != "bitcoin", chain != "1" else { return name }
    guard !chain.hasPrefix("bitcoin:") else { return "test " + name }
    guard OwnerFacts.trueGasSymbol(onChain: chain) == nil else { return name }
    return "\(part.token == nil ? "coin" : name) of chain \(chain)"
  }
}

extension LedgerRow.Part {
  /// In whole coins, or in raw units for a token that pinctl does not know. Nil for NFTs.
  var amount: String? { digits.map { decimal($0, places: decimals ?? 0) } }
}
