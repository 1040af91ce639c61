import Backend
import HelperProtocol
import Platform
import SystemProtocol

/// Has `pinctl-fingerprint` try one finger for a caller. Nothing that the caller sends has a say in the result.
struct FingerScan {
  /// How long the helper has to report, once it is told to stop.
  private static let secondsToStop: Int = 3

  let caller: Caller
  /// Readable once the caller has hung up.
  let socket: Descriptor

  /// Gives `take` each of the helper's messages, until that returns false or the last has come.
  func run(take: (ScanMessage) -> Bool) {
    var isScanning = false
    do {
      let helper = try HelperProcess(
        path: try HelperProcess.find("pinctl-fingerprint"), timeoutSeconds: FingerScan.secondsToStop
      )
      try helper.channel.send(ScanRequest(seconds: SystemScan.seconds, user: caller.user).write)
      let deadline = SystemClock().uptime + SystemScan.seconds * Instant.second
      while true {
        while !helper.channel.input.isReadable(withinMilliseconds: 50) {
          guard
            socket.isReadable(withinMilliseconds: 0) || Process.interrupt != nil
              || SystemClock().uptime > deadline
          else { continue }
          // If it has just ended, its last message is still to be read.
          try? helper.channel.send { _ in }
          break
        }
        let message = try helper.channel.receive(ScanMessage.init)
        guard take(message), !message.isLast else { return }
        isScanning = true
      }
    } catch {
      // A result that was lost may have been a miss.
      let reason = (error as? BackendError)?.message ?? "The fingerprint reader did not answer."
      _ = take(isScanning ? .miss : .failed(reason: reason))
    }
  }
}
