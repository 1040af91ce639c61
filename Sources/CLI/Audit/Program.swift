/// Somebody else's PIN check, as the shell commands that reach it.
package struct Program {
  package let setup: String
  package let attempt: String
  /// Further commands that check the PIN.
  package var otherDoors: [String] = []
  package var teardown: String?
  package var wantsTerminal: Bool = false
  /// Whether an account may live outside its folder. There is then only one at a time.
  package var hasOutsideState: Bool = false
  /// Each as `NAME=value`.
  package var variables: [String] = []
  package var secondsPerCommand: Int = 30
  package let newPin: () -> String

  package init(setup: String, attempt: String, newPin: @escaping () -> String) {
    (self.setup, self.attempt, self.newPin) = (setup, attempt, newPin)
  }
}

/// Why an audit ends without verdicts.
package enum AuditFailure: Error {
  /// `ending` is as in "exited with 3".
  case commandFailed(option: String, ending: String, output: String)
  case pinNotAccepted(pin: String, ending: String, output: String)
  case livesElsewhere(pin: String)
  case interrupted
}
