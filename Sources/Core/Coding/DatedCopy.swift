import Platform
import Sodium

extension LockedFolder {
  /// Copies a file that is about to be replaced, as `NAME.DAY`, or `NAME.DAY-2` and so on if that is
  /// taken. Returns its path. A copy that an interrupted try has left is not made twice.
  package func keep(_ name: String, day: String) throws -> String {
    var (dated, number) = ("\(name).\(day)", 1)
    while let kind = try Path.kind(of: readOnly.path(of: dated)) {
      // A link could lead to the very file that is about to go.
      if kind == .file, (try? digest(of: dated)) == (try digest(of: name)) { break }
      number += 1
      dated = "\(name).\(day)-\(number)"
    }
    try renameIntoPlace(dated) { copy in try forEachPiece(of: name, copy.write) }.synchronize()
    return readOnly.path(of: dated)
  }

  private func digest(of name: String) throws -> [UInt8] {
    let digest = RunningDigest()
    try forEachPiece(of: name, digest.add)
    return digest.finish()
  }

  private func forEachPiece(of name: String, _ take: (SecretBytes) throws -> Void) throws {
    let file = try Descriptor(open: readOnly.path(of: name))
    while case let piece = try file.read(count: Pieces.bufferSize), !piece.isEmpty {
      try take(piece)
    }
  }
}
