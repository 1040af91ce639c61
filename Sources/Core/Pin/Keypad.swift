/// Where the digits lie, for finding PINs that are remembered as a movement.
struct Keypad {
  static let phone: Keypad = Keypad(keys: Array("123456789 0 ".utf8))
  static let computer: Keypad = Keypad(keys: Array("7894561230  ".utf8))

  /// Three to a row, from the top left.
  private let keys: [UInt8]

  func draws(_ digits: Digits) -> Bool {
    isPath(digits) || isLines(digits) || isZigzag(digits) || isCorners(digits)
  }

  /// 123698: from each key to one beside it.
  private func isPath(_ digits: Digits) -> Bool {
    digits.indices.dropFirst().allSatisfy { index in
      let (across, down) = move(digits, to: index)
      return abs(across) + abs(down) == 1
    }
  }

  /// 147258, 159357, 258013: straight lines of three keys, or the phone's middle column.
  private func isLines(_ digits: Digits) -> Bool {
    let isStraight = { (start: Int) in
      move(digits, to: start + 1) == move(digits, to: start + 2)
    }
    return
      (digits.count % 3 == 0 && stride(from: 0, to: digits.count, by: 3).allSatisfy(isStraight))
      || (digits.count == 6 && (0...2).contains { isStraight($0) && isStraight($0 + 1) })
  }

  /// 134679: the same two moves in turn.
  private func isZigzag(_ digits: Digits) -> Bool {
    digits.indices.dropFirst(3).allSatisfy { move(digits, to: $0) == move(digits, to: $0 - 2) }
  }

  /// 139713: only the corners.
  private func isCorners(_ digits: Digits) -> Bool {
    digits.allSatisfy { $0 % 2 == 1 && $0 != 5 }
  }

  private func move(_ digits: Digits, to index: Int) -> (Int, Int) {
    let start = keys.firstIndex(of: digits.text[index - 1]) ?? 0
    let end = keys.firstIndex(of: digits.text[index]) ?? 0
    return (end % 3 - start % 3, end / 3 - start / 3)
  }
}
