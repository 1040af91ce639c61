import Backend
import HelperProtocol
import Platform
import Wallet
import WalletFormats

/// One try at the fingerprint reader for `verify --fingerprint`, made as the user. It opens nothing.
struct FingerprintScan {
  let context: Context
  /// In seconds.
  let timeout: Int

  /// False means "ask for the PIN", and a line has said why.
  func matches() throws -> Bool {
    let reason: String
    switch try FingerprintCheck(of: context.wallets.chosen()).run(scan: scan) {
    case .match: return true
    case .miss: reason = "The fingerprint did not match."
    case .disabled:
      reason =
        "Fingerprints are off for this wallet; \(context.wording.command("fingerprint enable")) turns them on."
    case .suspended:
      reason =
        "Fingerprints are suspended after \(Fingerprint.missLimit) misses, until a right PIN."
    case .noScan(let cause): reason = cause
    }
    context.messages.say("\(reason) Falling back to the PIN.")
    return false
  }

  private func scan() -> Fingerprint.Outcome {
    do {
      let helper = try HelperProcess(
        path: try HelperProcess.find("pinctl-fingerprint"), timeoutSeconds: timeout + 2)
      try helper.channel.send(ScanRequest(seconds: timeout).write)
      var message = try helper.channel.receive(ScanMessage.init)
      if let invitation = message.invitation {
        context.messages.say(invitation)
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
  var invitation: String? {
    switch self {
    case .ready: "Touch the fingerprint reader."
    case .readyFor(let finger):
      "Touch the fingerprint reader with your \(finger.split(separator: "-").joined(separator: " "))."
    case .fingers, .match, .miss, .failed: nil
    }
  }
}
