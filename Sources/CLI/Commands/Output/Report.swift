import Backend
import JSONOutput
import Lockout
import Wallet

/// The `result` of the JSON output, and its exit status.
enum Outcome: String, CaseIterable {
  case ok
  case wrongPin = "wrong-pin"
  case wrongSeed = "wrong-seed"
  case notHeld = "not-held"
  case waiting, blocked
  case notSetUp = "not-set-up"
  case damaged, usage
  case badInput = "bad-input"
  case unavailable
  case outOfMemory = "out-of-memory"
  case ioError = "io-error"

  var exitStatus: Int32 {
    switch self {
    case .ok: 0
    case .wrongPin, .wrongSeed, .notHeld: 1
    case .waiting: 2
    case .blocked: 3
    case .notSetUp: 4
    case .damaged: 5
    case .usage: 64
    case .badInput: 65
    case .unavailable: 69
    case .outOfMemory: 71
    case .ioError: 74
    }
  }

  /// False for the answers to a guess, which are no fault of the user's or of pinctl's.
  var isError: Bool { exitStatus > Outcome.blocked.exitStatus }

  var meaning: String {
    switch self {
    case .ok: "Done."
    case .wrongPin: "The PIN was checked and is wrong."
    case .wrongSeed: "The seed phrase is valid, but is not this wallet's."
    case .notHeld: "A scenario of audit or simulate failed."
    case .waiting: "Not checked: a wait is running."
    case .blocked: "Not checked: only the seed phrase helps."
    case .notSetUp: "There is no such wallet."
    case .damaged: "Files are missing, altered, or from another device."
    case .usage: "The command line is wrong."
    case .badInput: "Input is missing, malformed, weak or past a limit."
    case .unavailable: "The backend did not answer, or a newer pinctl wrote the files."
    case .outOfMemory: "The hash could not run."
    case .ioError: "A file could not be read or saved."
    }
  }
}

/// How a command ended. It renders as text or as JSON, and a failing command throws one.
struct Report: Error {
  var outcome: Outcome = .ok
  var reason: Reason?
  /// For standard error.
  var message: String = ""
  var hint: String = ""
  /// For standard output, unless JSON is wanted.
  var output: String = ""
  /// Output says it all as a rule, and the message is then for JSON alone.
  var hasMessageBesideOutput: Bool = false
  /// How the wallet stands now. If this is nil, JSON output looks it up.
  var condition: WalletCondition?
  /// Whether the command has changed something for good, so that running it again is no remedy.
  var isInForce: Bool = false
  var fields: [String: JSON] = [:]
  /// An exit status other than the outcome's.
  var ownExitStatus: Int32?
  /// A signal that the command caught so as to clean up. pinctl prints nothing, and dies from it.
  var caughtSignal: Int32?

  var exitStatus: Int32 { ownExitStatus ?? outcome.exitStatus }
}

extension Report {
  init(_ outcome: Outcome, _ message: String, hint: String = "", condition: WalletCondition? = nil)
  {
    self.init(outcome: outcome, message: message, hint: hint, condition: condition)
  }

  func marked(isInForce: Bool) -> Report {
    var report = self
    report.isInForce = isInForce
    return report
  }

  /// For a change that is made.
  init(done message: String, hint: String = "", condition: WalletCondition? = nil) {
    self.init(message: message, hint: hint, condition: condition, isInForce: true)
  }
}

/// The `state` of the JSON output, and the counts that go with it.
enum WalletCondition {
  case known(Status)
  case notSetUp, damaged, unknown
  /// A data folder without this device's part. To programs it is damaged.
  case copy

  /// For people.
  var text: String? { if case .copy = self { "copy" } else { name } }

  var name: String? {
    switch self {
    case .notSetUp: "not-set-up"
    case .damaged, .copy: "damaged"
    case .unknown: nil
    case .known(let status):
      switch status.state {
      case .ready: "ready"
      case .waiting: "waiting"
      case .blocked: "blocked"
      }
    }
  }

  var fields: [String: JSON] {
    let status: Status? = if case .known(let status) = self { status } else { nil }
    return [
      "state": .text(name), "failures": .number(status?.failures),
      "attempts_remaining": .number(status?.attemptsRemaining),
      "retry_after": .number(status?.retryAfter),
      "backend": .text(status?.settings.backend.kind.name),
    ]
  }
}

extension Status {
  /// Whole seconds; nil when waiting cannot help.
  var retryAfter: Int? {
    switch state {
    case .ready: 0
    case .waiting(let nanoseconds): nanoseconds.secondsRoundedUp
    case .blocked: nil
    }
  }
}
