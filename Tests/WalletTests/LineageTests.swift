import Sodium
import Testing
import WalletFormats

@Test func aFullLineageForgetsItsOldestVersionThatWasNeverBackedUp() {
  let versions = (0..<2003).map { Digest.blake2b("\($0)".utf8) }
  var lineage = Lineage()
  for version in versions { lineage.add(version, sparing: [versions[1]]) }
  #expect(versions.prefix(6).map(lineage.includes) == [false, true, false, false, true, true])
  #expect(lineage.includes(versions[2002]))
}
