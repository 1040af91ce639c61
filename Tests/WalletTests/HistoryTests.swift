import Sodium
import Testing
import WalletFormats

@Test func aFloodOfOneKindLeavesTheOthers() throws {
  var history = History()
  let rare: [Event.Kind] = [.confirmed, .wrongPin, .reset]
  for kind in rare { history.add(Event(kind, at: 0)) }
  for time in 1...1200 { history.add(Event(.wrongSeed, at: time)) }
  for time in 1201...2400 { history.add(Event(.released, at: time)) }
  let events = try History(stored: history.stored.joined).events
  #expect(events.prefix(3).map(\.kind) == rare)
  #expect(events.compactMap(\.time) == [0, 0, 0] + Array(202...1200) + Array(1403...2400))
}

@Test(arguments: [Event.Kind.wrongSeed, .wrongPin, .refused])
func whatNeedsNoPinPushesOutNothingThatDoes(flood: Event.Kind) {
  var history = History()
  for time in 1...1000 { history.add(Event(.released, at: time)) }
  for _ in 1...1100 { history.add(Event(flood, at: 0)) }
  #expect(history.events.filter { $0.kind == .released }.compactMap(\.time) == Array(1...1000))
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
  history.add(
    Event(
      .released, at: 5, detail: Event.Detail(String(repeating: "é", count: 1000), fields: "{}"),
      walletKey: key))
  let event = history.events[0]
  #expect(
    event.opened(key)?.detail == Event.Detail(String(repeating: "é", count: 256), fields: "{}"))
  #expect(event.opened(key)?.time == 5)
  #expect(event.time == nil)
  #expect(event.opened(.random()) == nil)
  var bytes = Array(history.stored.joined.dropLast(Digest.size))
  bytes[16] = Event.Kind.confirmed.rawValue
  let moved = try History(stored: SecretBytes(bytes + Digest.blake2b(bytes))).events[0]
  #expect(moved.kind == .confirmed)
  #expect(moved.opened(key) == nil)
}

@Test func anEarlierCopyAddsOnlyWhatIsMissing() {
  var (earlier, later) = (History(), History())
  for time in [nil, nil, 1, 2] { earlier.add(Event(.wrongPin, at: time)) }
  for time in [nil, 2, 2, 3] { later.add(Event(.wrongPin, at: time)) }
  later.addMissingEvents(from: earlier.trace())
  #expect(later.events.map(\.time) == [nil, nil, 1, 2, 2, 3])
}
