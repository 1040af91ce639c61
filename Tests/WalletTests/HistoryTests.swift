import Sodium
import Testing
import WalletFormats

@Test func aFloodOfOneKindLeavesTheOthers() throws {
  var history = History()
  let rare: [Event.Kind] = [.confirmed, .wrongPin, .reset]
  for kind in rare { history.add(Event(kind, at: 0)) }
  for time in 1...1200 { history.add(Event(.wrongSeed, at: time)) }
  for time in 1201...1900 { history.add(Event(.released, at: time)) }
  let events = try History(stored: history.stored).events
  #expect(events.count == 1000 && events.prefix(3).map(\.kind) == rare)
  #expect(events.compactMap(\.time) == [0, 0, 0] + Array(703...1200) + Array(1402...1900))
}

@Test func aRightPinThatWasNotRecordedStartsANewRun() {
  var history = History()
  for count in 1...3 { history.addWrongPin(failures: count, at: count) }
  history.addWrongPin(failures: 1, at: 9)
  #expect(history.closeFailures(counted: 2) == PastFailures(count: 2, times: [9]))
  #expect(history.events.map(\.time) == [1, 2, 3, 9, nil])
}

@Test func aDetailOpensOnlyWhereItWasSealed() throws {
  let key = Key.random()
  var history = History()
  history.add(Event(.released, at: 5, detail: String(repeating: "é", count: 1000), walletKey: key))
  #expect(history.events[0].detail(key)?.count == 256 && history.events[0].detail(.random()) == nil)
  var bytes = Array(history.stored.dropLast(Digest.size))
  bytes[16] = Event.Kind.confirmed.rawValue
  let moved = try History(stored: SecretBytes(bytes + Digest.blake2b(bytes))).events[0]
  #expect(moved.kind == .confirmed && moved.detail(key) == nil)
}

@Test func anEarlierCopyAddsOnlyWhatIsMissing() {
  var (earlier, later) = (History(), History())
  for time in [nil, nil, 1, 2] { earlier.add(Event(.wrongPin, at: time)) }
  for time in [nil, 2, 2, 3] { later.add(Event(.wrongPin, at: time)) }
  later.addMissingEvents(from: earlier)
  #expect(later.events.map(\.time) == [nil, nil, 1, 2, 2, 3])
}
