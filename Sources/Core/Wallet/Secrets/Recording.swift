import Coding
import Platform
import Rules
import Sodium
import WalletFormats

extension Wallet {
  /// A detail is nil if it does not open.
  package func history(_ unlocked: Unlocked) throws -> [(
    kind: Event.Kind, time: Int?, detail: Event.Detail?
  )] {
    try withLock { locked in
      _ = try locked.open(after: unlocked)
      return try files.intactHistory().events.map { event in
        let opened = event.opened(unlocked.walletKey)
        return (event.kind, opened?.time ?? event.time, opened?.detail)
      }
    }
  }

  /// Records what a right PIN is about to be used for.
  @discardableResult
  func record(_ uses: [(kind: Event.Kind, detail: Event.Detail)], _ unlocked: Unlocked) -> [Event] {
    var events: [Event] = []
    warnIfFails(LockedWallet.recordingStep) {
      try withLock { locked in
        // After a rotation by another process, nothing new may be sealed under the old key.
        guard try locked.open().keys.belongs(to: unlocked.walletKey) else {
          return locked.updateHistory { history, _ in
            for use in uses { history.add(Event(use.kind, at: nil)) }
          }
        }
        events = locked.record(uses, walletKey: unlocked.walletKey)
      }
    }
    return events
  }

  /// For a refusal that the copy has led to, before any PIN.
  package func record(_ refusal: SignerRefusal, by copy: RulebookCopy) {
    let detail = Event.Detail(refusal.summary)
    warnIfFails(LockedWallet.recordingStep) {
      try withLock { locked in
        _ = try locked.open()
        locked.updateHistory { history, now in
          history.add(Event(refusal: detail, at: now, keyBeforePin: copy.keyBeforePin))
        }
      }
    }
  }

  func recordWrongPhrase() {
    guard Path.isFolder(location.data.path) else { return }
    warnIfFails(LockedWallet.recordingStep) {
      try files.refuseLinksToAnotherWallet()
      try withLockCreatingFolder { locked in
        locked.updateHistory { history, now in history.add(Event(.wrongSeed, at: now)) }
      }
    }
  }
}

extension LockedWallet {
  fileprivate static let recordingStep: String = "recording this in the history"

  @discardableResult
  func record(_ uses: [(kind: Event.Kind, detail: Event.Detail)], walletKey: Key) -> [Event] {
    let events = uses.map { Event($0, at: wallet.clock.date, detail: $1, walletKey: walletKey) }
    updateHistory { history, _ in
      history.sealTimes(walletKey: walletKey)
      for event in events { history.add(event) }
    }
    return events
  }

  /// A failure is only a warning: the history must never change what a command does.
  func updateHistory(_ change: (inout History, _ now: Int) -> Void) {
    wallet.warnIfFails(LockedWallet.recordingStep) {
      var history = try readHistoryToReplace()
      change(&history, wallet.clock.date)
      // Without an fsync of the folder, a power cut may cost this event, and never the file.
      _ = try data.renameIntoPlace(DataFile.history.name, filledBy: history.stored.write)
    }
  }

  /// One that is damaged is moved aside, and a new one begins.
  func readHistoryToReplace() throws -> History {
    let stored = files.history()
    if case .malformed = stored, let aside = try data.moveAside(DataFile.history.name) {
      warnOfMove(to: aside)
    }
    return try stored.valueUnlessLost() ?? History()
  }

  /// Says when the failures were that a right PIN has cleared. If there were none, as is usual, it
  /// touches no file.
  func closeFailures(counted failures: Int) -> PastFailures {
    guard failures > 0 else { return .none }
    var past = PastFailures(count: failures, times: [])
    updateHistory { history, _ in past = history.closeFailures(counted: failures) }
    return past
  }
}
