import Backend
import CommandLineKit
import HelperProtocol
import JSONOutput
import Platform
import Wallet
import WalletFormats

extension Subcommand {
  static let fingerprint: Subcommand = Subcommand(
    "fingerprint", "Let a fingerprint answer 'verify --fingerprint'.",
    details: "A fingerprint holds no key, so it releases no secret and signs nothing.",
    example: "pinctl fingerprint enable",
    subcommands: [
      switching("enable", "Accept the fingers that fprintd has enrolled.", on: true),
      switching("disable", "Stop accepting fingerprints.", on: false),
    ])

  private static func switching(_ name: String, _ summary: String, on: Bool) -> Subcommand {
    Subcommand(
      name, summary, options: .unlocking + [.json], example: "pinctl fingerprint \(name)",
      run: { context in
        try context.wallet().setFingerprint(enabled: on, try context.unlock())
        return Report(
          .ok, "Fingerprint \(name)d.",
          hint: on ? "Use it with \(context.command("verify --fingerprint"))." : "")
      })
  }
}

extension Context {
  /// False means "ask for the PIN", and a line has said why.
  func fingerprintMatches(timeout: Int) throws -> Bool {
    let reason: String
    switch try wallet().checkFingerprint(scan: { scan(timeout: timeout) }) {
    case .match: return true
    case .miss: reason = "The fingerprint did not match."
    case .disabled:
      reason =
        "Fingerprints are off for this wallet; \(command("fingerprint enable")) turns them on."
    case .suspended:
      reason =
        "Fingerprints are suspended after \(Fingerprint.missLimit) misses, until a right PIN."
    case .noScan(let cause): reason = cause
    }
    say("\(reason) Falling back to the PIN.")
    return false
  }

  private func scan(timeout: Int) -> Fingerprint.Outcome {
    do {
      let helper = try HelperProcess(
        path: try HelperProcess.find("pinctl-fingerprint"), timeoutSeconds: timeout + 2)
      try helper.channel.send { $0.number(timeout) }
      var message = try helper.channel.receive(ScanMessage.init)
      if let invitation = message.invitation {
        say(invitation)
        message = try helper.channel.receive(ScanMessage.init)
      }
      if case .failed(let reason) = message { return .noScan(reason) }
      return message == .match ? .match : .miss
    } catch let error as BackendError {
      return .noScan("\(error.message) \(error.hint)")
    } catch Channel.Failure.timedOut {
      return .noScan("The fingerprint service did not answer in time.")
    } catch let error as SystemError {
      return .noScan(error.message)
    } catch {
      return .noScan("The fingerprint helper gave no usable answer.")
    }
  }
}

extension ScanMessage {
  /// What to tell the user, if the reader is waiting.
  fileprivate var invitation: String? {
    switch self {
    case .ready: "Touch the fingerprint reader."
    case .readyFor(let finger):
      "Touch the fingerprint reader with your \(finger.split(separator: "-").joined(separator: " "))."
    case .match, .miss, .failed: nil
    }
  }
}
