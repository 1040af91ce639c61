import CBotan
import CSodium
import Sodium
import Transaction

/// How a keystore turns its password into a key.
struct Derivation {
  enum Method {
    case scrypt(blocks: Int, blockFactor: Int, lanes: Int)
    case pbkdf2(rounds: Int)
  }

  /// For n × r × p. That is four times geth's standard cost, and takes up to 1 GiB.
  private static let scryptLimit: Int = 1 << 23
  /// For r × p, each of which costs hashing that n does not count.
  private static let scryptWidthLimit: Int = 1 << 10
  /// Ten times eth-account's.
  private static let pbkdf2Limit: Int = 10_000_000
  /// A longer `dklen` only adds bytes that nothing uses.
  private static let size: Int = 32

  let method: Method
  private let salt: [UInt8]

  init(_ crypto: JSONValue) throws(KeystoreError) {
    let parameters = crypto["kdfparams"]
    let tooCostly = KeystoreError.unreadable(
      "costs more than the limit: for scrypt n × r × p up to 2^23 and r × p up to 1024, "
        + "or 10,000,000 rounds of PBKDF2")
    func number(_ name: String, least: Int = 1, limit: Int) throws(KeystoreError) -> Int {
      let digits = parameters?[name]?.wholeNumberText ?? ""
      guard !digits.isEmpty, digits.allSatisfy(\.isNumber), Int(digits) ?? .max >= least else {
        throw .unreadable("has no valid '\(name)'")
      }
      guard let number = Int(digits), number <= limit else { throw tooCostly }
      return number
    }
    switch crypto["kdf"]?.ascii {
    case "scrypt":
      let blockFactor = try number("r", limit: Derivation.scryptWidthLimit)
      let lanes = try number("p", limit: Derivation.scryptWidthLimit / blockFactor)
      let blocks = try number("n", least: 2, limit: Derivation.scryptLimit / blockFactor / lanes)
      guard blocks.nonzeroBitCount == 1 else { throw .unreadable("has no valid 'n'") }
      method = .scrypt(blocks: blocks, blockFactor: blockFactor, lanes: lanes)
    case "pbkdf2" where parameters?["prf"]?.ascii == "hmac-sha256":
      method = .pbkdf2(rounds: try number("c", limit: Derivation.pbkdf2Limit))
    default: throw .unreadable("uses neither scrypt nor PBKDF2 with hmac-sha256")
    }
    _ = try number("dklen", least: Derivation.size, limit: .max)
    salt = try parameters.bytes("salt", size: 1...1024)
  }

  func key(from password: SecretBytes) throws(KeystoreError) -> SecretBytes {
    // Botan takes a length of zero to mean that the text ends with a NUL.
    let (ended, count) = (SecretBytes(password), password.count)
    ended.append(0)
    var status: Int32 = -1
    let key = SecretBytes(count: Derivation.size) { output in
      status = ended.withBytes { input in
        guard let start = input.baseAddress else { return -1 }
        return switch method {
        case .scrypt(let blocks, let blockFactor, let lanes):
          crypto_pwhash_scryptsalsa208sha256_ll(
            start.assumingMemoryBound(to: UInt8.self), count, salt, salt.count, UInt64(blocks),
            UInt32(blockFactor), UInt32(lanes), output, Derivation.size)
        case .pbkdf2(let rounds):
          botan_pwdhash(
            "PBKDF2(SHA-256)", rounds, 0, 0, output, Derivation.size,
            start.assumingMemoryBound(to: CChar.self), count, salt, salt.count)
        }
      }
    }
    // With the cost in range, only the allocation can fail.
    guard status == 0 else { throw .outOfMemory }
    return key
  }
}
