import PlainText
import Testing

@testable import Commands
@testable import WalletFormats

private func row(
  _ wei: String, to payee: String = "rent", nonce: UInt8, memo: String? = nil, isSigned: Bool = true
) -> LedgerRow {
  var row = LedgerRow(time: 100 * Int(nonce), signer: "a", digest: "")
  row.parts = [("send", wei), ("fee", "1000")].map {
    LedgerRow.Part(action: $0, digits: $1, symbol: "ETH", decimals: 18)
  }
  (row.parts[0].payee, row.memo, row.isSigned) = (payee, memo, isSigned)
  row.exclusion = Exclusion(usedOnce: [[nonce]], sender: nil)
  return row
}

private func statement(
  _ rows: [LedgerRow], times: Range<Int> = 0..<1000, signer: String? = nil, payee: String? = nil
) -> Statement {
  Statement(of: rows, by: Statement.Choice(times: times, signer: signer, payee: payee))
}

private let rows = [
  row("5", nonce: 1), row("7", nonce: 1), row("900", nonce: 1, isSigned: false),
  row("20", to: "tax", nonce: 2),
]

@Test func aReplacementIsLinkedAndTheDearestCounts() {
  #expect(statement(rows).lines.map(\.replaces) == [nil, 1, nil, nil])
  #expect(statement(rows).lines.map(\.replacedBy) == [2, nil, nil, nil])
  #expect(
    statement(rows).text.hasSuffix(
      "Total: 0.000000000000000027 ETH, and fees of up to 0.000000000000002\n"))
}

@Test func eachOptionChoosesRows() {
  #expect(statement(rows, times: 101..<1000).lines.map(\.number) == [4])
  #expect(statement(rows, signer: "b").lines.isEmpty)
  #expect(statement(rows, payee: "tax").text.hasSuffix("Total: 0.00000000000000002 ETH\n"))
}

@Test(arguments: [
  ("rent, \"May\"\nok", "\"rent, \"\"May\"\"\nok\""), ("=1+1", "\"'=1+1\""),
  (" @SUM(A1)", "\"' @SUM(A1)\""),
  ("-cmd", "\"'-cmd\""), ("007", "\"'007\""), ("1e5", "\"'1e5\""),
  ("2026-01-02", "\"'2026-01-02\""), ("True", "\"'True\""), ("Dec 2026", "\"'Dec 2026\""),
  ("9:30 AM", "\"'9:30 AM\""),
  ("a\"\u{301},=1", "\"a\"\"\u{301},=1\""),
])
func aMemoStaysTextInASpreadsheet(memo: String, cell: String) {
  let file = statement([row("1", nonce: 1, memo: memo)]).csv(forTerminal: false)
  #expect(
    Array(file.utf8).suffix(cell.utf8.count + 4).elementsEqual(",\(cell),\r\n".utf8), "\(file)")
}

@Test func aMemoCannotMoveTheCursor() {
  let shown = statement([row("1", nonce: 1, memo: "a\u{1b}[2J\nTotal: 0")])
  for text in [shown.text, shown.csv(forTerminal: true)] {
    #expect(text.contains("a<U+001B>[2J<U+000A>Total"))
  }
}

@Test(
  arguments: [
    ("2026-12-01T09:00:00Z", 1), ("2026-12-01T09:00:00+01:00", 1), ("2026-12-01", 86_400),
    ("2026-02-30", nil), ("1.12.2026", nil),
  ] as [(String, Int?)])
func aDateIsADayOrASecond(text: String, seconds: Int?) {
  #expect(Timestamp.span(text)?.count == seconds)
}

@Test func aCancelledPaymentIsInOneOfTwoTotals() {
  let text = statement([row("5000000000000000000", nonce: 1), row("0", nonce: 1)]).text
  #expect(text.contains("Total: 5 ETH at most (0 without the rows that were replaced)"))
}

@Test(arguments: [
  ("10", "ETH"), ("250", "coin of chain 250"), ("11155111", "coin of chain 11155111"),
])
func aCoinThatOnlyCountsAsEtherHasItsOwnTotal(chain: String, symbol: String) {
  var other = row("1", nonce: 1)
  other.chain = chain
  #expect(statement([other]).totals.map(\.symbol) == [symbol])
}
