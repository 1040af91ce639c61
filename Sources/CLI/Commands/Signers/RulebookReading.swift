import Wallet
import WalletFormats

extension Context {
  /// What a preview or a prompt goes by. If this device's copy is stale, the PIN renews that first.
  func rulebookForPrompt() throws -> Rulebook {
    try Rulebooks(of: wallets.existing()).beforePin() ?? renewRulebookCopy()
  }

  func renewRulebookCopy() throws -> Rulebook {
    let unlocked = try unlocker.unlock("Reads the signers and payees. Signs nothing.")
    return try Rulebooks(of: wallets.existing()).read(unlocked).rulebook
  }

  /// With the PIN if that can be had, since only the PIN shows that they are the owner's. A script that
  /// has none gets this device's copy, and is told so. What a signer has spent may then be unknown.
  func readRulebook() throws -> (
    rulebook: Rulebook, spent: (Signer) -> [SpendingRecord.Entry]?, hasPin: Bool
  ) {
    let rulebooks = Rulebooks(of: try wallets.existing())
    let canHavePin = input.has(.pinFile) || input.asksPerson
    if !canHavePin, rulebooks.beforePin()?.isEmpty == true {
      return (Rulebook(), { _ in nil }, false)
    }
    guard !canHavePin, let copy = rulebooks.copy() else {
      let (rulebook, spent) = try rulebooks.read(try unlocker.unlock("Shows signers and payees"))
      return (rulebook, spent, true)
    }
    messages.say(
      "This was read without the PIN, from a copy that other programs of yours could alter. --pin-file checks it."
    )
    return (copy.rulebook, { rulebooks.spent(by: $0, in: copy) }, false)
  }
}
