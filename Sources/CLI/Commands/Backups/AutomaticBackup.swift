import Platform
import Sodium
import Wallet

/// Writes the backup of `backup --auto` at the end of a command, if the wallet has changed since the last.
///
/// Another pinctl does the writing. A drive can hang a process beyond any signal, and this one has an
/// answer to give.
struct AutomaticBackup {
  private static let patience: Int = Instant.second * 3 / 2

  private let wallets: WalletChoice
  private let messages: Messages
  private let wording: Wording

  init(_ wallets: WalletChoice, _ messages: Messages, _ wording: Wording) {
    self.wallets = wallets
    self.messages = messages
    self.wording = wording
  }

  /// Whatever goes wrong is a warning, and the next right PIN tries again.
  func catchUp() {
    guard wallets.mayBackUp, let wallet = wallets.current else { return }
    wallets.mayBackUp = false
    do {
      guard let place = try Backups(of: wallet).places.automatic(), place.isBehind else { return }
      if let trouble = try write(wallet) {
        warn(
          "The automatic backup to \(place.path) is behind. \(trouble) The next right PIN tries again."
        )
      }
    } catch {
      let report = wording.describe(error)
      warn("No automatic backup was made. \(report.message) \(report.hint)")
    }
  }

  /// Returns what went wrong, if anything.
  private func write(_ wallet: Wallet) throws -> String? {
    let (child, pipe) = try start(["backup", "--auto", "--wallet", wallet.location.name])
    let (said, deadline) = (SecretBytes(), SystemClock().uptime + AutomaticBackup.patience)
    repeat {
      let left = (deadline - SystemClock().uptime) / 1_000_000
      guard left > 0, pipe.isReadable(withinMilliseconds: left) else {
        return "The drive has not answered yet, and the writing goes on in the background."
      }
    } while try said.append(upTo: 4000, pipe.read) > 0

    let lines = said.split(separator: 0x0a).map { String(decoding: $0, as: UTF8.self) }
    let labelled = { (label: Label) in
      lines.filter { $0.hasPrefix(label.rawValue) }.map {
        String($0.dropFirst(label.rawValue.count))
      }
    }
    labelled(.warning).forEach(warn)
    guard child.wait() != 0 else { return nil }
    return labelled(.error).isEmpty
      ? "Its writing was cut short." : (labelled(.error) + labelled(.hint)).joined(separator: " ")
  }

  /// Returns the pipe of its messages too. The end to write to closes with this call.
  private func start(_ arguments: [String]) throws -> (Child, Descriptor) {
    let (null, pipe) = (try Descriptor(open: "/dev/null"), try Descriptor.pipe())
    let child = try Child(
      try Process.executablePath(), arguments: arguments, descriptors: [null, null, pipe.writer])
    child.leaveRunning()
    return (child, pipe.reader)
  }

  private func warn(_ text: String) { messages.say(text, as: .warning) }
}
