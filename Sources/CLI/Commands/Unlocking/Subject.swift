import PlainText
import Transaction
import Wallet

/// What a PIN is being asked for, if a person gives it.
struct Subject {
  /// No PIN is taken until all of it was shown, and its warnings were accepted.
  struct Transaction {
    let preview: Preview
    let warningCount: Int

    /// Nil if there is nothing to accept.
    var question: String? {
      warningCount == 0 ? nil : "Type yes to go on despite \(counted(warningCount, "warning")):"
    }

    static var notApproved: Report {
      Report(
        because: .cancelled, "Not approved: that takes the whole word yes.",
        hint: "Nothing was signed, and no attempt was counted.")
    }
  }

  /// They stand beside the pad. The last says what the PIN is about to do.
  var lines: [String]
  var transaction: Transaction?
}

extension Status {
  /// What a prompt says of the attempts. The last ends in a full stop.
  var promptNotes: [String] {
    guard attemptsRemaining == 1 else {
      return ["\(counted(attemptsRemaining, "attempt")) remaining."]
        + (isNearWipe ? ["Then its secrets are WIPED."] : [])
    }
    let block = "A wrong \(settings.pinKind.noun) blocks the wallet"
    return ["LAST ATTEMPT."] + (isOneFromWipe ? [block, "and WIPES its secrets."] : [block + "."])
  }
}
