import Glibc
import Platform
import Sodium

/// Who is at the other end of a connection, as the kernel tells it.
package struct Caller: Sendable {
  package let user: uid_t
  /// The user whose caps it shares: itself, or the one who was given it as a subordinate id.
  package let owner: uid_t

  package init(user: uid_t, owner: uid_t) { (self.user, self.owner) = (user, owner) }

  /// What an enrolment's row says of whose it is.
  var label: String { "\(owner):\(user)" }

  /// The token that the store goes by. Another user's is another, so nothing that they ask can tell of
  /// this one's enrolment.
  func scoped(_ token: Key) -> Key { token.derive("pinctl system user \(user)") }
}

/// Finds the owners of subordinate ids, of which one user may have 65,536.
package struct SubordinateIDs {
  private let path: String
  private var identity: String = ""
  private var ranges: [(name: String, ids: Range<Int>, owner: uid_t?)] = []

  package init(path: String = "/etc/subuid") { self.path = path }

  package mutating func caller(_ user: uid_t) -> Caller {
    if case let present = Path.identity(path), present != identity {
      (identity, ranges) = (present, read())
    }
    guard let index = ranges.firstIndex(where: { $0.ids.contains(Int(user)) }) else {
      return Caller(user: user, owner: user)
    }
    let (name, ids, known) = ranges[index]
    // The ids of an owner who has no entry any more still count as one.
    let owner = known ?? getpwnam(name)?.pointee.pw_uid ?? uid_t(name) ?? uid_t(ids.lowerBound)
    ranges[index].owner = owner
    return Caller(user: user, owner: owner)
  }

  /// A system without that file has none.
  private func read() -> [(name: String, ids: Range<Int>, owner: uid_t?)] {
    guard let file = try? Descriptor(open: path),
      let bytes = try? file.bytes(at: 0, count: file.fileSize ?? 0)
    else { return [] }
    return String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isNewline).compactMap {
      line in
      let fields = line.split(separator: ":")
      guard fields.count == 3, let start = uid_t(fields[1]), let count = uid_t(fields[2]) else {
        return nil
      }
      return (String(fields[0]), Int(start)..<Int(start) + Int(count), nil)
    }
  }
}
