import CSystemd
import Glibc
import HelperProtocol
import PlainText
import Platform

struct ScanFailure: Error, Equatable {
  static let noFingers: ScanFailure = ScanFailure(
    reason: "No finger is enrolled; 'fprintd-enroll' adds one.")

  let reason: String
}

/// fprintd's default reader. The process does one scan, so the bus's objects are left to its exit.
struct FingerprintReader {
  private static let service: String = "net.reactivated.Fprint"

  private var bus: OpaquePointer?
  private var path: String = "/net/reactivated/Fprint/Manager"
  private let request: ScanRequest
  private let deadline: Int

  init(_ request: ScanRequest) throws(ScanFailure) {
    self.request = request
    deadline = SystemClock().uptime + request.seconds * Instant.second
    try requireSeat()
    guard sd_bus_open_system(&bus) >= 0 else {
      throw ScanFailure(
        reason: "No fingerprint reader: there is no system bus to reach fprintd on.")
    }
    path = text(in: try call("GetDefaultDevice", on: "Manager"), type: "o")
  }

  func scan(tell: (ScanMessage) -> Void) throws(ScanFailure) -> ScanMessage {
    let name = try userName()
    let owner = String(cString: sd_bus_message_get_sender(try call("Claim", name)))
    defer { _ = try? call("Release") }
    // While we have the reader, nobody can enrol a finger.
    if request.user != nil { tell(.fingers(try fingers(of: name))) }
    sd_bus_match_signal(
      bus, nil, owner, path, FingerprintReader.service + ".Device", nil, nil, nil)
    try call("VerifyStart", "any")
    defer { _ = try? call("VerifyStop") }
    var isAnnounced = false
    while true {
      // What fprintd has said by then is still read, or hanging up at the right moment would hide a miss.
      // It must be read before the scan is stopped, which fprintd reports as a miss too.
      let isLastTurn = isOver
      var message: OpaquePointer?
      let status = sd_bus_process(bus, &message)
      guard status >= 0 else { throw ScanFailure(reason: "The connection to fprintd broke.") }
      if status == 0 { try requireSeat() }
      if status == 0, isLastTurn {
        throw ScanFailure(
          reason: "No finger was read within \(duration(seconds: request.seconds)).")
      }
      // fprintd names the finger as it starts, so a quiet bus means that it will name none.
      if status == 0, sd_bus_wait(bus, 100_000) == 0, !isAnnounced {
        tell(.ready)
        isAnnounced = true
      }
      // Anyone on the bus can address a signal to us, so the sender is checked here too.
      guard let message, sd_bus_message_get_sender(message).map(String.init(cString:)) == owner
      else { continue }
      if sd_bus_message_is_signal(message, nil, "VerifyFingerSelected") > 0, !isAnnounced {
        let finger = text(in: message, type: "s")
        tell(finger == "any" ? .ready : .readyFor(finger: finger))
        isAnnounced = true
      }
      guard sd_bus_message_is_signal(message, nil, "VerifyStatus") > 0 else { continue }
      switch text(in: message, type: "s") {
      case "verify-match":
        try requireSeat()
        return .match
      case "verify-no-match": return .miss
      case "verify-disconnected", "verify-unknown-error":
        throw ScanFailure(reason: "The fingerprint reader failed.")
      default: continue  // A poor scan; the reader goes on waiting.
      }
    }
  }

  /// Standard input becomes readable when the caller has had enough, or is gone.
  private var isOver: Bool {
    SystemClock().uptime >= deadline || Descriptor.standardInput.isReadable(withinMilliseconds: 0)
  }

  /// polkit lets the service scan for anyone, so it asks here what polkit would ask of the user.
  private func requireSeat() throws(ScanFailure) {
    guard let user = request.user, sd_uid_get_seats(user, 1, nil) <= 0 else { return }
    throw ScanFailure(reason: "A finger takes an active login at this machine.")
  }

  /// An empty name means the calling user.
  private func userName() throws(ScanFailure) -> String {
    guard let user = request.user else { return "" }
    guard let name = getpwuid(user)?.pointee.pw_name, name.pointee != 0 else {
      throw ScanFailure(reason: "User \(user) has no name, and so no fingers.")
    }
    return String(cString: name)
  }

  private func fingers(of name: String) throws(ScanFailure) -> [String] {
    let reply: OpaquePointer?
    do {
      reply = try call("ListEnrolledFingers", name)
    } catch  where error == .noFingers {
      return []
    }
    sd_bus_message_enter_container(reply, CChar(UInt8(ascii: "a")), "s")
    return sequence(state: ()) { _ in text(in: reply, type: "s") }.prefix { !$0.isEmpty }.sorted()
  }

  @discardableResult
  private func call(_ method: String, _ argument: String? = nil, on interface: String = "Device")
    throws(ScanFailure) -> OpaquePointer?
  {
    let service = FingerprintReader.service
    var (message, reply, error) = (OpaquePointer?.none, OpaquePointer?.none, sd_bus_error())
    sd_bus_message_new_method_call(bus, &message, service, path, "\(service).\(interface)", method)
    if let argument {
      _ = argument.withCString {
        sd_bus_message_append_basic(message, CChar(UInt8(ascii: "s")), $0)
      }
    }
    let microseconds = max(deadline - SystemClock().uptime, Instant.second / 2) / 1000
    if sd_bus_call(bus, message, UInt64(microseconds), &error, &reply) >= 0 { return reply }

    let name = error.name.map { String(cString: $0) } ?? ""
    switch name.split(separator: ".").last {
    case "NoSuchDevice": throw ScanFailure(reason: "No fingerprint reader was found.")
    case "ServiceUnknown", "NameHasNoOwner":
      throw ScanFailure(reason: "No fingerprint reader: fprintd is not running.")
    case "NoEnrolledPrints": throw .noFingers
    case "AlreadyInUse": throw ScanFailure(reason: "The fingerprint reader is in use.")
    case "PermissionDenied":
      throw ScanFailure(reason: "polkit does not allow the reader here, as over ssh.")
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
