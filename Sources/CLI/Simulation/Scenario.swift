import Backend

package enum Scenario: String, CaseIterable, Sendable {
  case sweep, parallel, kill
  case setPin = "set-pin"
  case clock
  case deleteLockout = "delete-lockout"
  case restoreData = "restore-data"
  case restoreBoth = "restore-both"
  case offline

  /// What the guesser does.
  package var summary: String {
    switch self {
    case .sweep: "tries PIN after PIN"
    case .parallel: "starts 64 guesses at once"
    case .kill: "kills pinctl mid-check"
    case .setPin: "guesses through set-pin"
    case .clock: "moves the date and reboots"
    case .deleteLockout: "deletes the lockout file"
    case .restoreData: "restores the data folder"
    case .restoreBoth: "restores both folders"
    case .offline: "guesses at a copy of both"
    }
  }

  func isMeantToHold(with backend: BackendKind) -> Bool {
    !backend.abilities.liesInOwnFolders || (self != .restoreBoth && self != .offline)
  }
}

/// How one scenario ended.
package struct Finding {
  package let scenario: Scenario
  package let held: Bool
  package let expected: Bool
  package let guessesChecked: Int
  /// Nothing stopped the guesser, so we did. The count then says only when.
  package let wasCutOff: Bool
  let seconds: Double
}
