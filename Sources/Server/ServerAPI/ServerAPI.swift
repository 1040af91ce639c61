import Backend
import Lockout
import Sodium

/// The JSON API that the server and its helper share. docs/formats.md describes it.
package enum Route: String, CaseIterable, Sendable {
  case health, enrol, attempt, count, block, retire
  case retireSiblings = "retire-siblings"

  package static let bodyLimit: Int = 4096

  package var path: String { "/v1/" + rawValue }
  package var method: String { self == .health || self == .count ? "GET" : "POST" }
}

/// 32 bytes as hexadecimal: a token, an invite, a proof or a share.
package struct HexKey: Codable {
  package let key: Key

  package init(_ key: Key) { self.key = key }

  package init?(text: some Collection<UInt8>) {
    guard let key = SecretBytes(hex: text).flatMap({ Key($0) }) else { return nil }
    self.key = key
  }

  package init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    guard let parsed = HexKey(text: try container.decode(String.self).utf8) else {
      throw DecodingError.dataCorruptedError(
        in: container, debugDescription: "not 32 bytes of hexadecimal")
    }
    self = parsed
  }

  package var text: String { String(decoding: SecretBytes(copying: key).hex, as: UTF8.self) }

  package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(text)
  }
}

package struct EnrolRequest: Codable {
  private enum CodingKeys: String, CodingKey {
    case token, proof, delay, limit
    case delayAfter = "delay_after"
    case maxDelay = "max_delay"
  }

  /// The client chooses it, so that it can retire an enrolment whose reply it never saw.
  package let token: HexKey
  package let proof: HexKey
  private let delayAfter: Int
  private let delay: Int
  private let maxDelay: Int
  private let limit: Int

  package init(token: Key, proof: Key, policy: Policy) {
    (self.token, self.proof) = (HexKey(token), HexKey(proof))
    (delayAfter, delay, maxDelay, limit) = (
      policy.delayAfter, policy.delay, policy.maxDelay, policy.limit
    )
  }

  package var policy: Policy {
    Policy(delayAfter: delayAfter, delay: delay, maxDelay: maxDelay, limit: limit)
  }
}

package struct AttemptRequest: Codable {
  package let proof: HexKey
  /// The client's own count. It can only raise the server's.
  package let failures: Int?

  package init(proof: Key, failures: Int) {
    (self.proof, self.failures) = (HexKey(proof), failures)
  }
}

/// Every reply has this shape.
package struct Reply: Codable {
  private enum CodingKeys: String, CodingKey {
    case result, message, share, failures
    case waitMilliseconds = "wait_ms"
    case isRevoked = "revoked"
    case isGone = "gone"
  }

  package enum Result: String, Codable {
    case ok, right, wrong, error
    case ready, waiting, exhausted, blocked
  }

  package let result: Result
  package var message: String?
  package var share: HexKey?
  /// With status 401.
  package var isRevoked: Bool?
  /// With status 401: whether this database had the token, and has ended it.
  package var isGone: Bool?
  private var failures: Int?
  private var waitMilliseconds: Int?

  package init(_ result: Result, message: String? = nil, share: Key? = nil) {
    (self.result, self.message, self.share) = (result, message, share.map(HexKey.init))
  }

  package init(_ backendCount: BackendCount) {
    switch backendCount.stage {
    case .open: result = backendCount.wait > 0 ? .waiting : .ready
    case .exhausted: result = .exhausted
    case .blocked: result = .blocked
    }
    failures = backendCount.failures
    waitMilliseconds = (backendCount.wait + 999_999) / 1_000_000
  }

  /// Nil unless this is a count, within range.
  package var backendCount: BackendCount? {
    let stages: [Result: BackendCount.Stage] = [
      .ready: .open, .waiting: .open, .exhausted: .exhausted, .blocked: .blocked,
    ]
    guard let stage = stages[result], let failures, let waitMilliseconds,
      (0...Policy.countRange.upperBound).contains(failures),
      (0...Policy.delayRange.upperBound * 1000).contains(waitMilliseconds)
    else { return nil }
    return BackendCount(failures: failures, stage: stage, wait: waitMilliseconds * 1_000_000)
  }
}
