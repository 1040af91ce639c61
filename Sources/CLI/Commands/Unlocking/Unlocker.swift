import Lockout
import Pin
import PinHasher
import PlainText
import Platform
import Sodium
import Terminal
import Wallet

/// What a PIN is being asked for, if it is typed at a terminal.
struct Subject {
  /// They stand beside the pad.
  var lines: [String]
  /// Runs before the pad appears, knowing how many rows that will take.
  var present: (Terminal, _ promptRows: Int) throws -> Void = { _, _ in }
}

/// Gets the PIN from a file or the terminal, and has the wallet check it.
struct Unlocker {
  let context: Context
  let sitsOutWaits: Bool

  private var input: Input { context.input }
  private func wallet() throws -> Wallet { try context.wallets.chosen() }

  /// `purpose` says what the PIN is about to do.
  func unlock(_ purpose: String...) throws -> Unlocked {
    _ = try context.wallets.existing()
    return try unlock(try input.currentPin(), for: Subject(lines: purpose))
  }

  func unlock(_ given: SecretBytes?, for subject: Subject) throws -> Unlocked {
    let unlocked = try check(given, for: subject).unlocked
    mentionFailures(before: unlocked)
    return unlocked
  }

  /// Asks on the terminal if no PIN was `given`, and with `--wait` sits out any wait.
  func check(
    _ given: SecretBytes?, title: String = "Enter", for subject: Subject,
    commitFollows: Bool = false
  ) throws -> (unlocked: Unlocked, line: SecretBytes) {
    while true {
      do {
        let line = try given ?? askPin(title: title, for: subject)
        let unlocked = try input.working("Checking…") {
          try PinCheck(of: wallet()).run(line, commitFollows: commitFollows)
        }
        if given == nil, !commitFollows { try mentionWeakPlace(of: unlocked) }
        return (unlocked, line)
      } catch WalletError.refused(let status) where sitsOutWaits {
        guard case .waiting(let nanoseconds) = status.state else {
          throw WalletError.refused(status)
        }
        try sitOut(nanoseconds: nanoseconds)
      }
    }
  }

  /// Once, to somebody who has typed the PIN.
  private func mentionWeakPlace(of unlocked: Unlocked) throws {
    let place = WeakPlace(of: try wallet())
    guard place.hasSecrets(under: unlocked.status.settings), !place.isOwnerTold else { return }
    context.messages.warn(context.noticeOfWeakPlace)
    place.noteOwnerTold()
  }

  private func sitOut(nanoseconds: Int) throws {
    let line = { (seconds: Int) in "Too many attempts. Waiting \(duration(seconds: seconds))." }
    if context.surroundings.standardError.isTerminal, let terminal = input.terminalIfAny() {
      return try terminal.countDown(nanoseconds: nanoseconds, line)
    }
    context.messages.say(line(nanoseconds.secondsRoundedUp))
    SystemClock.sleep(nanoseconds: nanoseconds)
  }

  /// The owner should hear of wrong PINs, since they may have been someone else's.
  func mentionFailures(before unlocked: Unlocked) {
    if unlocked.failuresBefore.count > 0 { context.messages.say(unlocked.message) }
  }

  private func askPin(title: String, for subject: Subject) throws -> SecretBytes {
    let status = try Status(of: wallet())
    if status.state == .blocked { try PinCheck(of: wallet()).resumeBlock() }
    guard status.state == .ready else { throw WalletError.refused(status) }
    let kind = status.settings.pinKind
    var notes = ["\(counted(status.attemptsRemaining, "attempt")) remaining."]
    if status.attemptsRemaining == 1 {
      notes = [
        "LAST ATTEMPT.",
        "A wrong \(kind.noun) blocks the wallet" + (status.isOneFromWipe ? "" : "."),
      ]
      if status.isOneFromWipe { notes.append("and WIPES its secrets.") }
    } else if status.isNearWipe {
      notes.append("Then its secrets are WIPED.")
    }
    let terminal = try input.terminal(instead: .pinFile)
    let question = PinQuestion(
      "\(title) \(kind.noun) for '\(context.wallets.name ?? "")'", kind: kind, notes: notes,
      subject: subject.lines)
    try subject.present(terminal, terminal.rowCount(of: question))
    Argon2id.prepare(for: status.settings.cost)
    return try terminal.askPin(question)
  }
}
