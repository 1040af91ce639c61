import SecretText
import SeedPhrase
import Sodium

package enum PinKind: UInt8, Sendable {
  case digits, passcode

  package var noun: String { self == .digits ? "PIN" : "passcode" }
}

package enum PinError: Error, Equatable {
  case empty(PinKind)
  case notText
  case notDigits
  case controlCharacter
  case length(PinKind)
  case weak(PinKind, Weakness)

  package var message: String {
    switch self {
    case .empty(let kind): "No \(kind.noun) was given."
    case .notText: "The PIN is not UTF-8 text. Save it as UTF-8, not as UTF-16."
    case .notDigits: "A PIN is digits only, with nothing between them."
    case .controlCharacter: "A passcode cannot hold control characters."
    case .length(.digits): "A PIN has 4 to 16 digits."
    case .length(.passcode): "A passcode has 8 to 256 bytes."
    case .weak(let kind, let weakness):
      "That \(kind.noun) is too easy to guess: \(weakness.rawValue)."
    }
  }
}

/// A well-formed PIN or passcode, in the one spelling that gets hashed.
package struct Pin: Equatable {
  package static let digitCounts: ClosedRange<Int> = 4...16
  private static let passcodeSizes: ClosedRange<Int> = 8...256
  /// The longest line that a PIN is read from.
  package static let lineLimit: Int = 4096

  package let kind: PinKind
  /// ASCII digits, or the passcode in NFKC.
  package let bytes: SecretBytes

  package init(_ typed: SecretBytes, kind: PinKind) throws(PinError) {
    guard !typed.contains(0) else { throw .notText }
    self.kind = kind
    bytes = kind == .digits ? try Pin.digits(in: typed) : try Pin.passcode(in: typed)
    guard !bytes.isEmpty else { throw .empty(kind) }
    let sizes = kind == .digits ? Pin.digitCounts : Pin.passcodeSizes
    guard sizes.contains(bytes.count) else { throw .length(kind) }
  }

  private init(clean bytes: SecretBytes, kind: PinKind) { (self.kind, self.bytes) = (kind, bytes) }

  /// A uniform choice among the PINs of this length that are not weak.
  package static func random(digitCount: Int = 6) -> Pin {
    while true {
      let digits = SecretBytes()
      for _ in 0..<digitCount { digits.append(0x30 + UInt8(Random.number(below: 10))) }
      let pin = Pin(clean: digits, kind: .digits)
      if pin.weakness == nil { return pin }
    }
  }

  /// Five of 2,048 English words, which makes 55 bits. Hyphens keep it from passing for a seed phrase.
  package static func randomPasscode() -> Pin {
    while true {
      let (words, text) = (Phrase.random(wordCount: 12, language: .english), SecretBytes())
      for position in 0..<5 {
        if position > 0 { text.append("-") }
        text.append(contentsOf: words.word(at: position))
      }
      let pin = Pin(clean: text, kind: .passcode)
      if pin.weakness == nil { return pin }
    }
  }

  package var weakness: Weakness? {
    guard kind == .passcode else { return bytes.withBytes(Weakness.init(digits:)) }
    return bytes.withBytes(Weakness.init(passcode:))
      ?? (PasscodeStrength.bits(of: bytes) < PasscodeStrength.leastBits ? .common : nil)
  }

  /// The digits in the text as ASCII, however many. Spaces may surround them.
  package static func digits(in typed: SecretBytes) throws(PinError) -> SecretBytes {
    let digits = SecretBytes()
    var (hasEnded, isClean) = (false, true)
    let isText = typed.forEachScalar { scalar, _ in
      if let value = scalar.digitValue {
        digits.append(0x30 + value)
        if hasEnded { isClean = false }
      } else if scalar.properties.isWhitespace {
        hasEnded = !digits.isEmpty
      } else if !scalar.properties.isDefaultIgnorableCodePoint {
        isClean = false
      }
    }
    guard isText else { throw .notText }
    guard isClean else { throw .notDigits }
    return digits
  }

  private static func passcode(in typed: SecretBytes) throws(PinError) -> SecretBytes {
    guard let text = typed.droppingByteOrderMark().normalized() else { throw .notText }
    // They could not be typed again at a prompt.
    guard !text.contains(where: { ($0 < 0x20 && $0 != 0x09) || $0 == 0x7f }) else {
      throw .controlCharacter
    }
    return text
  }
}
