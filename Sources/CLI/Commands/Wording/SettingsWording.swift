import JSONOutput
import Lockout
import PlainText
import Wallet
import WalletFormats

/// "Label:        text", a line for each row. In a window of that `width`, a long text takes more.
func labelledLines(_ rows: [(label: String, text: String)], width: Int? = nil) -> String {
  let margin = "".padded(to: 14)
  return rows.map { label, text in
    let lines = text.visible.wrappedAsMessage(to: width.map { max(20, $0 - margin.count) } ?? .max)
    return (label + ":").padded(to: margin.count) + lines.joined(separator: "\n" + margin) + "\n"
  }.joined()
}

extension Settings {
  var hashText: String {
    "Argon2id, \(cost.mebibytes) MiB, \(cost.passes) passes, of a \(pinKind.noun)"
  }

  var backendText: String {
    backend.kind.name + (backend.address.isEmpty ? "" : " (\(backend.address))")
  }

  /// As `status` and `simulate` print them in JSON.
  var fields: [String: JSON] {
    [
      "delay_after": .number(policy.delayAfter), "delay": .number(policy.delay),
      "max_delay": .number(policy.maxDelay), "limit": .number(policy.limit),
      "schedule": .list(policy.schedule.map { .number($0) }),
      "on_limit": .text(wipesAtLimit ? "wipe" : "block"),
      "kdf_memory": .number(cost.mebibytes), "kdf_passes": .number(cost.passes),
      "passcode": .flag(pinKind == .passcode), "backend": .text(backend.kind.name),
    ]
  }

  /// "from failure 3, waits of 30s, 1m; failure 5 blocks"
  var schedule: String {
    var waits = policy.schedule.filter { $0 > 0 }
    let longest = waits.count { $0 == waits.last }
    waits.removeLast(max(0, longest - 1))
    let list =
      waits.map { duration(seconds: $0) }.joined(separator: ", ")
      + (longest > 1 ? " (\(longest) times)" : "")
    let end =
      "failure \(policy.limit) "
      + (wipesAtLimit ? "blocks and wipes the secrets" : "blocks")
    return (waits.isEmpty ? "no waits" : "from failure \(policy.delayAfter), waits of \(list)")
      + "; " + end
  }
}

extension Wording {
  /// The owner may think that the wallet is still on a TPM or a server, under a strict policy.
  func noticeOfUntrustedSettings(replacedBy settings: Settings) -> String {
    " The old settings could not be trusted, and were not kept. The wallet now uses the "
      + "\(settings.backend.kind.name) backend, with this policy: \(settings.schedule). "
      + "\(command("set-pin")) changes both."
  }
}
