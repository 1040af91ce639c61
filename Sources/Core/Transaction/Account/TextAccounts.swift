/// A line of an account file that is not empty, without its comment.
struct AccountLine {
  let number: Int
  /// What stands before its last colon, in lower case.
  let label: String
  /// The rest, without spaces and quotes.
  let value: String

  static func all(in text: String) -> [AccountLine] {
    let lines = plainASCII(text).split(
      omittingEmptySubsequences: false, whereSeparator: \.isNewline)
    return lines.enumerated().map { AccountLine($1, number: $0 + 1) }
      .filter { !$0.label.isEmpty || !$0.value.isEmpty }
  }

  private init(_ line: Substring, number: Int) {
    self.number = number
    // Specter-DIY has `addwallet NAME&DESCRIPTOR`.
    let isCommand = line.drop(while: \.isWhitespace).hasPrefix("addwallet ")
    let line = isCommand ? line.split(separator: "&").last ?? line : line
    var content = line.prefix { $0 != "#" }
    let word = line.dropFirst(content.count + 1).prefix { $0.isLetter || $0.isNumber }
    if content.last == ")", DescriptorChecksum.isMeant(by: word) {
      content = line.prefix(content.count + 1 + word.count)
    }
    let kept = content.filter { !$0.isWhitespace && $0 != "\"" }
    // Miniscript has colons of its own, inside brackets.
    var depth = 0
    let parts = kept.split(omittingEmptySubsequences: false) {
      depth += $0 == "(" ? 1 : $0 == ")" ? -1 : 0
      return $0 == ":" && depth <= 0
    }
    label = parts.dropLast().joined(separator: ":").lowercased()
    value = String(parts.last ?? "")
  }

  /// Undoes what editors do to quotes and spaces. No key has any other character, and Swift is slow
  /// over heaps of combining marks.
  private static func plainASCII(_ text: String) -> String {
    let bytes = text.unicodeScalars.map { scalar -> UInt8 in
      if scalar.isASCII { return UInt8(scalar.value) }
      if ["\u{2018}", "\u{2019}"].contains(scalar) { return UInt8(ascii: "'") }
      if ["\u{85}", "\u{2028}", "\u{2029}"].contains(scalar) { return UInt8(ascii: "\n") }
      let isBlank =
        scalar.properties.isWhitespace || scalar.properties.isDefaultIgnorableCodePoint
        || ["\u{201c}", "\u{201d}"].contains(scalar)
      return UInt8(ascii: isBlank ? " " : "?")
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}

/// Keys or descriptors, one to a line, each perhaps with a label. A descriptor may be wrapped.
func descriptorLines(in lines: [AccountLine]) -> [AccountEntry] {
  var entries: [AccountEntry] = []
  var depth = 0
  for line in lines where !line.value.isEmpty {
    let start = depth > 0 ? entries.popLast() : nil
    entries.append(
      AccountEntry(text: (start?.text ?? "") + line.value, line: start?.line ?? line.number))
    depth = max(0, depth) + line.value.count { $0 == "(" } - line.value.count { $0 == ")" }
  }
  return entries
}

/// A descriptor record of BIP 129: a version, a descriptor, the paths that `/**` stands for, and the
/// first address. Nil for another form.
func bsmsAccount(in lines: [AccountLine]) throws(AccountFailure) -> [AccountEntry]? {
  guard lines.first?.value.hasPrefix("BSMS") == true else { return nil }
  guard lines[0].value == "BSMS1.0" else { throw .seems(toBe: "BSMS of a later version than 1.0") }
  guard lines.count > 1 else { throw .malformed }
  guard lines[1].value.contains("(") else {
    throw .seems(toBe: "one cosigner's BSMS key record", hint: AccountFailure.cosigner.hint)
  }
  let record = AccountEntry(text: lines[1].value)
  let template = record.text.holdsPrivateKey ? record.text[...] : try record.withoutChecksum()
  let rest = lines.dropFirst(2).map(\.value)
  let paths = rest.first { $0.hasPrefix("/") }?.split(separator: ",") ?? ["/**"]
  let address = rest.first { !$0.hasPrefix("/") && $0 != "Nopathrestrictions" }
  return paths.enumerated().map { index, path in
    AccountEntry(
      text: template.split(separator: "/**", omittingEmptySubsequences: false).joined(
        separator: String(path)),
      line: lines[1].number, firstAddress: index == 0 ? address : nil)
  }
}

/// Coldcard's setup file, which many wallets write too. Nil for another form.
func coldcardMultisig(in lines: [AccountLine]) throws(AccountFailure) -> [AccountEntry]? {
  let values = { (label: String) in Set(lines.filter { $0.label == label }.map(\.value)) }
  guard let policy = values("policy").first else { return nil }
  let numbers = policy.split { !$0.isNumber }
  let isFingerprint = { (word: String) in word.count == 8 && word.allSatisfy(\.isHexDigit) }
  var (keys, origin): ([String], String) = ([], "")
  for line in lines where line.label.isEmpty || isFingerprint(line.label) {
    // A key may stand on the line after its fingerprint.
    if let fingerprint = [line.label, line.value].first(where: isFingerprint) {
      origin = "[\(fingerprint)]"
    }
    guard !line.value.isEmpty, !isFingerprint(line.value) else { continue }
    keys.append(origin + line.value)
    origin = ""
  }
  guard values("policy").count == 1, numbers.count == 2, Int(numbers[1]) == keys.count else {
    throw AccountFailure("has a policy that does not fit its number of keys")
  }
  // Coldcard leaves the line out for P2SH.
  guard values("format").count <= 1,
    let type = ScriptType(multisigFormat: values("format").first ?? "p2sh")
  else { throw .unsupported("a format other than P2SH, P2SH-P2WSH or P2WSH") }
  return [
    AccountEntry(text: OutputDescriptor.text(type, needing: String(numbers[0]), ofSorted: keys))
  ]
}

extension ScriptType {
  /// As Coldcard and Caravan name it.
  init?(multisigFormat name: String) {
    switch name.lowercased() {
    case "p2sh": self = .scriptHash
    case "p2sh-p2wsh", "p2wsh-p2sh": self = .wrappedWitnessScriptHash
    case "p2wsh": self = .witnessScriptHash
    default: return nil
    }
  }
}
