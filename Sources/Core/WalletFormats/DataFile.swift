import Coding
import Lockout

/// The files of a wallet's data folder. Whatever must treat each of them goes by this list.
package enum DataFile: String, CaseIterable, Sendable {
  case keys, lockout, secrets, payments
  case history = "pin-history"
  /// `secrets`, the history and the ledger, while they wait for the commit of a rotation or a restore.
  case stagedSecrets = "secrets.staged"
  case stagedHistory = "pin-history.staged"
  case stagedPayments = "payments.staged"

  /// Whether finding a file shows that a wallet was committed in its folder.
  package enum SignOfWallet {
    case always, unlessEmpty, never
  }

  package var name: String { rawValue }

  package var format: StoredFormat {
    switch self {
    case .keys: KeysFile.format
    case .lockout: LockoutFile.format
    case .secrets, .stagedSecrets: SecretsFile.format
    case .history, .stagedHistory: History.format
    case .payments, .stagedPayments: LedgerFile.format
    }
  }

  /// Before its commit, a first `set-pin` writes an empty `secrets`, and a `restore` the staged
  /// files. A history or a ledger opens nothing.
  package var signOfWallet: SignOfWallet {
    switch self {
    case .keys, .lockout: .always
    case .secrets: .unlessEmpty
    case .history, .payments, .stagedSecrets, .stagedHistory, .stagedPayments: .never
    }
  }

  /// Whether a seed reset may replace it, and so must first be able to read it.
  package var isReplacedByReset: Bool { signOfWallet != .never }

  /// Whether it holds something that the wallet key opens.
  package var isUnderWalletKey: Bool { self != .lockout }
}
