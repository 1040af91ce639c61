import Coding
import Platform
import Sodium
import WalletFormats

extension WalletFiles {
  /// A wallet that has signed nothing has no such file. Whatever else stands there holds no record.
  func storedLedger(_ file: DataFile = .payments) throws -> Slice<SecretBytes> {
    guard let opened = try location.data.open(file.name), opened.fileSize != nil else {
      return SecretBytes()[...]
    }
    do { return try opened.readToEnd(limit: LedgerFile.sizeLimit)[...] } catch is InputTooLong {
      throw WalletError.damaged(.ledgerTooLarge)
    }
  }

  func ledgerEnd() throws -> Int? {
    try location.state.read(LedgerEnd.name).decoded(LedgerEnd.number).valueUnlessLost()
  }

  /// It changes with each record.
  func ledgerMark() throws -> [UInt8] {
    guard let file = try location.data.open(DataFile.payments.name), let size = file.fileSize else {
      return []
    }
    return try file.bytes(at: max(0, size - Digest.size), count: Digest.size)
  }
}

/// The one writer of `payments`.
struct LedgerWriter: LockedJob {
  static let step: String = "bringing the history's approvals into the ledger"

  let locked: LockedWallet

  private var name: String { DataFile.payments.name }

  /// Returns the record's id, once that is on the disk. It reads only the last record, as a rule.
  @discardableResult func append(_ entry: LedgerEntry, walletKey: Key) throws -> UInt128 {
    let end = try files.ledgerEnd()
    guard let file = try data.readOnly.open(name), var size = file.fileSize, size > 0 else {
      return try start(with: [entry], after: end ?? 0, walletKey: walletKey)[0]
    }
    var last = try LedgerFile.lastRecord(in: file)?.number
    if last == nil {
      let whole = try LedgerFile(stored: try files.storedLedger())
      last = whole.highestNumber
      if whole.endsInCrash(end: end) { size -= whole.unfinished?.count ?? 0 }
    }
    let record = LedgerFile.Record(
      entry, number: max(last ?? 0, end ?? 0) + 1, walletKey: walletKey)
    guard size + record.bytes.count <= LedgerFile.sizeLimit else { throw WalletError.ledgerFull }
    try record.bytes.withBytes { try data.append($0, to: name, after: size) }
    noteEnd(record.number)
    return record.id
  }

  /// Notes the end of a ledger that is new to this device. A wallet that has none starts with the history's
  /// approvals: that loses its oldest events, and so cannot serve as one.
  func adopt(walletKey: Key) throws {
    if let file = try data.readOnly.open(name), try files.ledgerEnd() == nil,
      let last = try LedgerFile.lastRecord(in: file)
    {
      noteEnd(last.number)
    }
    guard try data.readOnly.open(name) == nil, try files.ledgerEnd() == nil,
      let rows = try files.history().valueUnlessLost()?.payments(walletKey: walletKey),
      !rows.isEmpty
    else { return }
    try start(with: rows.map(LedgerEntry.payment), after: 0, walletKey: walletKey)
  }

  /// Adds the records that a backup with the same keys has, and the ledger lacks.
  func fill(from backup: BackupFile) throws {
    let (own, theirs) = (
      try LedgerFile(stored: try files.storedLedger()), try LedgerFile(stored: backup.storedLedger)
    )
    let all = own.merged(with: theirs)
    guard all.count > own.records.count else { return }
    guard all.reduce(0, { $0 + $1.count }) <= LedgerFile.sizeLimit else {
      throw WalletError.ledgerFull
    }
    let merged = SecretBytes()
    for record in all { record.withBytes { merged.append(contentsOf: $0) } }
    try data.replace(name, with: merged)
    noteEnd(max(own.highestNumber, theirs.highestNumber, try files.ledgerEnd() ?? 0))
  }

  /// Replaces the file. Returns the records' ids.
  @discardableResult
  func start(with entries: [LedgerEntry], after number: Int, walletKey: Key) throws -> [UInt128] {
    if try Path.kind(of: data.readOnly.path(of: name)) == .other,
      let aside = try data.moveAside(name)
    {
      locked.warnOfMove(to: aside)
    }
    let file = SecretBytes()
    let ids = entries.enumerated().map { index, entry in
      let record = LedgerFile.Record(entry, number: number + index + 1, walletKey: walletKey)
      file.append(contentsOf: record.bytes)
      return record.id
    }
    try data.replace(name, with: file)
    noteEnd(number + entries.count)
    return ids
  }

  private func noteEnd(_ number: Int) {
    wallet.warnIfFails("noting where the ledger ends") {
      try state.replace(LedgerEnd.name, with: LedgerEnd.stored(number))
    }
  }
}
