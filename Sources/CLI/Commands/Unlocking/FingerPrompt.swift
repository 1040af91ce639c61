import HelperProtocol
import PlainText
import Platform
import SystemProtocol
import Wallet

/// Keeps the system service scanning while a prompt waits for the PIN. Whatever goes wrong here leaves the PIN.
final class FingerPrompt: Interjection {
  /// Ends the prompt. `touched` has the result.
  struct Matched: Error {}

  private static let pinOnly: String = "This time, a finger will not do."

  private let context: Context
  private var scan: SystemScan?
  private var hasMissed: Bool = false
  private(set) var note: String?
  private(set) var touched: Touched?

  init(in context: Context) { self.context = context }

  var source: Descriptor? { scan?.source }

  /// A window cannot change its text, so it invites a touch before the reader is known to be there.
  func start(_ status: Status, inWindow: Bool = false) {
    guard status.unlocksWithFinger, scan == nil else { return }
    scanAnew(orSay: FingerPrompt.pinOnly)
    if inWindow, scan != nil { note = "Or touch the fingerprint reader." }
  }

  func stop() { scan = nil }

  func listen() throws {
    guard let reply = scan?.next() else { return }
    switch reply {
    case .scan(.miss):
      (hasMissed, note) = (true, "No match. Touch it again, or type.")
      scanAnew(orSay: "Too many misses. It takes the PIN now.")
    case .scan(.failed(let reason)): (scan, note) = (nil, reason.visible)
    case .scan(let message): if !hasMissed { note = message.invitation?.visible ?? note }
    case .fingerShare(let share, _):
      (scan, note) = (nil, FingerPrompt.pinOnly)
      touched = try? FingerUnlock(of: context.wallets.chosen()).open(with: share)
      if touched != nil { throw Matched() }
    case .fingersChanged:
      (scan, note) = (nil, "The enrolled fingers have changed.")
      context.messages.warn(
        "The enrolled fingers have changed, so none unlocks. If 'fprintd-list $USER' shows only yours, run "
          + context.wording.command("fingerprint enable --unlock") + ".")
    default: (scan, note) = (nil, FingerPrompt.pinOnly)
    }
  }

  private func scanAnew(orSay lack: String) {
    // The check of the PIN will say what is wrong with the wallet or the service.
    scan = try? FingerUnlock(of: context.wallets.chosen()).scan()
    if scan == nil { note = lack }
  }
}

extension Unlocker {
  enum Opening {
    case pin(Unlocked)
    case finger(Touched)
  }

  /// Asks a person, and takes whichever comes first.
  func askPinOrFinger(for subject: Subject) throws -> Opening {
    let finger = FingerPrompt(in: context)
    do {
      return .pin(try check(nil, for: subject, finger: finger).unlocked)
    } catch let matched as FingerPrompt.Matched {
      guard let touched = finger.touched else { throw matched }
      return .finger(touched)
    }
  }
}
