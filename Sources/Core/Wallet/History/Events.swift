import Coding
import Platform
import Rules
import Sodium
import WalletFormats

/// Lists the history, and records what comes before any PIN.
package struct Events: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// A detail is nil if it does not open.
  package func list(_ unlocked: Unlocked) throws -> [(
    kind: Event.Kind, time: Int?, detail: Event.Detail?
  )] {
    try wallet.withLock { locked in
      _ = try locked.open(after: unlocked)
      return try files.intactHistory().events.map { event in
        let opened = event.opened(unlocked.walletKey)
        return (event.kind, opened?.time ?? event.time, opened?.detail)
      }
    }
  }

  /// For a refusal that the copy has led to, before any PIN.
  package func record(_ refusal: SignerRefusal, by copy: RulebookCopy) {
    let detail = Event.Detail(refusal.summary)
    wallet.warnIfFails(HistoryLog.step) {
      try wallet.withLock { locked in
        _ = try locked.open()
        HistoryLog(locked: locked).update { history, now in
          history.add(Event(refusal: detail, at: now, keyBeforePin: copy.keyBeforePin))
        }
      }
    }
  }

  func recordWrongPhrase() {
    guard Path.isFolder(location.data.path) else { return }
    wallet.warnIfFails(HistoryLog.step) {
      try files.refuseLinksToAnotherWallet()
      try wallet.withLockCreatingFolder { locked in
        HistoryLog(locked: locked).update { history, now in history.add(Event(.wrongSeed, at: now))
        }
      }
    }
  }
}

/// Writes `pin-history`.
struct HistoryLog: LockedJob {
  fileprivate static let step: String = "recording this in the history"

  let locked: LockedWallet

  @discardableResult
  func record(_ uses: [(kind: Event.Kind, detail: Event.Detail)], walletKey: Key) -> [Event] {
    let events = uses.map { Event($0, at: wallet.clock.date, detail: $1, walletKey: walletKey) }
    update { history, _ in
      history.sealTimes(walletKey: walletKey)
      for event in events { history.add(event) }
    }
    return events
  }

  /// A failure is only a warning: the history must never change what a command does.
  func update(_ change: (inout History, _ now: Int) -> Void) {
    wallet.warnIfFails(HistoryLog.step) {
      var history = try readToReplace()
      change(&history, wallet.clock.date)
      // Without an fsync of the folder, a power cut may cost this event, and never the file.
      _ = try data.renameIntoPlace(DataFile.history.name, filledBy: history.stored.write)
    }
  }

  /// One that is damaged is moved aside, and a new one begins.
  func readToReplace() throws -> History {
    let stored = files.history()
    if case .malformed = stored, let aside = try data.moveAside(DataFile.history.name) {
      locked.warnOfMove(to: aside)
    }
    return try stored.valueUnlessLost() ?? History()
  }

  /// Says when the failures were that a right PIN has cleared. If there were none, as is usual, it
  /// touches no file.
  func closeFailures(counted failures: Int) -> PastFailures {
    guard failures > 0 else { return .none }
    var past = PastFailures(count: failures, times: [])
    update { history, _ in past = history.closeFailures(counted: failures) }
    return past
  }
}
