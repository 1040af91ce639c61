import CommandLineKit
import HelperProtocol
import PlainText
import SystemProtocol
import Wallet

extension Option {
  fileprivate static let unlock: Option = Option(
    "--unlock", "Let a finger open secrets too. It needs the system backend.")
}

extension Subcommand {
  static let fingerprint: Subcommand = Subcommand(
    "fingerprint", "Let a finger stand in for the PIN.",
    details: """
      With --unlock, a finger does for verify, exec, secret get and secret copy, but not for a secret \
      that has a signer. The PIN comes back after a reboot, 48 hours or five misses. Without it, a \
      finger answers only 'verify --fingerprint'.
      """,
    example: "pinctl fingerprint enable --unlock",
    subcommands: [
      Subcommand(
        "enable", "Accept the fingers that fprintd has enrolled.",
        options: [.unlock] + .unlocking + [.json],
        example: "pinctl fingerprint enable --unlock", run: EnableCommand.init),
      Subcommand(
        "lock", "Have the next use take the PIN. Needs no PIN.", options: .wallet + [.json],
        example: "pinctl fingerprint lock", run: LockCommand.init),
      Subcommand(
        "disable", "Stop accepting fingerprints.", options: .unlocking + [.json],
        example: "pinctl fingerprint disable", run: DisableCommand.init),
    ])
}

private struct EnableCommand: Runnable {
  let unlocks: Bool

  init(_ line: Invocation) { unlocks = line.has(.unlock) }

  func run(in context: Context) throws -> Report {
    if unlocks { return try enableUnlocking(in: context) }
    let unlocked = try context.unlocker.unlock("Turns the fingerprint on")
    try FingerprintCheck(of: context.wallets.chosen()).set(enabled: true, unlocked)
    return Report(
      done: "Fingerprint enabled.",
      hint: "Use it with \(context.wording.command("verify --fingerprint")).")
  }

  private func enableUnlocking(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    guard try Status(of: wallet).settings.backend.kind.abilities.holdsFingerShare else {
      throw Report(
        because: .backendRefused, "Only the system service can hold a key for a finger.",
        hint: "Move the wallet there with \(context.wording.command("set-pin --backend system")).")
    }
    let unlocked = try context.unlocker.unlock("Lets a finger open the secrets that have no signer")
    context.printer.endPrompting()
    let (finger, messages) = (FingerUnlock(of: wallet), context.messages)
    var names = ""
    try finger.enable(unlocked) {
      let fingers = try match(with: finger, messages)
      names = fingers.joined(separator: ", ").visible
      return fingers
    }
    return Report(
      done: "A finger now unlocks. Enrolled are: \(names).",
      hint: "\(context.wording.command("fingerprint lock")) has the next use take the PIN.")
  }

  /// Returns the enrolled fingers, once one has matched.
  private func match(with finger: FingerUnlock, _ messages: Messages) throws -> [String] {
    var (scan, reason) = (try finger.scan(), "No finger matched.")
    while let reply = scan?.next() {
      switch reply {
      case .fingerShare(_, let fingers): return fingers
      case .scan(.miss):
        messages.say("The fingerprint did not match.")
        scan = try finger.scan()
      case .scan(.failed(let cause)): (scan, reason) = (nil, cause)
      case .scan(let message): message.invitation.map { messages.say($0) }
      default: scan = nil
      }
    }
    throw Report(because: .noFinger, reason, hint: "Nothing was enabled.")
  }
}

private struct LockCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    try FingerUnlock(of: try context.wallets.existing()).lock()
    return Report(done: "No finger opens a secret until the next right PIN.")
  }
}

private struct DisableCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let unlocked = try context.unlocker.unlock("Turns the fingerprint off")
    try FingerprintCheck(of: context.wallets.chosen()).set(enabled: false, unlocked)
    return Report(done: "Fingerprint disabled.")
  }
}
