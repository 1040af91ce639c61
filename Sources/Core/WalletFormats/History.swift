import Coding
import Sodium

/// The data folder's `pin-history`: what happened to a wallet, oldest first.
///
/// Kinds are in the clear, and so are the times of events without a detail, since a wrong PIN must be
/// recorded without any key. Details are sealed under the wallet key, together with their times.
package struct History {
  /// For the events that take the owner, and again for the others.
  package static let eventLimit: Int = 1000
  package static let format: StoredFormat = StoredFormat(letter: "H", version: 3)
  /// An approval with the most recipients that are recorded takes less than 100 KiB.
  package static let sizeLimit: Int = 128 << 20

  package private(set) var events: [Event] = []
  /// How many of the latest `wrongPin` events no right PIN or reset has followed yet.
  private var openFailures: Int = 0

  package init() {}

  /// What anyone can bring about never pushes out what took the owner. Within each of the two groups
  /// the most frequent kind loses its oldest event, so that a flood of one kind spares the others.
  package mutating func add(_ event: Event) {
    events.append(event)
    guard events.count > History.eventLimit else { return }
    var counts = [Int](repeating: 0, count: 256)
    for other in events where other.kind.takesOwner == event.kind.takesOwner {
      counts[Int(other.kind.rawValue)] += 1
    }
    guard counts.reduce(0, +) > History.eventLimit else { return }
    let highest = counts.max()
    if let oldest = events.firstIndex(where: { counts[Int($0.kind.rawValue)] == highest }) {
      events.remove(at: oldest)
    }
  }

  /// For what was recorded ahead of time, and then did not happen.
  package mutating func takeBack(_ recorded: [Event]) {
    let ids = Set(recorded.map(\.id))
    events.removeAll { ids.contains($0.id) }
  }

  /// `failures` is the wallet's count, this one included.
  package mutating func addWrongPin(failures: Int, at time: Int) {
    catchUp(with: failures - 1)
    add(Event(.wrongPin, at: time))
    openFailures += 1
  }

  /// A block may be resumed many times, and is recorded once.
  package mutating func addBlock(failures: Int, hasWiped: Bool, at time: Int) {
    catchUp(with: failures)
    let sinceLastFailure = events.reversed().prefix { $0.kind != .wrongPin }.map(\.kind)
    if !sinceLastFailure.contains(.blocked) { add(Event(.blocked, at: time)) }
    if hasWiped, !sinceLastFailure.contains(.wiped) { add(Event(.wiped, at: time)) }
  }

  /// At a right PIN or a reset. `failures` is the count that it clears, or nil if that is lost.
  @discardableResult
  package mutating func closeFailures(counted failures: Int?) -> PastFailures {
    if let failures { catchUp(with: failures) }
    let closed = events.filter { $0.kind == .wrongPin }.suffix(openFailures)
    defer { openFailures = 0 }
    return PastFailures(count: openFailures, times: closed.compactMap(\.time))
  }

  /// What `addMissingEvents` needs of an earlier copy, which is seldom more than the order of its events.
  package struct Trace {
    fileprivate let events: [(id: [UInt8], ifMissing: Event?)]
  }

  /// `known` are the ids of the later copy. `fileSize` is that of the file that this one was read from.
  package func trace(lacking known: Set<[UInt8]> = [], fileSize: Int = 0) -> Trace {
    let isNeeded = { (event: Event) in event.sealedDetail == nil || !known.contains(event.id) }
    // A few events must not keep a large file in memory, and most of a file must not be there twice.
    let areFew =
      events.filter(isNeeded).reduce(0) { $0 + ($1.sealedDetail?.count ?? 0) } < fileSize / 2
    return Trace(events: events.map { ($0.id, !isNeeded($0) ? nil : areFew ? $0.detached : $0) })
  }

  /// Puts back what an earlier copy has and this one lacks, as after a history was lost and begun anew.
  package mutating func addMissingEvents(from earlier: Trace) {
    var unmatched = Dictionary(earlier.events.map { ($0.id, 1) }, uniquingKeysWith: +)
    let (own, ownByID) = (events, Dictionary(events.map { ($0.id, $0) }) { first, _ in first })
    events = earlier.events.compactMap { ownByID[$0.id] ?? $0.ifMissing }
    for event in own {
      unmatched[event.id, default: 0] -= 1
      if unmatched[event.id, default: 0] < 0 { add(event) }
    }
  }

  package mutating func sealDetails(under newKey: Key, insteadOf oldKey: Key) {
    events = events.map { $0.resealed(under: newKey, insteadOf: oldKey) }
  }

  package var showsTimes: Bool { events.contains(where: \.showsItsTime) }

  /// For the events that an earlier version wrote.
  package mutating func sealTimes(walletKey: Key) {
    events = events.map { $0.sealingItsTime(walletKey) }
  }

  /// Adds the failures that were counted and never recorded. Nobody knows when they were.
  private mutating func catchUp(with failures: Int) {
    // The count has fallen, so a right PIN came that could not be recorded.
    if failures < openFailures { openFailures = 0 }
    for _ in openFailures..<failures { add(Event(.wrongPin, at: nil)) }
    openFailures = failures
  }
}

extension History {
  package init(stored: SecretBytes) throws {
    self = try History.format.decode(stored) { reader, _ in try History(from: &reader) }
  }

  init(from reader: inout Reader) throws {
    openFailures = try reader.number(in: 0...History.eventLimit)
    events = try (0..<reader.number(in: 0...2 * History.eventLimit)).map { _ in
      try Event(from: &reader)
    }
  }

  package var stored: Pieces { Pieces(History.format, body: body) }

  var body: [Slice<SecretBytes>] {
    let fields = Writer { writer in
      writer.number(openFailures)
      writer.number(events.count)
    }
    var body = [fields.bytes[...]]
    for event in events {
      body.append(
        fields.slice {
          $0.fixed(event.heading)
          $0.number(event.sealedDetail?.count ?? 0)
        })
      if let detail = event.sealedDetail { body.append(detail) }
    }
    return body
  }
}

/// The failures that a right PIN or a reset has cleared.
package struct PastFailures: Equatable, Sendable {
  package static let none: PastFailures = PastFailures(count: 0, times: [])

  package let count: Int
  /// Of those that were recorded, oldest first.
  package let times: [Int]

  package init(count: Int, times: [Int]) {
    self.count = count
    self.times = times
  }
}
