import Foundation
import Platform

private enum Chosen {
  /// Scripts/fuzz.sh sets both, and removes the folder afterwards.
  nonisolated(unsafe) static let target = try! Target.named(
    Platform.Process.environment("FUZZ_TARGET") ?? "",
    scratch: Folder(Platform.Process.environment("FUZZ_SCRATCH") ?? "."))
}

private typealias Callback = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
private typealias Arguments = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

@_silgen_name("LLVMFuzzerRunDriver")
private func runDriver(
  _: UnsafeMutablePointer<Int32>, _: UnsafeMutablePointer<Arguments>, _: Callback
) -> Int32

/// libFuzzer's own `main` refers to this, though ours takes its place.
@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ bytes: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
  Chosen.target.run(Array(UnsafeBufferPointer(start: bytes, count: count)))
  return 0
}

let corpus = Platform.Process.environment("FUZZ_CORPUS") ?? "."
for (number, seed) in Chosen.target.seeds.enumerated() {
  try Data(seed).write(to: URL(fileURLWithPath: "\(corpus)/seed-\(number)"))
}
var (count, arguments) = (CommandLine.argc, CommandLine.unsafeArgv)
exit(runDriver(&count, &arguments) { testOneInput($0, $1) })
