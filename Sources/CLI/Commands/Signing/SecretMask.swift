import Sodium

/// Takes a secret out of what a signer prints. It is a net for accidents: a program that means to give
/// the secret away can spell it otherwise.
struct SecretMask {
  /// Fewer bytes than this may stand in a signed transaction by chance.
  private static let telltale: Int = 8
  private static let cover: String = "********"

  /// As it is, and as programs quote it: without its line end, and as Electrum does without any spaces.
  private let spellings: [SecretBytes]
  /// The end of what came so far, while it could be the start of the secret.
  private var held: SecretBytes = SecretBytes()
  /// How many bytes of that are known to be of the secret.
  private var coveredCount: Int = 0
  private var isCovering: Bool = false

  init(_ secret: SecretBytes) {
    let (line, solid) = (SecretBytes(secret), SecretBytes())
    line.dropLineEnd()
    for byte in secret where byte > 0x20 { solid.append(byte) }
    spellings = [secret, line, solid].reduce(into: []) {
      if !$1.isEmpty, !$0.contains($1) { $0.append($1) }
    }
  }

  /// Whether all of it is there, and is too long to be there by chance.
  func isWhole(in output: SecretBytes) -> Bool {
    spellings.contains { $0.count >= SecretMask.telltale && output.holds($0[...]) }
  }

  /// What may be shown of the bytes so far. Any eight in a row are covered, since an error may quote only
  /// a part: Electrum's has the first thirty.
  mutating func pass(_ more: SecretBytes, isEnd: Bool) -> SecretBytes {
    held.append(contentsOf: more)
    var (shown, index): (SecretBytes, Int) = (SecretBytes(), 0)
    scan: while index < held.count {
      for spelling in spellings {
        let width = min(SecretMask.telltale, spelling.count)
        let window = held[index...].prefix(width)
        guard spelling.holds(window) else { continue }
        if window.count == width {
          coveredCount = max(coveredCount, index + width)
        } else if !isEnd {
          break scan
        }
      }
      if index >= coveredCount {
        shown.append(held[index])
      } else if !isCovering {
        shown.append(SecretMask.cover)
      }
      isCovering = index < coveredCount
      index += 1
    }
    (held, coveredCount) = (SecretBytes(held[index...]), max(0, coveredCount - index))
    return shown
  }

  func covering(_ whole: SecretBytes) -> SecretBytes {
    var mask = self
    return mask.pass(whole, isEnd: true)
  }
}
