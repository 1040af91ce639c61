import Backend
import Lockout
import ServerAPI
import Sodium

/// A handle is the enrolment's bearer token.
struct ServerBackend: Backend {
  let client: Client
  let invite: SecretBytes

  func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    // With a mistyped address there is nothing to remember, and nobody to retire it.
    _ = try client.send(.health)
    let token = Key.random()
    try remember(SecretBytes(copying: token))
    let invited = HexKey(text: invite.lazy.filter { $0 > 0x20 })?.key
    let request = EnrolRequest(token: token, proof: proof, policy: policy)
    // The predecessor comes first, so that a PIN change never spends an invite.
    var refusal = BackendError(
      .rejected,
      invite.isEmpty
        ? "Enrolling at this server takes an invite." : "The invite is wrong, used or expired.",
      hint: "Get one with 'pinctl-server invite', and give it with --invite-file.")
    for credential in [predecessor.flatMap { Key($0) }, invited].compactMap({ $0 }) {
      do {
        guard let share = try ask(.enrol, credential, request).share else {
          throw client.unusableAnswer
        }
        return (SecretBytes(copying: token), share.key)
      } catch let error as BackendError {
        if error.kind != .lost { refusal = error }
        if error.kind == .unavailable { break }
      }
    }
    throw refusal
  }

  func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    let reply = try ask(.attempt, Key(handle), AttemptRequest(proof: proof, failures: failures))
    if reply.result == .right, let share = reply.share { return .right(share: share.key) }
    if reply.result == .wrong { return .wrong }
    guard let tally = reply.tally else { throw client.unusableAnswer }
    return .refused(tally)
  }

  func count(_ handle: SecretBytes) throws -> Tally {
    guard let tally = try ask(.count, Key(handle)).tally else { throw client.unusableAnswer }
    return tally
  }

  func block(_ handle: SecretBytes) throws { _ = try ask(.block, Key(handle)) }

  func retire(_ handle: SecretBytes) throws {
    do {
      _ = try ask(.retire, Key(handle))
    } catch let error as BackendError where error.kind == .lost {
      // It was revoked, or never made, so there is nothing to retire.
    }
  }

  func retireSiblings(of handle: SecretBytes) throws {
    let answer = try client.send(.retireSiblings, token: Key(handle))
    // A server of version 1.0 has no such route, and the predecessor must still be retired.
    if answer.status != 404 { _ = try reply(in: answer) }
  }

  private func ask(_ route: Route, _ token: Key?, _ body: (any Encodable)? = nil) throws -> Reply {
    try reply(in: try client.send(route, token: token, body: body))
  }

  private func reply(in answer: (status: Int, reply: Reply)) throws -> Reply {
    let (status, reply) = answer
    let message = "The server refused: " + (reply.message ?? "status \(status).")
    switch status {
    case 200: return reply
    case 401:
      let fact =
        switch reply.isRevoked {
        case true?: "The operator of the server at \(client.address) revoked this wallet."
        case false?:
          "The server at \(client.address) does not know this wallet. Its database may have been replaced."
        case nil:
          "The server at \(client.address) does not know this wallet: it was revoked, or the database was replaced."
        }
      throw BackendError(
        .lost, fact,
        hint:
          "Your seed phrase still opens it. Run 'pinctl reset-via-seed' with a new --invite-file from the operator, or with --backend file."
      )
    case 403:
      throw BackendError(.rejected, message, hint: "Add that option, or ask the server's operator.")
    default: throw BackendError(.unavailable, message, hint: "Try again in a moment.")
    }
  }
}
