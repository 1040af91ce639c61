import Backend
import HelperProtocol
import Platform
import Sodium

/// pinctl's side of one enrolment's finger share, which the system service holds.
package struct FingerShareKeeper {
  private let service: SystemConnection
  private let token: Key

  package init(_ settings: BackendSettings, handle: SecretBytes) throws {
    (service, token) = (SystemConnection(socketPath: settings.address), try Handle(handle).token)
  }

  /// Ends the present share, and returns the new one.
  package func renew(for fingers: [String]) throws -> Key {
    let reply = try service.ask(.holdFingerShare(token: token, fingers: fingers))
    guard case .fingerShare(let share, _) = reply else { throw service.unusableAnswer }
    return share
  }

  package func drop() throws { try service.expectDone(.dropFingerShare(token: token)) }

  package func hasShare() throws -> Bool {
    try isYes(try service.ask(.hasFingerShare(token: token)))
  }

  /// Nil if there is no share to be had. It does not wait for the reader, and the scan ends with the value.
  package func scan() throws -> SystemScan? {
    let (reply, channel) = try service.open(.scan(token: token))
    return try isYes(reply) ? SystemScan(channel: channel) : nil
  }

  private func isYes(_ reply: SystemReply) throws -> Bool {
    guard case .hasFingerShare(let has) = reply else { throw service.unusableAnswer }
    return has
  }
}

/// One try at the reader, made by the service.
package struct SystemScan {
  package static let seconds: Int = 120

  fileprivate let channel: Channel

  /// Readable once `next` has something.
  package var source: Descriptor { channel.input }

  package func next() -> SystemReply {
    (try? channel.receive(extraSeconds: SystemScan.seconds, SystemReply.init))
      ?? .scan(.failed(reason: "The system service ended the scan."))
  }
}
