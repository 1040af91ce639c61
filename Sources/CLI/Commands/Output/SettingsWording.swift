import Lockout
import PlainText
import Wallet

extension Settings {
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
