import CommandLineKit
import Wallet
import WalletFormats

extension Context {
  /// With the PIN if that can be had, since only the PIN shows that they are the owner's. A script that
  /// has none gets this device's copy, and is told so. What a signer has spent may then be unknown.
  func readRulebook() throws -> (rulebook: Rulebook, spent: (Signer) -> [SpendingRecord.Entry]?) {
    let wallet = try wallets.existing()
    let canHavePin = invocation.has(.pinFile) || input.asksOnTerminal(for: .pinFile)
    guard !canHavePin, let copy = wallet.rulebookCopy() else {
      let (rulebook, spent) = try wallet.rulebook(try unlocker.unlock())
      return (rulebook, spent)
    }
    messages.say("This is this device's copy, which no PIN has vouched for. --pin-file checks it.")
    return (copy.rulebook, { wallet.spent(by: $0, in: copy) })
  }
}
