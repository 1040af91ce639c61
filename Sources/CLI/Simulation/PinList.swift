import Pin
import Platform
import Sodium

/// A file of PINs to try, one a line, read in constant memory.
///
/// Only a line's first field counts. Empty rows, `#` comments and headings above the first PIN are
/// skipped. A heading cannot start with a digit, so a mistyped first PIN is still reported.
package struct PinList {
  package static let sizeLimit: Int = 256 << 20

  package enum Failure: Error, Equatable {
    case notAPin(line: Int)
    /// A heading puts the PINs in a later column, so the first may be counts that look like PINs.
    case laterColumn(line: Int)
    case notText(line: Int)
    case lineTooLong(line: Int)
    case tooLarge, empty
  }

  private let file: Descriptor

  package init(_ file: Descriptor) throws {
    guard file.fileSize ?? 0 <= PinList.sizeLimit else { throw Failure.tooLarge }
    self.file = file
  }

  /// Offers PINs until `visit` returns false, checks the rest all the same, and returns how many
  /// there were.
  package func read(_ visit: (SecretBytes) throws -> Bool) throws -> Int {
    var (count, isWanted) = (0, true)
    try forEachLine { line, number in
      guard let pin = try PinList.pin(in: line, number: number, allowsHeading: count == 0) else {
        return
      }
      count += 1
      if isWanted { isWanted = try visit(SecretBytes(pin)) }
    }
    guard count > 0 else { throw Failure.empty }
    return count
  }

  private static func pin(in line: UnsafeRawBufferPointer, number: Int, allowsHeading: Bool) throws
    -> Slice<UnsafeRawBufferPointer>?
  {
    var start = number == 1 && line.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0
    while start < line.count, isSeparator(line[start]) { start += 1 }
    var end = start
    while end < line.count, line[end] &- 0x30 < 10 { end += 1 }
    if Pin.digitCounts.contains(end - start), end == line.count || isSeparator(line[end]) {
      return line[start..<end]
    }

    guard !line.contains(0) else { throw Failure.notText(line: number) }
    let field = line[start...].prefix { !isSeparator($0) }
    if field.isEmpty || field.first == UInt8(ascii: "#") { return nil }
    // Digits of other scripts, and spaces other than ASCII's.
    let digits = try? Pin.digits(in: SecretBytes(field))
    if let digits, Pin.digitCounts.contains(digits.count) { return field }
    if digits?.isEmpty == true { return nil }
    if allowsHeading, digits == nil, end == start {
      let columns = line.split { ",;\t".utf8.contains($0) }.dropFirst()
      let names = columns.map { $0.filter { !isSeparator($0) }.map { $0 | 0x20 } }
      if names.contains(Array("pin".utf8)) { throw Failure.laterColumn(line: number) }
      return nil
    }
    throw Failure.notAPin(line: number)
  }

  /// Quotes count too, as does the `=` with which spreadsheets keep leading zeros.
  private static func isSeparator(_ byte: UInt8) -> Bool {
    switch Unicode.Scalar(byte) {
    case " ", "\t", ",", ";", ":", "|", "\"", "'", "=": true
    default: false
    }
  }

  /// Lines end in LF, CRLF or CR.
  private func forEachLine(_ visit: (UnsafeRawBufferPointer, Int) throws -> Void) throws {
    let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
    defer { buffer.deallocate() }
    var (held, total, number, isAfterReturn) = (0, 0, 1, false)
    while true {
      repeat { try Interrupted.check() } while !file.isReadable(withinMilliseconds: 100)
      let added = try file.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[held...]))
      total += added
      guard total <= PinList.sizeLimit else { throw Failure.tooLarge }
      if added == 0 { return try visit(UnsafeRawBufferPointer(rebasing: buffer[..<held]), number) }

      var start = 0
      for index in held..<held + added where buffer[index] == 0x0a || buffer[index] == 0x0d {
        guard index - start <= Pin.lineLimit else { throw Failure.lineTooLong(line: number) }
        if !(isAfterReturn && index == start && buffer[index] == 0x0a) {
          try visit(UnsafeRawBufferPointer(rebasing: buffer[start..<index]), number)
          number += 1
        }
        (start, isAfterReturn) = (index + 1, buffer[index] == 0x0d)
      }
      let rest = UnsafeRawBufferPointer(rebasing: buffer[start..<held + added])
      guard rest.count <= Pin.lineLimit else { throw Failure.lineTooLong(line: number) }
      buffer.copyMemory(from: rest)
      held = rest.count
    }
  }
}
