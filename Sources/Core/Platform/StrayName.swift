/// The names that a stored file has before and after its time: `.NAME.tmp` while it is being
/// written, and `NAME.damaged-N` once it was moved aside.
package enum StrayName {
  private static let tempFileSuffix: String = ".tmp"
  private static let asideMark: String = ".damaged-"

  static func tempFilePath(for path: String) -> String {
    Folder(containing: path).path(of: "." + Path.lastName(of: path) + tempFileSuffix)
  }

  static func movedAside(_ name: String, number: Int) -> String { name + asideMark + "\(number)" }

  /// The file that this is a temporary file of, if it is one.
  package static func original(ofTempFile name: String) -> String? {
    guard name.hasPrefix("."), name.hasSuffix(tempFileSuffix) else { return nil }
    return String(name.dropFirst().dropLast(tempFileSuffix.count))
  }

  /// The file that this was before it was moved aside, if it was.
  package static func original(ofMovedAside name: String) -> String? {
    guard let dot = name.lastIndex(of: ".") else { return nil }
    let original = String(name[..<dot])
    return movedAsideNumber(of: name, original: original) == nil ? nil : original
  }

  /// A higher number was moved aside later.
  package static func movedAsideNumber(of name: String, original: String) -> Int? {
    guard name.hasPrefix(original + asideMark) else { return nil }
    let digits = name.dropFirst(original.count + asideMark.count)
    return digits.first?.isNumber == true ? UInt32(digits).map(Int.init) : nil
  }
}
