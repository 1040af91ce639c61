import CommandLineKit
import Wallet
import WalletFormats

extension Context {
  /// What a preview or a prompt goes by. If this device's copy is stale, the PIN renews that first.
  func rulebookForPrompt() throws -> Rulebook {
    try wallets.existing().rulebookBeforePin() ?? renewRulebookCopy()
  }

  func renewRulebookCopy() throws -> Rulebook {
    let unlocked = try unlocker.unlock("Reads the signers and payees. Signs nothing.")
    return try wallets.existing().rulebook(unlocked).rulebook
  }

  /// With the PIN if that can be had, since only the PIN shows that they are the owner's. A script that
  /// has none gets this device's copy, and is told so. What a signer has spent may then be unknown.
  func readRulebook() throws -> (
    rulebook: Rulebook, spent: (Signer) -> [SpendingRecord.Entry]?, hasPin: Bool
  ) {
    let wallet = try wallets.existing()
    let canHavePin = invocation.has(.pinFile) || input.asksOnTerminal(for: .pinFile)
    guard !canHavePin, let copy = wallet.rulebookCopy() else {
      let (rulebook, spent) = try wallet.rulebook(try unlocker.unlock("Shows signers and payees"))
      return (rulebook, spent, true)
    }
    messages.say("This is this device's copy, which no PIN has vouched for. --pin-file checks it.")
    return (copy.rulebook, { wallet.spent(by: $0, in: copy) }, false)
  }
}
