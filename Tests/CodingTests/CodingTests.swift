import Coding
import Foundation
import Platform
import Sodium
import TestSupport
import Testing

private let first = StoredFormat(letter: "T", version: 1)
private let second = StoredFormat(letter: "T", version: 2)

@Test func fieldsAreLaidOutAsDocumentedAndReadBack() throws {
  let writer = Writer { writer in
    writer.number(0x0102_0304)
    writer.number(5, size: 8)
    writer.flag(true)
    writer.text("é")
  }
  #expect(Array(writer.bytes).hex == "01020304" + "0000000000000005" + "01" + "00000002c3a9")
  let fields = try Reader.whole(writer.bytes[...]) {
    (try $0.number(), try $0.number(size: 8), try $0.flag(), try $0.text())
  }
  #expect(fields == (0x0102_0304, 5, true, "é"))
}

@Test(
  arguments: [
    [], [0, 0, 0], [0, 0, 0, 2, 0x61], [0xff, 0xff, 0xff, 0xff], [0, 0, 0, 1, 0xff],
    [0, 0, 0, 1, 0x61, 0],
  ] as [[UInt8]])
func textThatIsShortLongOrNotUTF8IsMalformed(bytes: [UInt8]) {
  #expect(throws: FormatError.malformed) {
    try Reader.whole(SecretBytes(bytes)[...]) { try $0.text() }
  }
}

@Test func numbersOutOfRangeAreMalformed() {
  let allOnes = SecretBytes(repeatElement(0xff, count: 8))
  #expect(throws: FormatError.malformed) {
    try Reader.whole(allOnes[...]) { try $0.number(size: 8) }
  }
  #expect(throws: FormatError.malformed) { try Reader.whole(allOnes[..<1]) { try $0.flag() } }
}

@Test func anOlderVersionReachesTheDecoderAndANewerOneDoesNot() throws {
  let (old, new) = (first.encode { $0.number(7) }, second.encode { $0.number(8) })
  #expect(try second.decode(old) { reader, version in [try reader.number(), version] } == [7, 1])
  #expect(try second.decode(new) { reader, version in [try reader.number(), version] } == [8, 2])
  #expect(throws: FormatError.newer) { try first.decode(new) { reader, _ in try reader.number() } }
  #expect(first.isNewer(new))
  #expect(!second.isNewer(old))
}

@Test func anAlteredFrameIsMalformedAndNeverNewer() {
  let whole = Array(first.encode { $0.number(7) })
  let flipped = whole.indices.map { whole[..<$0] + [whole[$0] ^ 2] + whole[($0 + 1)...] }
  let others = [StoredFormat(letter: "U", version: 1), StoredFormat(letter: "T", version: 0)]
  for bytes in flipped + others.map({ Array($0.encode { $0.number(7) })[...] }) {
    #expect(throws: FormatError.malformed) {
      try first.decode(SecretBytes(bytes)) { reader, _ in try reader.number() }
    }
  }
}

@Test func aReadSaysHowItWent() throws {
  let box = try Sandbox()
  try box.write("good", Data(first.encode { $0.number(7) }))
  try box.write("newer", Data(second.encode { $0.number(7) }))
  try box.must("mkdir folder; mkfifo fifo; truncate -s 1M large")
  let results = ["good", "newer", "absent", "pin", "folder", "fifo", "large", "pin/below"].map {
    let result = Folder(box.path).read($0).decoded { file in
      try first.decode(file) { reader, _ in try reader.number() }
    }
    return "\(result)".prefix { $0 != "(" }
  }
  #expect(
    results == [
      "value", "newer", "missing", "malformed", "malformed", "malformed", "malformed", "unreadable",
    ])
}

@Test func onlyAMissingOrMalformedFileCountsAsLost() throws {
  #expect(try ReadResult<Int>.missing.valueUnlessLost() == nil)
  #expect(try ReadResult<Int>.malformed.valueUnlessLost() == nil)
  #expect(throws: FormatError.newer) { try ReadResult<Int>.newer.valueUnlessLost() }
  #expect(throws: SystemError.self) {
    try ReadResult<Int>.unreadable(SystemError("read", "x", code: EIO)).valueUnlessLost()
  }
}

@Test func aTagHoldsForTheStoredBytesWhateverTheyDecodeTo() throws {
  let key = Key.random()
  let stored = Writer(TaggedBytes(Writer { $0.number(7, size: 1) }, under: key).write).bytes
  // A later reader that would write this number in four bytes.
  let read = { (bytes: SecretBytes) in
    try Reader.whole(bytes[...]) { reader in
      let start = reader
      _ = try reader.number(size: 1)
      return try TaggedBytes(readSince: start, tagFrom: &reader)
    }
  }
  #expect(try read(stored).isAuthentic(under: key))
  #expect(Writer(try read(stored).write).bytes == stored)
  #expect(try !read(stored).isAuthentic(under: .random()))
  stored[0] = 8
  #expect(try !read(stored).isAuthentic(under: key))
}
