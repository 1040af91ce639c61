import Platform
import Sodium
import Testing

private var countingKey: Key? { Key(0..<32) }

private func reader(of text: String) throws -> Descriptor {
  try Array(text.utf8).withUnsafeBytes(Descriptor.sealedMemoryFile)
}

/// The expected values are those of Python's hashlib.
@Test func digestsAndDerivedKeysMatchAnotherImplementation() throws {
  let key = try #require(countingKey)
  #expect(
    Array(Digest.sha256("abc".utf8)).hex
      == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
  #expect(
    Digest.blake2b("abc".utf8).hex
      == "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319")
  #expect(
    key.derive("label").withBytes { Array($0).hex }
      == "7f8088eb65cc4626d4a3ca026af9f97dbd1b8a39b7ac12a63a07745f1fa09847")
  #expect(
    key.derive("label", with: key).withBytes { Array($0).hex }
      == "5a76461b8f7a61a83e3a27f62b8c1d2086f4bf51a44de68ba00222f83be6e084")
}

@Test func aSealOpensOnlyWithItsKeyItsContextAndEveryByte() {
  let (key, plain) = (Key.random(), SecretBytes("secret".utf8))
  let sealed = key.seal(plain, context: [1])
  #expect(key.open(sealed, context: [1]) == plain)
  #expect(key.seal(plain, context: [1]) != sealed, "each seal has a nonce of its own")
  #expect(key.open(sealed, context: [2]) == nil)
  #expect(Key.random().open(sealed, context: [1]) == nil)
  for index in sealed.indices {
    var altered = sealed
    altered[index] ^= 1
    #expect(key.open(altered, context: [1]) == nil)
    #expect(key.open(Array(sealed[..<index]), context: [1]) == nil)
  }
}

@Test func aKeyCannotBeChangedFromOutside() throws {
  let source = SecretBytes(0..<32)
  let key = try #require(Key(source))
  source[0] = 9
  SecretBytes(copying: key)[1] = 9
  #expect(key == countingKey)
  #expect(Key(0..<31) == nil)
}

@Test func secretBytesGrowPastAPageAndShrink() {
  let expected = (0..<20_000).map { UInt8($0 % 251) }
  let bytes = SecretBytes()
  for byte in expected { bytes.append(byte) }
  #expect(Array(bytes) == expected)
  bytes.truncate(to: 3)
  bytes.append(upTo: 4) { $0.count }
  #expect(Array(bytes) == [0, 1, 2, 0, 0, 0, 0], "what was cut off is wiped")
}

@Test func hexadecimalIsAllOrNothing() {
  #expect(SecretBytes(hex: "00fF".utf8).map { Array($0) } == [0, 255])
  #expect(["0", "0g", "00 "].allSatisfy { SecretBytes(hex: $0.utf8) == nil })
  #expect(Array(SecretBytes([0, 255]).hex) == Array("00ff".utf8))
  #expect([0, 255].base64 == "AP8=")
}

@Test func linesAreReadOneAtATimeAndWithinTheirLimit() throws {
  let file = try reader(of: "abcd\r\n\nlast")
  let lines = try (0..<4).map { _ in try file.readLine(limit: 4).map { Array($0) } }
  #expect(lines == [Array("abcd".utf8), [], Array("last".utf8), nil])
  #expect(throws: InputTooLong.self) { try reader(of: "abcde\n").readLine(limit: 4) }
  #expect(throws: InputTooLong.self) { try reader(of: "abcde").readToEnd(limit: 4) }
}
