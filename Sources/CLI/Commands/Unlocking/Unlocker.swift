import Desktop
import Lockout
import Pin
import PinHasher
import PlainText
import Platform
import Sodium
import Terminal
import Wallet

/// Gets the PIN from a file, the terminal or a window, and has the wallet check it.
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

  /// Asks if no PIN was `given`, and with `--wait` sits out any wait.
  func check(
    _ given: SecretBytes?, title: String = "Enter", for subject: Subject,
    commitFollows: Bool = false, finger: FingerPrompt? = nil
  ) throws -> (unlocked: Unlocked, line: SecretBytes) {
    let dialogue = given == nil && input.asksInDialogue ? Dialogue(in: context) : nil
    while true {
      do {
        let run = { (line: SecretBytes, early: EarlyHash?) in
          finger?.stop()
          let unlocked = try input.working("Checking…") {
            try PinCheck(of: wallet()).run(line, early: early, commitFollows: commitFollows)
          }
          if given == nil, !commitFollows { try mentionWeakPlace(of: unlocked) }
          return (unlocked, line)
        }
        if let given { return try run(given, nil) }
        if let dialogue {
          return try ask(in: dialogue, title: title, for: subject, finger) { try run($0, nil) }
        }
        let (line, early) = try askOnTerminal(title: title, for: subject, finger)
        return try run(line, early)
      } catch WalletError.refused(let status) {
        guard sitsOutWaits, case .waiting(let nanoseconds) = status.state else {
          try dialogue?.tell(context.wording.refusal(status).lines)
          throw WalletError.refused(status)
        }
        try sitOut(nanoseconds: nanoseconds, dialogue)
      }
    }
  }

  private func askOnTerminal(title: String, for subject: Subject, _ finger: FingerPrompt?) throws
    -> (
      SecretBytes, EarlyHash?
    )
  {
    let status = try readyStatus()
    let terminal = try input.terminal(instead: .pinFile)
    var question = PinQuestion(
      heading(title, status), kind: status.settings.pinKind, notes: status.promptNotes,
      subject: subject.lines)
    if let transaction = subject.transaction {
      let ask = transaction.question.map { $0 + " " }
      let rows = ask.map { terminal.rowCount(of: $0 + "yes") } ?? terminal.rowCount(of: question)
      try terminal.page(reserving: rows, transaction.preview.rows)
      guard try ask.map(terminal.askForYes) != false else { throw Subject.Transaction.notApproved }
    }
    Argon2id.prepare(for: status.settings.cost)
    let early = EarlyHash(for: try wallet())
    finger?.start(status)
    (question.whenPaused, question.interjection) = (early?.offer, finger)
    return (try terminal.askPin(question), early)
  }

  /// It asks up to three times, so that a program which answers for the user cannot use up the attempts.
  private func ask<Result>(
    in dialogue: Dialogue, title: String, for subject: Subject, _ finger: FingerPrompt?,
    run: (SecretBytes) throws -> Result
  ) throws -> Result {
    var (asked, complaint): (Int, String?) = (0, nil)
    // Whoever gives up after a wrong PIN has made a guess, and the exit status must say so.
    var wrongPin: WalletError?
    while true {
      let status = try readyStatus()
      Argon2id.prepare(for: status.settings.cost)
      asked += 1
      finger?.start(status, inWindow: true)
      do {
        return try run(
          try dialogue.askPin(
            title: heading(title, status), for: subject, status, complaint: complaint,
            interjection: finger))
      } catch let failure as Pinentry.Failure {
        throw wrongPin ?? failure
      } catch let error as PinError {
        guard asked < 3 else { throw wrongPin ?? error }
        complaint = error.message
      } catch WalletError.wrongPin(let after, let wipe) {
        let error = WalletError.wrongPin(after, wipe)
        guard asked < 3, after.state == .ready else {
          try dialogue.tell(context.wording.describe(error).lines)
          throw error
        }
        (wrongPin, complaint) = (error, "Wrong \(status.settings.pinKind.noun).")
      }
    }
  }

  private func heading(_ title: String, _ status: Status) -> String {
    "\(title) \(status.settings.pinKind.noun) for '\(context.wallets.name ?? "")'"
  }

  /// Nobody is asked for a PIN that would not be checked.
  private func readyStatus() throws -> Status {
    let status = try Status(of: wallet())
    if status.state == .blocked { try PinCheck(of: wallet()).resumeBlock() }
    guard status.state == .ready else { throw WalletError.refused(status) }
    return status
  }

  /// Once, to somebody who has typed the PIN.
  private func mentionWeakPlace(of unlocked: Unlocked) throws {
    let place = WeakPlace(of: try wallet())
    guard place.hasSecrets(under: unlocked.status.settings), !place.isOwnerTold else { return }
    context.messages.warn(context.noticeOfWeakPlace)
    place.noteOwnerTold()
  }

  private func sitOut(nanoseconds: Int, _ dialogue: Dialogue?) throws {
    let line = { (seconds: Int) in "Too many attempts. Waiting \(duration(seconds: seconds))." }
    if let dialogue {
      let (seconds, end) = (nanoseconds.secondsRoundedUp, SystemClock().uptime + nanoseconds)
      try dialogue.tell([line(seconds)], seconds: seconds)
      return SystemClock.sleep(nanoseconds: max(0, end - SystemClock().uptime))
    }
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
}

extension Report {
  fileprivate var lines: [String] { [message, hint] }
}
