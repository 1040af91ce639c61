import Platform
import SeedPhrase
import Sodium
import WalletFormats

/// What the right phrase yields. Nothing but `Wallet.recover` makes one.
package struct Recovery {
  /// Nil if no copy is left that the wallet key authenticates.
  package let settings: Settings?
  /// A file that could not be read. A reset stops at it, unless it is forced.
  package let readFailure: SystemError?
  /// Whether it has an enrolment of a kind that does not keep its backend's claim.
  package let isOutdated: Bool
  let walletKey: Key
  let seedSlot: SeedSlot
  let phrase: Phrase

  fileprivate init(_ survey: RecoverySurvey, walletKey: Key, seedSlot: SeedSlot, phrase: Phrase) {
    settings = survey.settings(authenticUnder: walletKey)
    readFailure = survey.readFailure
    isOutdated = survey.enrolments.contains(where: \.isOutdated)
    self.walletKey = walletKey
    self.seedSlot = seedSlot
    self.phrase = phrase
  }

  /// Whether that is a `keys` of the wallet which the phrase has opened.
  func isFor(_ keys: KeysFile) -> Bool { keys.seedSlot == seedSlot || keys.belongs(to: walletKey) }
}

extension Wallet {
  /// Works in any state. It changes nothing, except that a wrong phrase is recorded.
  /// `readings` are the phrases that the user's input can mean.
  package func recover(with readings: [Phrase]) throws -> Recovery {
    if let recovery = try recovery(by: readings) { return recovery }
    recordWrongPhrase()
    throw WalletError.wrongPhrase
  }

  /// Nil for another phrase, which is not recorded: it may well have been meant for something else.
  package func recovery(by readings: [Phrase]) throws -> Recovery? {
    try requireExists()
    let survey = try whileSettled { try RecoverySurvey(of: files) }
    guard !survey.seedSlots.isEmpty else {
      throw survey.readFailure ?? WalletError.damaged(.noSeedSlot)
    }
    for slot in survey.seedSlots + survey.spareSlots {
      for phrase in readings {
        guard let walletKey = try slot.open(with: phrase),
          survey.accepts(slot, walletKey: walletKey)
        else { continue }
        return Recovery(
          survey, walletKey: walletKey,
          seedSlot: slot, phrase: phrase)
      }
    }
    return nil
  }
}

extension LockedWallet {
  /// For a change that the phrase has allowed. The lock was free in between, so another wallet may
  /// have taken this one's place.
  func survey(after recovery: Recovery) throws -> RecoverySurvey {
    try files.refuseLinksToAnotherWallet()
    let survey = try RecoverySurvey(of: files)
    guard survey.accepts(recovery.seedSlot, walletKey: recovery.walletKey) else {
      throw survey.readFailure ?? WalletError.changedMeanwhile
    }
    return survey
  }
}
