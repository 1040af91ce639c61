import Backend
import Foundation
import PinServer
import Platform
import Simulation
import Synchronization
import TestSupport

/// The system service on a socket in the sandbox, on the test's clock, and with no chip.
final class ServiceThread {
  private final class Shared: @unchecked Sendable {
    let reception: Reception
    let mustStop = Atomic(false)

    init(_ reception: Reception) { self.reception = reception }
  }

  private let shared: Shared

  init(in box: Sandbox, clock: SimulatedClock) throws {
    let service = SystemService(
      databasePath: box.path + "/system.db", connectToChip: { MissingChip() }, clock: clock,
      log: { _ in })
    shared = Shared(Reception(on: try listenAt(box.path + "/socket"), for: service))
    Thread.detachNewThread { [shared] in
      shared.reception.run(idleSeconds: 3600) { shared.mustStop.load(ordering: .relaxed) }
    }
  }

  deinit { shared.mustStop.store(true, ordering: .relaxed) }
}
