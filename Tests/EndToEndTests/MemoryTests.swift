import Foundation
import TestSupport
import Testing

private let longPin = "7391640582917364"

/// Which of the secrets are in pinctl's memory when it reaches a system call. A core dump would
/// leave out the guarded pages, so this reads every mapping.
private func secretsInMemory(of command: String, at call: String, in box: Sandbox) throws
  -> [String]
{
  try box.must("rm -f trace")
  let tracer = try box.start(
    "strace -o trace -e trace=\(call) -e inject=\(call):delay_enter=60s pinctl \(command)")
  try eventually("pinctl reaches \(call)") { box.read("trace").contains(call) }
  let id = try #require(Int32(box.must("pgrep -P \(tracer.id)").out.dropLast()))
  defer {
    kill(id, SIGKILL)
    tracer.send(SIGKILL)
  }
  let memory = try #require(FileHandle(forReadingAtPath: "/proc/\(id)/mem"))
  var dump = Data()
  for match in try box.must("cat /proc/\(id)/maps").out.matches(of: /(?m)^(\w+)-(\w+) rw/) {
    let (start, end) = (UInt64(match.1, radix: 16) ?? 0, UInt64(match.2, radix: 16) ?? 0)
    try memory.seek(toOffset: start)
    dump += try memory.read(upToCount: Int(end - start)) ?? Data()
  }
  let parts = [
    String(longPin.prefix(8)), String(longPin.suffix(8)), "legal winner", "wave sausage",
    "thank yellow",
  ]
  return parts.filter { part in
    [String.Encoding.utf8, .utf32LittleEndian].contains {
      part.data(using: $0).flatMap { dump.range(of: $0) } != nil
    }
  }
}

@Suite(.enabled(if: isRoot, "only root can read the memory of a process that forbids dumps"))
struct Memory {
  @Test(arguments: [
    "verify < long", "secret list --pin-file long", "set-pin --pin-file long --new-pin-file long",
    "set-pin --wallet b --seed-file phrase \(cheap) < long",
    "reset-via-seed --seed-file phrase < long",
  ])
  func holdsNeitherPinNorPhraseAfterwards(command: String) throws {
    let box = try Sandbox()
    try box.must("echo \(longPin) > long; pinctl set-pin --seed-file phrase \(cheap) < long")
    #expect(
      try secretsInMemory(of: command, at: "fsync", in: box).contains(String(longPin.prefix(8))),
      "the search works")
    #expect(try secretsInMemory(of: command, at: "exit_group", in: box) == [])
  }

  @Test func coreDumpsAreOff() throws {
    let box = try Sandbox(wallet: "")
    let trace = try box.must("strace -e trace=prctl,prlimit64 pinctl status").err
    #expect(
      trace.contains("PR_SET_DUMPABLE, SUID_DUMP_DISABLE) = 0")
        && trace.contains("RLIMIT_CORE, {rlim_cur=0, rlim_max=0}"))
  }
}
