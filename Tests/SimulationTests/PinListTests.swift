import Platform
import Simulation
import Testing

private func read(_ text: String) throws -> [String] {
  var pins: [String] = []
  let count = try PinList(try Array(text.utf8).withUnsafeBytes(Descriptor.sealedMemoryFile)).read {
    pins.append(String(decoding: $0, as: UTF8.self))
    return true
  }
  #expect(count == pins.count)
  return pins
}

@Test(arguments: [
  "004271\n1234", "\u{feff}004271\r\n\r\n1234\r\n", "004271\r1234\r",
  "pin,count\n004271,12\n,\n1234,3\n",
  "Top PINs\n\nPIN;Häufigkeit\n004271;1,5\n1234;1\n",
  "\"pin\"\t\"n\"\n\"004271\"\t7\n  1234 9  \n# end\n",
  "=\"004271\"\n'1234\n",
])
func readsAListAsPeopleSaveIt(text: String) throws {
  #expect(try read(text) == ["004271", "1234"])
}

@Test func linesMayStraddleTheBuffer() throws {
  let pins = (100_000..<110_000).map(String.init)
  #expect(try read(pins.joined(separator: "\r\n")) == pins)
  #expect(throws: PinList.Failure.notAPin(line: 10_001)) {
    try read((pins + ["x"]).joined(separator: "\r\n"))
  }
}

@Test func namesTheLineThatIsNoPin() {
  let cases: [(String, PinList.Failure)] = [
    ("1234\r\n\r\nabcd\r\n", .notAPin(line: 3)), ("12a456\n", .notAPin(line: 1)),
    ("pin\n123\n", .notAPin(line: 2)),
    ("1234\n1.23457E+11\n", .notAPin(line: 2)), ("1\02\03\04\0", .notText(line: 1)),
    ("pin\n", .empty), ("count,PIN\n5000,1234\n", .laterColumn(line: 1)),
    ("1234\n" + String(repeating: "1", count: 70_000), .lineTooLong(line: 2)),
  ]
  for (text, failure) in cases { #expect(throws: failure) { try read(text) } }
}
