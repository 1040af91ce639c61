import PlainText
import Testing

@Test func hiddenCharactersAreSpelledOut() {
  #expect("é \u{1b}[0m\u{202e}\u{a0}\n".visible == "é <U+001B>[0m<U+202E><U+00A0><U+000A>")
}

@Test func linesBreakAtSpacesAndALongWordStandsAlone() {
  #expect("a bb ccc overlong d".wrapped(to: 4) == ["a bb", "ccc", "overlong", "d"])
}

@Test func quantitiesReadAsPeopleSayThem() {
  #expect([0, 59, 60, 3810].map(duration(seconds:)) == ["0s", "59s", "1m", "1h 3m 30s"])
  #expect([1, 256, 4096, 16 << 20].map(byteSize) == ["1 byte", "256 bytes", "4 KiB", "16 MiB"])
}

@Test func aPlainNameIsSafeAsAFileNameAndIsNoOption() {
  let longest = String(repeating: "a", count: 64)
  #expect(["a", "Z-9_x.y", longest].allSatisfy { $0.isPlainName })
  #expect(!["", ".a", "-a", "a/b", "a b", "a@b", "é", longest + "a"].contains { $0.isPlainName })
}

@Test func datesForProgramsAreInUTC() {
  #expect(
    [0, 1_798_225_614, 253_402_300_799].map(Timestamp.iso8601) == [
      "1970-01-01T00:00:00Z", "2026-12-25T19:06:54Z", "9999-12-31T23:59:59Z",
    ])
}
