import Sodium
import TestSupport
import Testing

@testable import PinHasher

@Test(arguments: [("004271", 19, 2), ("pässcode with spaces", 32, 3), ("482915", 256, 3)])
func agreesWithTheReferenceCommand(secret: String, mebibytes: Int, passes: Int) throws {
  let salt = "sixteen salt byt"
  let reference = try Sandbox().must(
    "printf %s '\(secret)' | argon2 '\(salt)' -id -v 13 -p 1 -l 32 -r -t \(passes) -k \(mebibytes * 1024)"
  )
  let key = try Argon2id.hash(
    SecretBytes(secret.utf8), shortSalt: Array(salt.utf8),
    cost: HashCost(mebibytes: mebibytes, passes: passes))
  #expect(key.withBytes { Array($0).hex } + "\n" == reference.out)
}

@Test func hashesTheWholeSaltDownWithBlake2b() throws {
  let (salt, secret) = (String(repeating: "s", count: 31) + "t", SecretBytes("482915".utf8))
  let short = try Sandbox().must("printf %s \(salt) | b2sum -l 128").out.prefix(32)
  let expected = try Argon2id.hash(
    secret, shortSalt: Array(try #require(SecretBytes(hex: short.utf8))), cost: .cheapest)
  #expect(
    try Argon2id.hash(secret, salt: Array(salt.utf8), cost: .cheapest) == expected)
}
