/// A view of ASCII digits as numbers, with the patterns that people favour.
struct Digits: RandomAccessCollection {
  let text: UnsafeRawBufferPointer

  var startIndex: Int { 0 }
  var endIndex: Int { text.count }
  subscript(index: Int) -> Int { Int(text[index]) - 0x30 }

  /// 121212, 123123, 565657, 100001: a short unit over and over with at most one slip, or only
  /// two different digits.
  var repeats: Bool {
    if reduce(0, { $0 | 1 << $1 }).nonzeroBitCount <= 2 { return true }
    return (1...count / 2).contains { unit in
      let slips = { (model: Int) in indices.count { self[$0] != self[model + $0 % unit] } }
      return Swift.min(slips(0), slips(unit)) <= (count >= 3 * unit ? 1 : 0)
    }
  }

  /// 123456, 135791, 123450, 123789, 102030, 101112.
  var counts: Bool {
    let half = count / 2
    return steps(0..<count - 1, by: 0...9) || steps(1..<count, by: 0...9)
      || (steps(0..<half, by: [1, 9]) && steps(half..<count, by: [1, 9]))
      || countsInGroups(of: 2) || countsInGroups(of: 3)
  }

  /// 123321.
  var isMirrored: Bool { elementsEqual(reversed()) }

  /// 114477.
  var isDoubled: Bool {
    count % 2 == 0 && stride(from: 0, to: count, by: 2).allSatisfy { self[$0] == self[$0 + 1] }
  }

  /// The first digits of constants and sequences that people know by heart.
  var isFamous: Bool {
    let pi = "31415926535897932"
    let numbers = [
      pi, String(pi.dropFirst()),
      "2718281828459045",  // e
      "1618033988749894",  // the golden ratio
      "1414213562373095",  // the square root of 2
      "1732050807568877",  // the square root of 3
      "1123581321345589", "0112358132134558",  // Fibonacci numbers
      "2357111317192329",  // primes
      "1491625364964811",  // squares
      "1248163264128256", "2481632641282565",  // powers of 2
      "142857142857",  // a seventh
      "299792458",  // the speed of light
      "602214076",  // Avogadro's number
      "21000000",  // all bitcoins
      "8675309", "4815162342", "5201314", "1314520",  // a song, a series, "I love you for life"
    ]
    return numbers.contains { $0.utf8.starts(with: text) }
  }

  /// Day, month and year in the usual orders, a month with a year, or two years.
  var isDate: Bool {
    let layouts = [
      "ddmmyy", "mmddyy", "yymmdd", "mmyyyy", "yyyymm", "dmyyyy", "dmmyyyy", "ddmyyyy",
      "mddyyyy", "ddmmyyyy", "mmddyyyy", "yyyymmdd", "yyyyYYYY",
    ]
    return layouts.contains { $0.utf8.count == count && fits(layout: $0) }
  }

  private func fits(layout: String) -> Bool {
    func field(_ letter: Unicode.Scalar) -> (value: Int, size: Int)? {
      guard let start = layout.utf8.firstIndex(of: UInt8(ascii: letter)) else { return nil }
      let size = layout.utf8.count { $0 == UInt8(ascii: letter) }
      return (
        number(at: layout.utf8.distance(from: layout.startIndex, to: start), size: size), size
      )
    }
    for case let year? in [field("y"), field("Y")] where year.size == 4 {
      guard (1900...2049).contains(year.value) else { return false }
    }
    let month = field("m")?.value ?? 1
    guard (1...12).contains(month) else { return false }
    let days = month == 2 ? 29 : [4, 6, 9, 11].contains(month) ? 30 : 31
    return (1...days).contains(field("d")?.value ?? 1)
  }

  /// Whether the digits in the range rise by one of the given steps, modulo 10.
  func steps(_ range: Range<Int>, by allowed: some Sequence<Int>) -> Bool {
    let step = { (index: Int) in (self[index] - self[index - 1] + 10) % 10 }
    let first = step(range.lowerBound + 1)
    return allowed.contains(first) && range.dropFirst().allSatisfy { step($0) == first }
  }

  private func countsInGroups(of size: Int) -> Bool {
    guard count % size == 0 else { return false }
    let step = { (start: Int) in
      number(at: start, size: size) - number(at: start - size, size: size)
    }
    let first = step(size)
    // Any two groups differ by something, so with only two the step must be a round one.
    let isRound =
      count > 2 * size ? abs(first) <= 11 || first % 5 == 0 : [1, 100].contains(abs(first))
    return isRound && stride(from: size, to: count, by: size).allSatisfy { step($0) == first }
  }

  func number(at start: Int, size: Int) -> Int {
    self[start..<start + size].reduce(0) { $0 * 10 + $1 }
  }
}
