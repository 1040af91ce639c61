import Coding

/// One file that `sign` has approved.
package struct LedgerRow: Equatable {
  /// What leaves for somebody, what they may take, or the fee.
  package struct Part: Equatable {
    /// `send`, `allow`, `wrap` or `fee`.
    package let action: String
    /// In the smallest units. Nil for NFTs.
    package let digits: String?
    /// Nil for a token that pinctl does not know.
    package let symbol: String?
    package let decimals: Int?
    package var address: String?
    package var payee: String?
    package var token: String?

    package init(action: String, digits: String?, symbol: String?, decimals: Int?) {
      (self.action, self.digits, self.symbol, self.decimals) = (action, digits, symbol, decimals)
    }
  }

  package static let memoLimit: Int = 1024

  /// Seconds since 1970.
  package let time: Int
  /// Nil for an approval from the history that no longer says.
  package let signer: String?
  /// The SHA-256 of the file, in hexadecimal.
  package let digest: String
  /// `bitcoin` with any other network's name after a colon, or the id of an Ethereum chain.
  package var chain: String?
  package var parts: [Part] = []
  /// What it does beside those, in words.
  package var remark: String?
  package var memo: String?
  package var transactionID: String?
  package var exclusion: Exclusion = .none
  /// Whether the signer succeeded. Nil if that was never heard. It is stored in an entry of its own.
  package internal(set) var isSigned: Bool?

  package init(time: Int, signer: String?, digest: String) {
    (self.time, self.signer, self.digest) = (time, signer, digest)
  }
}

/// What one record of the ledger says.
package enum LedgerEntry {
  case payment(LedgerRow)
  /// `payment` is the id of that one's record.
  case outcome(payment: UInt128, isSigned: Bool, transactionID: String?)
  /// The records before this one went into a backup at that path.
  case archive(time: Int, path: String)

  init(from reader: inout Reader) throws {
    switch try reader.number(size: 1, in: 0...2) {
    case 0:
      var row = LedgerRow(
        time: try reader.date(), signer: try reader.optionalText(), digest: try reader.text())
      (row.chain, row.parts) = (try reader.optionalText(), try reader.list(LedgerRow.Part.init))
      (row.remark, row.memo) = (try reader.optionalText(), try reader.optionalText())
      (row.transactionID, row.exclusion) = (try reader.optionalText(), try Exclusion(from: &reader))
      self = .payment(row)
    case 1:
      self = .outcome(
        payment: try reader.mark(), isSigned: try reader.flag(),
        transactionID: try reader.optionalText())
    default: self = .archive(time: try reader.date(), path: try reader.text())
    }
  }

  func write(to writer: Writer) {
    switch self {
    case .payment(let row):
      writer.number(0, size: 1)
      writer.date(row.time)
      writer.optional(row.signer, writer.text)
      writer.text(row.digest)
      writer.optional(row.chain, writer.text)
      writer.list(row.parts) { $0.write(to: writer) }
      for text in [row.remark, row.memo, row.transactionID] { writer.optional(text, writer.text) }
      row.exclusion.write(to: writer)
    case .outcome(let payment, let isSigned, let transactionID):
      writer.number(1, size: 1)
      writer.mark(payment)
      writer.flag(isSigned)
      writer.optional(transactionID, writer.text)
    case .archive(let time, let path):
      writer.number(2, size: 1)
      writer.date(time)
      writer.text(path)
    }
  }
}

extension LedgerRow.Part {
  fileprivate init(from reader: inout Reader) throws {
    self.init(
      action: try reader.text(), digits: try reader.optionalText(),
      symbol: try reader.optionalText(),
      decimals: try reader.optional { try $0.number(size: 1) })
    (address, payee, token) = (
      try reader.optionalText(), try reader.optionalText(), try reader.optionalText()
    )
    guard digits?.isEmpty != true, digits?.utf8.allSatisfy({ (0x30...0x39).contains($0) }) != false
    else {
      throw FormatError.malformed
    }
  }

  fileprivate func write(to writer: Writer) {
    writer.text(action)
    for text in [digits, symbol] { writer.optional(text, writer.text) }
    writer.optional(decimals) { writer.number($0, size: 1) }
    for text in [address, payee, token] { writer.optional(text, writer.text) }
  }
}

extension Reader {
  fileprivate mutating func optionalText() throws -> String? { try optional { try $0.text() } }
}
