/// PINs that nearly count in steps, and padded years. A guesser comes to these later than to the
/// plain runs, so a script that sets one is only warned.
extension Digits {
  /// 246810, 678910, 510152: numbers in equal steps, written one after another.
  var countsPastNine: Bool {
    // The first two numbers have one or two digits each, and they set the step.
    func counts(_ firstSize: Int, _ secondSize: Int) -> Bool {
      let first = number(at: 0, size: firstSize)
      let step = number(at: firstSize, size: secondSize) - first
      return step != 0 && abs(step) <= 10 && spellsNumbers(from: first, by: step)
    }
    return counts(1, 1) || counts(1, 2) || counts(2, 2) || counts(2, 1)
  }

  /// 123465: a run with two neighbours swapped.
  var isRunWithASwap: Bool {
    // A swap moves a digit by one, so even then no two neighbours are more than two apart.
    guard [1, 2, 8, 9].contains((self[1] - self[0] + 10) % 10),
      [1, 2, 8, 9].contains((self[2] - self[1] + 10) % 10)
    else { return false }
    return (1..<count).contains { second in
      let digit = { (index: Int) in
        self[index == second ? index - 1 : index == second - 1 ? second : index]
      }
      return [1, 9].contains { step in
        (1..<count).allSatisfy { (digit($0 - 1) + step) % 10 == digit($0) }
      }
    }
  }

  /// 135246, 159263: steps that start over from the next digit when they run out of room, up or down.
  var countsAndStartsOver: Bool {
    for isDownwards in [false, true] {
      let digit = { (index: Int) in isDownwards ? 9 - self[index] : self[index] }
      let step = digit(1) - digit(0)
      // The third digit either goes on, or starts over.
      guard step >= 2, digit(2) == digit(1) + step || digit(2) == digit(0) + 1 else { continue }
      for highest in digit(1)...9 {
        var (start, expected) = (digit(0), digit(0))
        let fits = indices.allSatisfy { index in
          defer {
            expected += step
            if expected > highest { (start, expected) = (start + 1, start + 1) }
          }
          return digit(index) == expected
        }
        if fits { return true }
      }
    }
    return false
  }

  /// 246135, 975864: two halves that each go in steps of two.
  var hasSteppedHalves: Bool {
    [2, 8].contains { steps(0..<count / 2, by: [$0]) && steps(count / 2..<count, by: [$0]) }
  }

  /// 198700, 111987: a year, filled up with one digit.
  var isPaddedYear: Bool {
    [0, count - 4].contains { start in
      let padding = start == 0 ? dropFirst(4) : prefix(start)
      return (1900...2049).contains(number(at: start, size: 4))
        && padding.allSatisfy { $0 == padding.first }
    }
  }

  /// Whether these digits start what the numbers give when written in a row. None is negative.
  private func spellsNumbers(from first: Int, by step: Int) -> Bool {
    var (value, index) = (first, 0)
    while index < count {
      guard value >= 0 else { return false }
      var place = value < 10 ? 1 : value < 100 ? 10 : 100
      while place > 0, index < count {
        guard self[index] == value / place % 10 else { return false }
        (place, index) = (place / 10, index + 1)
      }
      value += step
    }
    return true
  }
}
