import CUtf8proc
import Sodium

/// Unicode operations whose input, scratch space and output all stay in guarded memory.
extension SecretBytes {
  /// NFKC. Nil if the bytes are not UTF-8.
  package func normalized() -> SecretBytes? {
    recomposed(options: UTF8PROC_COMPAT.rawValue) { _ in true }
  }

  /// NFKC without case, invisible characters or Latin accents. Japanese voicing marks stay, since
  /// they tell words apart. Nil if the bytes are not UTF-8.
  package func folded() -> SecretBytes? {
    let options = UTF8PROC_COMPAT.rawValue | UTF8PROC_CASEFOLD.rawValue | UTF8PROC_IGNORE.rawValue
    return recomposed(options: options) { !(0x300...0x36f).contains($0) }
  }

  /// Visits each character with the range of its bytes. False if the bytes are not UTF-8.
  @discardableResult
  package func forEachScalar(_ visit: (Unicode.Scalar, Range<Int>) throws -> Void) rethrows -> Bool
  {
    try withBytes { bytes in
      var start = 0
      while start < bytes.count {
        var code: Int32 = 0
        let size = utf8proc_iterate(bytes.baseAddress?.advanced(by: start), count - start, &code)
        guard size > 0, let scalar = Unicode.Scalar(UInt32(code)) else { return false }
        try visit(scalar, start..<start + size)
        start += size
      }
      return true
    }
  }

  /// Whether hundreds of combining marks follow one another. Normalizing sorts them, which takes the
  /// square of their number.
  package var hasHeapOfMarks: Bool {
    var (run, longest) = (0, 0)
    forEachScalar { scalar, _ in
      let joins =
        !scalar.isASCII
        && (scalar.properties.isGraphemeExtend || scalar.properties.isDefaultIgnorableCodePoint
          || scalar.properties.canonicalCombiningClass != .notReordered)
      run = joins ? run + 1 : 0
      longest = Swift.max(longest, run)
    }
    return longest > 200
  }

  package func append(scalar: Unicode.Scalar) { append(contentsOf: scalar.utf8) }

  package func removeLastScalar() { truncate(to: lastIndex { !UTF8.isContinuation($0) } ?? 0) }

  /// Without the byte order mark that Windows editors put at the start of a file.
  package func droppingByteOrderMark() -> SecretBytes {
    starts(with: [0xef, 0xbb, 0xbf]) ? SecretBytes(dropFirst(3)) : self
  }

  /// How many terminal columns the text takes.
  package var displayWidth: Int {
    var width = 0
    forEachScalar { scalar, _ in width += Int(utf8proc_charwidth(Int32(scalar.value))) }
    return width
  }

  private func recomposed(options: UInt32, keeping isKept: (Int32) -> Bool) -> SecretBytes? {
    let options = utf8proc_option_t(options | UTF8PROC_COMPOSE.rawValue | UTF8PROC_STABLE.rawValue)
    let length = withBytes { utf8proc_decompose($0.baseAddress, count, nil, 0, options) }
    guard length >= 0 else { return nil }
    let result = SecretBytes()
    // One element more than the text, for the NUL that utf8proc_reencode adds.
    result.append(upTo: (length + 1) * 4) { room in
      room.withMemoryRebound(to: Int32.self) { codes in
        _ = withBytes {
          utf8proc_decompose($0.baseAddress, count, codes.baseAddress, length, options)
        }
        var kept = 0
        for index in 0..<length where isKept(codes[index]) {
          codes[kept] = codes[index]
          kept += 1
        }
        return Swift.max(0, utf8proc_reencode(codes.baseAddress, kept, options))
      }
    }
    return result
  }
}

extension Unicode.Scalar {
  /// The most cells that a terminal may give it. Terminals disagree on marks and on characters that
  /// are newer than their tables, and it is safer to wrap a row early than to have it overflow.
  package var widestCellCount: Int {
    guard !isASCII else { return 1 }
    let isUnknown = utf8proc_category(Int32(value)) == UTF8PROC_CATEGORY_CN
    return isUnknown || properties.isEmoji ? 2 : Swift.max(1, Int(utf8proc_charwidth(Int32(value))))
  }

  /// The value of a decimal digit in any script.
  package var digitValue: UInt8? {
    if isASCII { return ("0"..."9").contains(self) ? UInt8(value - 0x30) : nil }
    return properties.numericType == .decimal ? properties.numericValue.map { UInt8($0) } : nil
  }
}
