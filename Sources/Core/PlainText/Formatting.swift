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
      let code = String(scalar.value, radix: 16, uppercase: true)
      result += "<U+\(String(repeating: "0", count: max(0, 4 - code.count)))\(code)>"
    }
    return result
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
}

extension Unicode.Scalar {
  fileprivate var isHidden: Bool {
    switch properties.generalCategory {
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
