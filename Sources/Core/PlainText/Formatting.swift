extension String {
  /// This text with every character that could move the cursor, change the reading direction or
  /// hide written as `<U+XXXX>`.
  package var visible: String {
    if utf8.allSatisfy({ (0x20..<0x7f).contains($0) }) { return self }
    var result = ""
    for scalar in unicodeScalars {
      guard scalar.isHidden else {
        result.unicodeScalars.append(scalar)
        continue
      }
      result += scalar.spelledOut
    }
    return result
  }

  /// As one word. A plain path needs no quotes.
  package var inShellQuotes: String {
    let isPlain = unicodeScalars.allSatisfy {
      $0.isASCII && ($0.properties.isAlphabetic || "0123456789/._-".unicodeScalars.contains($0))
    }
    return isPlain && !isEmpty
      ? self : "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
  }

  package func padded(to width: Int) -> String {
    self + String(repeating: " ", count: max(0, width - count))
  }

  /// Lines of at most `width` characters, broken at spaces. A longer word stands alone.
  package func wrapped(to width: Int) -> [String] {
    var lines: [String] = []
    for word in split(separator: " ") {
      if let last = lines.last, last.count + 1 + word.count <= width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(String(word))
      }
    }
    return lines
  }

  /// The same for a message, which stays as it is if it fits. A 'pinctl …' line that fits is not broken,
  /// so that it can be copied.
  package func wrappedAsMessage(to width: Int) -> [String] {
    guard count > width else { return [self] }
    var (lines, rest): ([String], Substring) = ([], self[...])
    while !rest.isEmpty {
      var word = rest.prefix { $0 != " " }
      if word == "'pinctl", let end = rest.dropFirst().firstIndex(of: "'") {
        let quoted = rest[..<(rest[end...].firstIndex(of: " ") ?? rest.endIndex)]
        if quoted.count <= width { word = quoted }
      }
      if let last = lines.last, last.count + 1 + word.count <= width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(String(word))
      }
      rest = rest[word.endIndex...].drop { $0 == " " }
    }
    return lines
  }

  /// As `wrapped`, except that a longer word is broken too.
  package func wrappedStrictly(to width: Int) -> [String] {
    wrapped(to: width).flatMap { $0.pieces(of: max(1, width)) }
  }

  /// This text, cut every `size` characters.
  package func pieces(of size: Int) -> [String] {
    var pieces: [String] = []
    var rest = self[...]
    while !rest.isEmpty {
      pieces.append(String(rest.prefix(size)))
      rest = rest.dropFirst(size)
    }
    return pieces
  }
}

extension Unicode.Scalar {
  /// "<U+202E>"
  package var spelledOut: String {
    let code = String(value, radix: 16, uppercase: true)
    return "<U+\(String(repeating: "0", count: max(0, 4 - code.count)))\(code)>"
  }

  /// Whether it could move the cursor, change the reading direction or hide.
  package var isHidden: Bool {
    if isASCII { return value < 0x20 || value == 0x7f }
    return switch properties.generalCategory {
    case .control, .format, .lineSeparator, .paragraphSeparator, .unassigned, .privateUse: true
    case .spaceSeparator: self != " "
    default: properties.isDefaultIgnorableCodePoint
    }
  }
}

/// "1 attempt", "2 attempts".
package func counted(_ count: Int, _ noun: String, plural: String? = nil) -> String {
  "\(count) " + (count == 1 ? noun : plural ?? noun + "s")
}

/// "30s", "2m", "1h 3m 30s".
package func duration(seconds: Int) -> String {
  let parts = [(seconds / 3600, "h"), (seconds / 60 % 60, "m"), (seconds % 60, "s")]
  return seconds == 0 ? "0s" : parts.filter { $0.0 > 0 }.map { "\($0)\($1)" }.joined(separator: " ")
}

/// "256 bytes", "4 KiB", "16 MiB", in the largest unit that gives a whole number.
package func byteSize(_ count: Int) -> String {
  if count > 0, count.isMultiple(of: 1 << 20) { return "\(count >> 20) MiB" }
  if count > 0, count.isMultiple(of: 1 << 10) { return "\(count >> 10) KiB" }
  return counted(count, "byte")
}

/// "0.25" for "25000000" and 8 places. Zeros at the end are dropped, down to `leastPlaces`.
package func decimal(_ digits: String, places: Int, leastPlaces: Int = 0) -> String {
  var text =
    [UInt8](repeating: UInt8(ascii: "0"), count: max(0, places + 1 - digits.utf8.count))
    + digits.utf8
  let point = text.count - places
  while text.count > point + leastPlaces, text.last == UInt8(ascii: "0") { text.removeLast() }
  if text.count > point { text.insert(UInt8(ascii: "."), at: point) }
  return String(decoding: text, as: UTF8.self)
}
