import Pin
import PinHasher
import Platform
import Sodium
import TestSupport
import Testing

@testable import Wallet

extension Bench {
  /// As the pad would offer it, once the typing has paused.
  fileprivate func earlyHash(of typed: String...) throws -> EarlyHash {
    let early = try #require(EarlyHash(for: wallet))
    for text in typed { try eventually("it starts") { !early.offer(SecretBytes(text.utf8)) } }
    return early
  }

  fileprivate func isRight(_ text: String, after early: EarlyHash) throws -> Bool {
    do {
      _ = try PinCheck(of: wallet).run(SecretBytes(text.utf8), early: early)
      return true
    } catch WalletError.wrongPin {
      return false
    }
  }
}

@Suite(.enabled(if: Background<Void>.hasOwnCore)) struct EarlyHashing {
  @Test(arguments: [
    (rightPin, rightPin, true), (wrongPin, rightPin, true), (rightPin, wrongPin, false),
    (rightPin, rightPin + "1", false), (rightPin, String(rightPin.dropLast()), false),
  ])
  func onlyWhatEnterSubmitsIsChecked(hashed: String, submitted: String, isRight: Bool) throws {
    let bench = try Bench()
    let early = try bench.earlyHash(of: hashed)
    #expect(try Status(of: bench.wallet).failures == 0)
    #expect(try bench.isRight(submitted, after: early) == isRight)
    #expect(try Status(of: bench.wallet).failures == (isRight ? 0 : 1))
  }

  @Test(arguments: [("4829", false), ("48291", false), (rightPin, true), ("48291507", true)])
  func itHashesTheLatestFromTheSixthDigitOn(typed: String, isHashed: Bool) throws {
    let bench = try Bench()
    let (early, keys) = (try bench.earlyHash(of: wrongPin, typed), try bench.wallet.snapshot().keys)
    #expect(
      (early.take(of: try bench.pin(typed), salt: keys.pinSalt, cost: .cheapest) != nil) == isHashed
    )
  }

  @Test func aNewSaltOrCostMeanwhileVoidsIt() throws {
    let bench = try Bench()
    let (pin, salt) = (try bench.pin(rightPin), try bench.wallet.snapshot().keys.pinSalt)
    #expect(try bench.earlyHash(of: rightPin).take(of: pin, salt: salt, cost: .standard) == nil)
    let early = try bench.earlyHash(of: rightPin)
    try bench.reset(to: rightPin)
    #expect(try bench.isRight(rightPin, after: early))
  }
}
