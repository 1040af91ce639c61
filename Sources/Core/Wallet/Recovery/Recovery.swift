import Platform
import SeedPhrase
import Sodium
import WalletFormats

/// What the right phrase yields. Nothing else makes one.
package struct Recovery {
  /// Nil if no copy is left that the wallet key authenticates.
  package let settings: Settings?
  /// A file that could not be read. A reset stops at it, unless it is forced.
  package let readFailure: SystemError?
  /// Whether it has an enrolment of a kind that does not keep its backend's claim.
  package let isUnsafe: Bool
  let keys: WalletKeys
  let seedSlot: SeedSlot
  let phrase: Phrase

  private init(_ survey: RecoverySurvey, keys: WalletKeys, seedSlot: SeedSlot, phrase: Phrase) {
    settings = survey.settings(authenticUnder: keys.walletKey)
    readFailure = survey.readFailure
    isUnsafe = survey.enrolments.contains(where: \.isUnsafe)
    self.keys = keys
    self.seedSlot = seedSlot
    self.phrase = phrase
  }

  var walletKey: Key { keys.walletKey }

  /// Whether that is a `keys` of the wallet which the phrase has opened.
  func isFor(_ keys: KeysFile) -> Bool { keys.seedSlot == seedSlot || keys.belongs(to: walletKey) }

  /// Works in any state. It changes nothing, except that a wrong phrase is recorded.
  /// `readings` are the phrases that the user's input can mean.
  package init(of wallet: Wallet, with readings: [Phrase]) throws {
    guard let recovery = try Recovery.ifRight(readings, for: wallet) else {
      Events(of: wallet).recordWrongPhrase()
      throw WalletError.wrongPhrase
    }
    self = recovery
  }

  /// Nil for another phrase, which is not recorded: it may well have been meant for something else.
  package static func ifRight(_ readings: [Phrase], for wallet: Wallet) throws -> Recovery? {
    try wallet.requireExists()
    let survey = try wallet.betweenSteps { try RecoverySurvey(of: wallet.files) }
    guard !survey.seedSlots.isEmpty else {
      throw survey.readFailure ?? WalletError.damaged(.noSeedSlot)
    }
    for slot in survey.seedSlots + survey.spareSlots {
      for phrase in readings {
        guard let keys = try slot.open(with: phrase),
          survey.accepts(slot, walletKey: keys.walletKey)
        else { continue }
        return Recovery(survey, keys: keys, seedSlot: slot, phrase: phrase)
      }
    }
    return nil
  }

  /// For a change that the phrase has allowed. The lock was free in between, so another wallet may
  /// have taken this one's place.
  func survey(in locked: LockedWallet) throws -> RecoverySurvey {
    try locked.files.refuseLinksToAnotherWallet()
    let survey = try RecoverySurvey(of: locked.files)
    guard survey.accepts(seedSlot, walletKey: walletKey) else {
      throw survey.readFailure ?? WalletError.changedMeanwhile
    }
    return survey
  }
}
