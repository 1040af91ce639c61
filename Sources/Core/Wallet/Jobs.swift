import Platform

/// A type that does one job for a wallet, and takes its lock when it needs to.
package protocol WalletJob {
  var wallet: Wallet { get }
}

extension WalletJob {
  var files: WalletFiles { wallet.files }
  var location: Location { wallet.location }
  var clock: any Clock { wallet.clock }
}

/// A type that does one job on a wallet whose lock is held.
protocol LockedJob {
  var locked: LockedWallet { get }
}

extension LockedJob {
  var wallet: Wallet { locked.wallet }
  var files: WalletFiles { locked.files }
  var data: LockedFolder { locked.data }
  var state: LockedFolder { locked.state }
  var store: EnrolmentStore { locked.store }
}
