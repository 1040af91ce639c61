import JSONOutput
import PlainText
import WalletFormats

/// The three ways to print a statement.
extension Statement {
  var text: String {
    guard !lines.isEmpty else { return "" }
    let sums = totals.map { total in
      let latest =
        total.sent == total.sentByLatest
        ? "" : " at most (\(total.sentByLatest) without the rows that were replaced)"
      let fees = total.fees == .zero ? "" : ", and fees of up to \(total.fees)"
      return "Total: \(total.sent) \(total.symbol.visible)\(latest)\(fees)\n"
    }
    return lines.map(\.text).joined() + sums.joined()
  }

  var fields: [String: JSON] {
    let sums = totals.map {
      JSON.object([
        "symbol": .text($0.symbol), "sent": .text("\($0.sent)"),
        "sent_latest": .text("\($0.sentByLatest)"), "fees": .text("\($0.fees)"),
      ])
    }
    return ["payments": .list(lines.map(\.json)), "totals": .list(sums)]
  }

  /// By RFC 4180. A payment's fee stands on its first line alone, so that the column can be summed.
  func csv(forTerminal: Bool) -> String {
    let cell = { (text: String?) in (forTerminal ? text?.visible : text).map(\.asTextCell) ?? "" }
    var file =
      "number,time,signer,status,chain,action,address,payee,amount,coin,exact_amount,fee,fee_coin,exact_fee,"
      + "transaction_id,replaces,replaced_by,memo,remark\r\n"
    for line in lines {
      let row = line.row
      // A spreadsheet rounds a number to 15 digits. With its coin beside it, it is a text.
      let money = { (part: LedgerRow.Part?) -> String in
        guard let part else { return ",," }
        let (amount, coin) = (part.amount, row.coin(of: part))
        return "\(amount ?? ""),\(cell(coin)),\(cell(amount.map { $0 + " " + coin }))"
      }
      let start =
        "\(line.number),\(Timestamp.iso8601(row.time)),\(cell(row.signer)),\(line.status),\(row.chain ?? "")"
      let links = [line.replaces, line.replacedBy].map { $0.map(String.init) ?? "" }
      let end =
        "\(row.transactionID ?? ""),\(links[0]),\(links[1]),\(cell(row.memo)),\(cell(row.remark))\r\n"
      let recipients: [LedgerRow.Part?] = line.recipients
      for (index, part) in (recipients.isEmpty ? [nil] : recipients).enumerated() {
        file += "\(start),\(part?.action ?? ""),\(part?.address ?? ""),\(cell(part?.payee)),"
        file += "\(money(part)),\(money(index == 0 ? line.fee : nil)),\(end)"
      }
    }
    // Excel takes a file for UTF-8 only by its byte order mark.
    return forTerminal || file.utf8.allSatisfy { $0 < 0x80 } ? file : "\u{feff}" + file
  }
}

extension Statement.Line {
  fileprivate var text: String {
    let state = row.isSigned.map { $0 ? "signed" : "the signer FAILED" } ?? "not known to be signed"
    let chain = row.chain.map { $0.first?.isNumber == true ? "chain " + $0 : $0 }
    let heading = ["\(number).", Timestamp.local(row.time), row.signer, chain, state]
    let details =
      recipients.map { part in
        let whom = [part.payee.map { "'\($0)'" }, part.address].compactMap { $0 }.joined(
          separator: " ")
        return "\(part.action) \(words(for: part))" + (whom.isEmpty ? "" : " to " + whom)
      }
      + [
        row.remark, fee.map { "fee \(words(for: $0))" }, row.transactionID.map { "id " + $0 },
        replaces.map { "replaces \($0)" }, replacedBy.map { "replaced by \($0)" },
        row.memo.map { "memo: " + $0 },
      ].compactMap { $0 }
    return heading.compactMap { $0 }.joined(separator: "  ").visible + "\n"
      + details.map { "    " + $0.visible + "\n" }.joined()
  }

  fileprivate var json: JSON {
    let paid = recipients.map {
      JSON.object([
        "action": .text($0.action), "address": .text($0.address), "payee": .text($0.payee),
        "amount": .text($0.digits), "symbol": .text($0.symbol), "decimals": .number($0.decimals),
        "token": .text($0.token),
      ])
    }
    return .object([
      "number": .number(number), "time": .text(Timestamp.iso8601(row.time)),
      "signer": .text(row.signer),
      "status": .text(status), "chain": .text(row.chain), "recipients": .list(paid),
      "fee": .text(fee?.digits),
      "fee_symbol": .text(fee?.symbol), "transaction_id": .text(row.transactionID),
      "sha256": .text(row.digest),
      "memo": .text(row.memo), "remark": .text(row.remark), "replaces": .number(replaces),
      "replaced_by": .number(replacedBy),
    ])
  }

  private func words(for part: LedgerRow.Part) -> String {
    guard let amount = part.amount else { return "NFTs or tokens of " + (part.token ?? "") }
    return amount + (part.symbol == nil ? " raw units of " : " ") + row.coin(of: part)
  }
}

extension String {
  /// Those that a number, a truth value or a date in English can have.
  private static let wordsOfValues: Set<String> = {
    let months =
      "january february march april may june july august september october november december"
    return Set((months + " sept e t z a p am pm true false").split(separator: " ").map(String.init))
      .union(months.split(separator: " ").map { String($0.prefix(3)) })
  }()

  /// In quotes. An apostrophe goes before what a spreadsheet would take for a formula, a number or a date.
  fileprivate var asTextCell: String {
    let start = unicodeScalars.first { !$0.properties.isWhitespace && !$0.isHidden }
    let isFormula =
      start.map("=+-@＝＋－＠".unicodeScalars.contains) == true || utf8.first ?? 0x20 < 0x20
    let words = utf8.split { $0 < 0x80 && !(0x61...0x7a).contains($0 | 0x20) }
    let isValue =
      !isEmpty
      && words.allSatisfy {
        $0.count <= 9 && String.wordsOfValues.contains(Substring($0).lowercased())
      }
    // By bytes, since a quote with a combining mark after it is one character.
    let quote = UInt8(ascii: "\"")
    let doubled =
      utf8.contains(quote)
      ? String(decoding: utf8.flatMap { $0 == quote ? [$0, $0] : [$0] }, as: UTF8.self) : self
    return (isFormula || isValue ? "\"'" : "\"") + doubled + "\""
  }
}
