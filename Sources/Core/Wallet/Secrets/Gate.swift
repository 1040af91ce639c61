import Sodium
import WalletFormats

/// A request to let secrets out of the wallet.
package struct Release {
  package enum Recipient {
    case standardOutput
    case program(String)
  }

  let names: [String]
  let recipient: Recipient
  /// The transaction that the owner approved with the same PIN, as the history will describe it.
  let approval: String?

  package init(_ names: [String], to recipient: Recipient, approval: String? = nil) {
    self.names = names
    self.recipient = recipient
    self.approval = approval
  }

  fileprivate var events: [(kind: Event.Kind, detail: String)] {
    let whom: String =
      switch recipient {
      case .standardOutput: "standard output"
      case .program(let name): name
      }
    let released = names.map { (Event.Kind.released, "'\($0)' to \(whom)") }
    return approval.map { [(.confirmed, $0)] + released } ?? released
  }
}

/// The one gate. No other module can reach a secret's value or the signing key, so whatever a right
/// PIN lets out of the wallet passes here, and is recorded.
extension Wallet {
  /// The values, in the order of their names. If one cannot be had, none is released or recorded.
  package func release(_ request: Release, _ unlocked: Unlocked) throws -> [SecretBytes] {
    let values = try request.names.map(try secrets(unlocked).value)
    record(request.events, unlocked)
    return values
  }

  /// Signs what the owner has approved, and returns minisign's signature file. `approval` describes
  /// it for the history.
  package func sign(
    _ content: [UInt8], approval: String, trustedComment: String, _ unlocked: Unlocked
  ) -> String {
    record([(.confirmed, approval)], unlocked)
    return Minisign(walletKey: unlocked.walletKey)
      .signatureFile(for: content, trustedComment: trustedComment)
  }
}
