import Platform
import Sodium

extension LockedFolder {
  /// Saves the content of a file that is about to be replaced, as `NAME.DAY`, or `NAME.DAY-2` and so on
  /// if that is taken. Returns its path. A copy that an interrupted try has left is not made twice.
  package func keep(_ content: SecretBytes, of name: String, day: String) throws -> String {
    var (dated, number) = ("\(name).\(day)", 1)
    while try Path.kind(of: readOnly.path(of: dated)) != nil {
      // A link could lead to the very file that is about to go.
      if try Path.kind(of: readOnly.path(of: dated)) == .file,
        readOnly.read(dated, limit: content.count).value == content
      {
        break
      }
      number += 1
      dated = "\(name).\(day)-\(number)"
    }
    try replace(dated, with: content)
    return readOnly.path(of: dated)
  }
}
