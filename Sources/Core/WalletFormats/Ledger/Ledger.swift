import Sodium

/// What the records of a ledger say, and what is wrong with them.
package struct Ledger {
  /// Oldest first.
  package private(set) var rows: [LedgerRow] = []
  /// Where the rows before these went.
  package private(set) var archive: (time: Int, path: String)?
  /// A payment has two records, of which the second says how its signer ended.
  package let missingRecords: Int
  /// Whether the file has bytes that do not open.
  private var hasDebris: Bool

  package var isWhole: Bool { missingRecords == 0 && !hasDebris }

  /// `end` is the number of the last record that this device has written, if that is known.
  package init(_ file: LedgerFile, end: Int?, walletKey: Key) {
    let key = LedgerFile.key(from: walletKey)
    var (places, numbers, first): ([UInt128: Int], Set<Int>, Int) = ([:], [], 1)
    var outcomes: [(payment: UInt128, isSigned: Bool, transactionID: String?)] = []
    hasDebris = !file.seemsWhole(end: end)
    for record in file.records {
      guard let entry = record.entry(key) else {
        hasDebris = true
        continue
      }
      numbers.insert(record.number)
      switch entry {
      case .payment(let row):
        guard places[record.id] == nil else { break }
        places[record.id] = rows.count
        rows.append(row)
      case .outcome(let payment, let isSigned, let transactionID):
        outcomes.append((payment, isSigned, transactionID))
      case .archive(let time, let path):
        if record.number >= first { (first, archive) = (record.number, (time, path)) }
      }
    }
    for (payment, isSigned, transactionID) in outcomes {
      guard let place = places[payment] else { continue }
      rows[place].isSigned = isSigned
      if let transactionID { rows[place].transactionID = transactionID }
    }
    // Two devices' records may have met in a backup.
    if zip(rows, rows.dropFirst()).contains(where: { $0.time > $1.time }) {
      rows.sort { $0.time < $1.time }
    }
    missingRecords = max(end ?? 0, numbers.max() ?? 0) + 1 - first - numbers.count { $0 >= first }
  }
}

extension LedgerFile {
  /// As far as shows without a key.
  package func seemsWhole(end: Int?) -> Bool {
    debris.count <= (endsInCrash(end: end) ? 1 : 0) && highestNumber >= end ?? 0
  }

  /// Whether its end is a write that never finished, and so never let a secret go.
  package func endsInCrash(end: Int?) -> Bool { unfinished != nil && highestNumber >= end ?? .max }
}
