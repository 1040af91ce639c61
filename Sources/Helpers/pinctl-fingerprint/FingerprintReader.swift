import CSystemd
import HelperProtocol
import PlainText
import Platform

struct ScanFailure: Error {
  let reason: String
}

/// fprintd's default reader. The process does one scan, so the bus's objects are left to its exit.
struct FingerprintReader {
  private static let service: String = "net.reactivated.Fprint"

  private var bus: OpaquePointer?
  private var path: String = "/net/reactivated/Fprint/Manager"
  private let timeout: Int
  private let deadline: Int

  init(timeout: Int) throws(ScanFailure) {
    self.timeout = timeout
    deadline = SystemClock().uptime + timeout * Instant.second
    guard sd_bus_open_system(&bus) >= 0 else {
      throw ScanFailure(
        reason: "No fingerprint reader: there is no system bus to reach fprintd on.")
    }
    path = text(in: try call("GetDefaultDevice", on: "Manager"), type: "o")
  }

  func scan(whenReady: (ScanMessage) -> Void) throws(ScanFailure) -> ScanMessage {
    // An empty name means the calling user.
    let owner = String(cString: sd_bus_message_get_sender(try call("Claim", "")))
    defer { _ = try? call("Release") }
    sd_bus_match_signal(
      bus, nil, owner, path, FingerprintReader.service + ".Device", nil, nil, nil)
    try call("VerifyStart", "any")
    defer { _ = try? call("VerifyStop") }
    var isAnnounced = false
    // Standard input becomes readable when pinctl is gone.
    while SystemClock().uptime < deadline,
      !Descriptor.standardInput.isReadable(withinMilliseconds: 0)
    {
      var message: OpaquePointer?
      let status = sd_bus_process(bus, &message)
      guard status >= 0 else { throw ScanFailure(reason: "The connection to fprintd broke.") }
      // fprintd names the finger as it starts, so a quiet bus means that it will name none.
      if status == 0, sd_bus_wait(bus, 100_000) == 0, !isAnnounced {
        whenReady(.ready)
        isAnnounced = true
      }
      // Anyone on the bus can address a signal to us, so the sender is checked here too.
      guard let message, sd_bus_message_get_sender(message).map(String.init(cString:)) == owner
      else { continue }
      if sd_bus_message_is_signal(message, nil, "VerifyFingerSelected") > 0, !isAnnounced {
        let finger = text(in: message, type: "s")
        whenReady(finger == "any" ? .ready : .readyFor(finger: finger))
        isAnnounced = true
      }
      guard sd_bus_message_is_signal(message, nil, "VerifyStatus") > 0 else { continue }
      switch text(in: message, type: "s") {
      case "verify-match": return .match
      case "verify-no-match": return .miss
      case "verify-disconnected", "verify-unknown-error":
        throw ScanFailure(reason: "The fingerprint reader failed.")
      default: continue  // A poor scan; the reader goes on waiting.
      }
    }
    throw ScanFailure(reason: "No finger was read within \(duration(seconds: timeout)).")
  }

  @discardableResult
  private func call(_ method: String, _ argument: String? = nil, on interface: String = "Device")
    throws(ScanFailure) -> OpaquePointer?
  {
    let service = FingerprintReader.service
    var (request, reply, error) = (OpaquePointer?.none, OpaquePointer?.none, sd_bus_error())
    sd_bus_message_new_method_call(bus, &request, service, path, "\(service).\(interface)", method)
    if let argument {
      _ = argument.withCString {
        sd_bus_message_append_basic(request, CChar(UInt8(ascii: "s")), $0)
      }
    }
    let microseconds = max(deadline - SystemClock().uptime, Instant.second / 2) / 1000
    if sd_bus_call(bus, request, UInt64(microseconds), &error, &reply) >= 0 { return reply }

    let name = error.name.map { String(cString: $0) } ?? ""
    switch name.split(separator: ".").last {
    case "NoSuchDevice": throw ScanFailure(reason: "No fingerprint reader was found.")
    case "ServiceUnknown", "NameHasNoOwner":
      throw ScanFailure(reason: "No fingerprint reader: fprintd is not running.")
    case "NoEnrolledPrints":
      throw ScanFailure(reason: "No finger is enrolled; 'fprintd-enroll' adds one.")
    case "AlreadyInUse": throw ScanFailure(reason: "The fingerprint reader is in use.")
    case "Timeout", "NoReply": throw ScanFailure(reason: "fprintd did not answer in time.")
    default: throw ScanFailure(reason: "fprintd refused: \(name).")
    }
  }

  private func text(in message: OpaquePointer?, type: Unicode.Scalar) -> String {
    var text: UnsafePointer<CChar>?
    sd_bus_message_read_basic(message, CChar(type.value), &text)
    return text.map { String(cString: $0) } ?? ""
  }
}
