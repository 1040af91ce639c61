import Backend
import Lockout
import ServerAPI
import Sodium

/// What pinctl stores of a server enrolment: its bearer token.
private struct Handle {
  let token: Key?
  /// False, with one more byte, until the server has taken the token. No PIN is in force under such a
  /// one, so whatever server does not know it, nothing is lost sight of.
  let isConfirmed: Bool

  init(_ stored: SecretBytes) {
    token = Key(stored.prefix(Key.size))
    isConfirmed = stored.count == Key.size
  }

  static func stored(_ token: Key, isConfirmed: Bool) -> SecretBytes {
    let bytes = SecretBytes(copying: token)
    if !isConfirmed { bytes.append(0) }
    return bytes
  }
}

struct ServerBackend: Backend {
  let client: Client
  let invite: SecretBytes

  func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    // With a mistyped address there is nothing to remember, and nobody to retire it.
    _ = try client.send(.health)
    let token = Key.random()
    try remember(Handle.stored(token, isConfirmed: false))
    let invited = HexKey(text: invite.lazy.filter { $0 > 0x20 })?.key
    let request = EnrolRequest(token: token, proof: proof, policy: policy)
    // The predecessor comes first, so that a PIN change never spends an invite.
    var refusal = BackendError(
      .rejected,
      invite.isEmpty
        ? "Enrolling at this server takes an invite." : "The invite is wrong, used or expired.",
      hint: "Get one with 'pinctl-server invite', and give it with --invite-file.")
    for credential in [predecessor.flatMap { Handle($0).token }, invited].compactMap({ $0 }) {
      do {
        guard
          let share = try reply(
            in: client.send(.enrol, token: credential, body: request), isConfirmed: false
          ).share
        else {
          throw client.unusableAnswer
        }
        return (Handle.stored(token, isConfirmed: true), share.key)
      } catch let error as BackendError {
        if error.kind != .lost { refusal = error }
        if error.kind == .unavailable { break }
      }
    }
    throw refusal
  }

  func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    let reply = try ask(.attempt, handle, AttemptRequest(proof: proof, failures: failures))
    if reply.result == .right, let share = reply.share { return .right(share: share.key) }
    if reply.result == .wrong { return .wrong }
    guard let backendCount = reply.backendCount else { throw client.unusableAnswer }
    return .refused(backendCount)
  }

  func count(_ handle: SecretBytes) throws -> BackendCount {
    guard let backendCount = try ask(.count, handle).backendCount else {
      throw client.unusableAnswer
    }
    return backendCount
  }

  func block(_ handle: SecretBytes) throws { _ = try ask(.block, handle) }

  func retire(_ handle: SecretBytes) throws {
    do {
      _ = try ask(.retire, handle)
    } catch let error as BackendError where error.kind == .lost {
      // It was revoked or retired, or never made, so there is nothing to retire.
    }
  }

  func retireSiblings(of handle: SecretBytes) throws { _ = try ask(.retireSiblings, handle) }

  private func ask(_ route: Route, _ stored: SecretBytes, _ body: (any Encodable)? = nil) throws
    -> Reply
  {
    let handle = Handle(stored)
    return try reply(
      in: try client.send(route, token: handle.token, body: body), isConfirmed: handle.isConfirmed)
  }

  private func reply(in answer: (status: Int, reply: Reply), isConfirmed: Bool) throws -> Reply {
    let (status, reply) = answer
    let message = "The server refused: " + (reply.message ?? "status \(status).")
    switch status {
    case 200: return reply
    case 404,
      401 where reply.isGone == nil:
      throw BackendError(
        .unavailable,
        "What answers at \(client.address) is no pinctl-server of version 1.2 or later.",
        hint: "Check the address, or ask its operator to upgrade it.")
    case 401: throw missing(reply, isConfirmed: isConfirmed)
    case 403:
      throw BackendError(.rejected, message, hint: "Add that option, or ask the server's operator.")
    default: throw BackendError(.unavailable, message, hint: "Try again in a moment.")
    }
  }

  /// Another database at the same address, or an older one, does not know the token either.
  private func missing(_ reply: Reply, isConfirmed: Bool) -> BackendError {
    let server = "server at \(client.address)"
    let reset =
      "'pinctl reset-via-seed' with a new --invite-file from the operator, or with --backend file."
    let fact: String
    if reply.isRevoked == true {
      fact = "The operator of the \(server) revoked this wallet."
    } else if reply.isGone == true || !isConfirmed {
      fact = "The \(server) has retired this wallet's enrolment, as it does after a PIN change."
    } else {
      return BackendError(
        .outOfSight, "The \(server) does not know this wallet.",
        hint: "Ask its operator whether it runs on the right database. If it does, run " + reset)
    }
    return BackendError(.lost, fact, hint: "Your seed phrase still opens it. Run " + reset)
  }
}
