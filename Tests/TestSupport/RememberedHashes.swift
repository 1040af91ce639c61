import CSodium
import Synchronization

private let known = Mutex<[[[UInt8]]: [UInt8]]>([:])

/// Comes before libsodium's `crypto_pwhash` in the test program, whose wallets hash the same PIN and salt
/// thousands of times. Every result is libsodium's own. The programs that the tests start do not have it.
@_cdecl("crypto_pwhash")
package func rememberedHash(
  output: UnsafeMutablePointer<UInt8>, size: UInt64, secret: UnsafePointer<CChar>, length: UInt64,
  salt: UnsafePointer<UInt8>, passes: UInt64, memory: Int, algorithm: Int32
) -> Int32 {
  let question = [
    Array(UnsafeRawBufferPointer(start: secret, count: Int(length))),
    Array(UnsafeBufferPointer(start: salt, count: crypto_pwhash_saltbytes())),
    Array("\(size) \(passes) \(memory) \(algorithm)".utf8),
  ]
  if let answer = known.withLock({ $0[question] }) {
    output.update(from: answer, count: answer.count)
    return 0
  }
  let status = crypto_pwhash_argon2id(output, size, secret, length, salt, passes, memory, algorithm)
  let answer = Array(UnsafeBufferPointer(start: output, count: Int(size)))
  if status == 0 { known.withLock { $0[question] = answer } }
  return status
}
