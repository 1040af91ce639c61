import Platform
import Sodium
import WalletFormats

/// Reads the ledger, and makes room in it. Only the `Gate` adds a payment.
package struct Payments: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  package func read(_ unlocked: Unlocked) throws -> Ledger {
    let (stored, end) = try wallet.withLock { locked in
      _ = try locked.open(after: unlocked)
      try LedgerWriter(locked: locked).adopt(walletKey: unlocked.walletKey)
      return (try files.storedLedger(), try files.ledgerEnd())
    }
    return Ledger(try LedgerFile(stored: stored), end: end, walletKey: unlocked.walletKey)
  }

  /// It needs no PIN.
  package func refuseIfFull() throws {
    let size = Path.information(location.data.path(of: DataFile.payments.name))?.st_size ?? 0
    guard size < LedgerFile.fullSize else { throw WalletError.ledgerFull }
  }

  /// Starts the ledger afresh, now that this backup of it is at that path.
  package func startAfresh(after saved: SavedBackup, at path: String, _ unlocked: Unlocked) throws {
    try wallet.withLock { locked in
      _ = try locked.open(after: unlocked)
      let stored = try files.storedLedger()
      guard stored.elementsEqual(saved.file.payments.joined()) else {
        throw WalletError.changedMeanwhile
      }
      let last = max(try LedgerFile(stored: stored).highestNumber, try files.ledgerEnd() ?? 0)
      try LedgerWriter(locked: locked).start(
        with: [.archive(time: clock.date, path: Path.absolute(path))], after: last,
        walletKey: unlocked.walletKey)
    }
  }
}
