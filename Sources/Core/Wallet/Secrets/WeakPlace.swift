import Coding
import Platform
import WalletFormats

/// Knows whether a wallet has secrets behind a PIN that falls to a copy, and whether its owner has heard so.
package struct WeakPlace: WalletJob {
  static let noteName: String = "weak-told"
  private static let format: StoredFormat = StoredFormat(letter: "W", version: 1)

  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// It reads only the start and the size of `secrets`, and takes signers and payees for secrets.
  package func hasSecrets(under settings: Settings) -> Bool {
    guard settings.fallsToACopy else { return false }
    return (try? location.data.open(DataFile.secrets.name).map(SecretsFile.seemsEmpty)) == false
  }

  package var isOwnerTold: Bool { Path.isFile(location.state.path(of: WeakPlace.noteName)) }

  package func noteOwnerTold() {
    wallet.warnIfFails("noting that you were told") {
      try wallet.withLock {
        try $0.state.replace(WeakPlace.noteName, with: WeakPlace.format.encode { _ in })
      }
    }
  }
}
