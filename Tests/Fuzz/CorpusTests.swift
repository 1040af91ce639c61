import Foundation
import TestSupport
import Testing

/// Replays what libFuzzer has found worth keeping. A finding ends the test run with a trap.
/// `Scripts/fuzz.sh --save` writes these files: one input a line, in base64.
@Test(arguments: Target.names)
func theSavedCorpusBreaksNothing(name: String) throws {
  let box = try Sandbox()
  let target = try Target.named(name, scratch: box.home.folder)
  let lines = box.read("\(projectRoot)/Tests/Fuzz/Corpus/\(name).txt").split(separator: "\n")
  #expect(lines.count >= 10)
  let saved = try lines.map { Array(try #require(Data(base64Encoded: String($0)))) }
  withExtendedLifetime(box) { (target.seeds + saved).forEach(target.run) }
}
