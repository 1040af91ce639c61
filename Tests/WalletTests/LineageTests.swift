import Sodium
import Testing
import WalletFormats

@Test func aFullLineageForgetsItsOldestVersionThatWasNeverBackedUp() {
  let versions = (0..<2003).map { Digest.blake2b("\($0)".utf8) }
  var ancestors = Ancestors()
  for version in versions { ancestors.add(version, sparing: [versions[1]]) }
  #expect(versions.prefix(6).map(ancestors.includes) == [false, true, false, false, true, true])
  #expect(ancestors.includes(versions[2002]))
}
