import Backend
import Coding
import Platform
import Sodium

/// Keeps each counter as an item in the Secret Service.
final class KeyringBackend: CountingBackend {
  /// What outlasts a request, so that the attempt after a count finds it ready.
  final class Connection {
    fileprivate var session: KeyringSession?
  }

  /// With KWallet about one session in a hundred ends up with different keys on its two sides.
  private static let sessionTries: Int = 3

  let clock: any Clock = SystemClock()
  private let bus: SessionBus
  private let connection: Connection
  /// Whether an item has come through this session whole. Until then, what it writes may be garbled.
  private var isSessionProven: Bool = false

  init(over connection: Connection) throws {
    self.connection = connection
    bus = try SessionBus()
    try bus.takeTurn()
  }

  deinit { bus.endTurn() }

  func makeHandle() throws -> SecretBytes {
    KeyringHandle.make(in: try inWorkingSession { try $0.defaultHome() })
  }

  func load(_ handle: SecretBytes) throws -> Counter {
    try inWorkingSession { try read(handle, in: $0) }
  }

  /// Every request but `enrol` loads first, so only a new item is written in an unproven session.
  func save(_ counter: Counter, as handle: SecretBytes) throws {
    if isSessionProven, let session = connection.session {
      return try session.write(counter.stored, as: try KeyringHandle(stored: handle))
    }
    try inWorkingSession { session in
      try session.write(counter.stored, as: try KeyringHandle(stored: handle))
      _ = try read(handle, in: session)
    }
    // pinctl is about to give up the old PIN for this item.
    guard let session = connection.session else { return }
    try session.provider.waitUntilSaved(
      collectionLabel: try session.label(ofHomeOf: KeyringHandle(stored: handle)), on: bus)
  }

  func retire(_ handle: SecretBytes) throws {
    try inWorkingSession { try $0.delete(try KeyringHandle(stored: handle)) }
  }

  private func read(_ handle: SecretBytes, in session: KeyringSession) throws -> Counter {
    let result = try session.read(try KeyringHandle(stored: handle)).decoded(Counter.init(stored:))
    guard let counter = try result.valueUnlessLost() else {
      throw BackendError(.lost, "Its item in the keyring is missing or altered.")
    }
    isSessionProven = true
    return counter
  }

  /// A failed session shows as an error or as a garbled item, so both get a new one. `body` must be
  /// safe to repeat.
  private func inWorkingSession<Result>(_ body: (KeyringSession) throws -> Result) throws -> Result
  {
    var triesLeft = KeyringBackend.sessionTries
    while true {
      do {
        let current = try connection.session ?? KeyringSession(on: bus)
        connection.session = current
        return try body(current)
      } catch let error as BackendError where triesLeft > 1 && !KeyringSession.isFinal(error) {
        (connection.session, isSessionProven) = (nil, false)
        triesLeft -= 1
      }
    }
  }
}
