import Sodium
import Testing

@testable import Commands

private let password = "Zm9vYmFy+correct/horse0battery9X"

/// The secret, what a program prints, and what is shown of that.
@Test(arguments: [
  (password, "bad: \(password).\n", "bad: ********.\n"),
  (password, "txt: \(password.prefix(30))...", "txt: ********..."),
  (password, password + password + " " + password.suffix(8), "******** ********"),
  (password, "Zm9vYmF", "Zm9vYmF"), ("pw", "a pw, a p", "a ********, a p"),
  ("correct horse battery", "'correcthorsebattery'", "'********'"),
  ("hunter2\n", "[hunter2]", "[********]"), ("aab", "aaab", "a********"), ("", "text", "text"),
])
func theMaskCoversTheSecretHoweverItIsCut(secret: String, printed: String, shown: String) {
  let bytes = Array(printed.utf8)
  for size in 1...bytes.count {
    var (mask, got) = (SecretMask(SecretBytes(secret.utf8)), [UInt8]())
    for start in stride(from: 0, to: bytes.count, by: size) {
      got += mask.pass(SecretBytes(bytes[start...].prefix(size)), isEnd: false)
    }
    got += mask.pass(SecretBytes(), isEnd: true)
    #expect(String(decoding: got, as: UTF8.self) == shown, "in writes of \(size)")
  }
}

@Test(arguments: [
  ("12345678", "0x0012345678ff", true), ("1234567", "0x001234567ff", false),
  ("12345678\n", "0x0012345678ff", true), ("123456789", "0x0012345678ff", false),
])
func onlyAWholeSecretOfEightBytesSpoilsASuccess(secret: String, output: String, spoils: Bool) {
  #expect(SecretMask(SecretBytes(secret.utf8)).isWhole(in: SecretBytes(output.utf8)) == spoils)
}
