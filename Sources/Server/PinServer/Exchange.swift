import Backend
import FoundationEssentials
import ServerAPI
import Sodium

package struct Request {
  /// A user id on a Unix socket, or an address.
  package var client: String
  package var method: String
  package var path: String
  package var authorization: String?
  package var body: [UInt8] = []
  package var isTooLarge: Bool = false

  package init(client: String, method: String, path: String, authorization: String?) {
    (self.client, self.method, self.path, self.authorization) = (
      client, method, path, authorization
    )
  }
}

package struct Response {
  package let status: Int
  package let body: Data
  package let retryAfter: Int?
}

struct Refusal: Error {
  static let unknownToken: Refusal = Refusal(
    status: 401, message: "Unknown token.", isRevoked: false, isGone: false)
  static let retiredToken: Refusal = Refusal(
    status: 401, message: "Retired token.", isRevoked: false, isGone: true)
  static let revokedToken: Refusal = Refusal(
    status: 401, message: "Revoked token.", isRevoked: true, isGone: true)
  static let malformed: Refusal = Refusal(status: 400, message: "Malformed request.")

  let status: Int
  let message: String
  var wait: Int = 0
  var isRevoked: Bool?
  var isGone: Bool?

  static func tooMany(wait: Int) -> Refusal {
    Refusal(status: 429, message: "Too many requests.", wait: wait)
  }
}

/// One request on its way through the service.
final class Exchange {
  let request: Request
  let route: Route?
  let token: Key?
  var owner: Store.Owner?
  /// Between the commit of an attempt's count and its comparison.
  var comparison: (() throws -> Reply)?
  var result: Result<Reply, any Error> = .failure(Refusal.malformed)

  init(_ request: Request) {
    self.request = request
    route = Route.allCases.first { $0.path == request.path }
    let header = Array((request.authorization ?? "").utf8)
    let isBearer = header.prefix(7).map { $0 | 0x20 } == Array("bearer ".utf8)
    token = isBearer ? HexKey(text: header.dropFirst(7))?.key : nil
  }

  func body<Body: Decodable>() throws -> Body {
    do { return try JSONDecoder().decode(Body.self, from: Data(request.body)) } catch {
      throw Refusal.malformed
    }
  }
}
