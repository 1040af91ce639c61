/// Why a guesser would try a PIN early. The rules read the PIN in place and copy none of it.
package enum Weakness: String, Sendable {
  case short = "it has fewer than six digits"
  case repeated = "it repeats itself, or nearly"
  case run = "it is a run, or counts in steps"
  case mirrored = "it is mirrored"
  case doubled = "its digits are doubled"
  case famous = "it is a famous number"
  case keypad = "it draws a line or a shape on a keypad"
  case date = "it looks like a date or a year"
  case nearRun = "it counts in steps, or nearly"
  case paddedYear = "it is a year with padding"
  case common = "it is a common password, or too short or too near to one"

  init?(digits text: UnsafeRawBufferPointer) {
    let digits = Digits(text: text)
    let rules: [(Weakness, (Digits) -> Bool)] = [
      (.short, { $0.count < 6 }), (.repeated, { $0.repeats }), (.run, { $0.counts }),
      (.mirrored, { $0.isMirrored }), (.doubled, { $0.isDoubled }), (.famous, { $0.isFamous }),
      (.keypad, { Keypad.phone.draws($0) || Keypad.computer.draws($0) }), (.date, { $0.isDate }),
      (
        .nearRun,
        { $0.countsPastNine || $0.isRunWithASwap || $0.countsAndStartsOver || $0.hasSteppedHalves }
      ),
      (.paddedYear, { $0.isPaddedYear }),
    ]
    guard let rule = rules.first(where: { $0.1(digits) }) else { return nil }
    self = rule.0
  }

  /// These rules name a cause. `PasscodeStrength` has the last word.
  init?(passcode text: UnsafeRawBufferPointer) {
    let lowercased = text.lazy.map { (0x41...0x5a).contains($0) ? $0 | 0x20 : $0 }
    let runs = ["abcdefghijklmnopqrstuvwxyz", "0123456789", "qwertyuiopasdfghjklzxcvbnm"]
    let isPart = { (run: [UInt8]) in
      run.indices.contains { start in
        lowercased.enumerated().allSatisfy { $1 == run[(start + $0) % run.count] }
      }
    }
    if (1...4).contains(where: { lowercased.dropFirst($0).elementsEqual(lowercased.dropLast($0)) })
    {
      self = .repeated
    } else if runs.contains(where: { isPart(Array($0.utf8)) || isPart($0.utf8.reversed()) }) {
      self = .run
    } else if text.count <= Pin.digitCounts.upperBound,
      text.allSatisfy({ (0x30...0x39).contains($0) })
    {
      self.init(digits: text)
    } else {
      return nil
    }
  }
}
