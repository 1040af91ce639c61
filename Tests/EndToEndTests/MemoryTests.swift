import Foundation
import TestSupport
import Testing

private let longPin = "7391640582917364"

/// A program's memory when it reaches a system call. A core dump would leave out the guarded pages, so
/// this reads every mapping.
private func memory(of command: String, at call: String, number: Int = 1, in box: Sandbox) throws
  -> Data
{
  try box.must("rm -f trace")
  let tracer = try box.start(
    "strace -o trace -e trace=\(call) -e inject=\(call):delay_enter=60s:when=\(number) \(command)")
  try eventually("it reaches \(call)") { box.read("trace").ranges(of: call).count == number }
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
  return dump
}

private func secretsInMemory(of command: String, at call: String, in box: Sandbox) throws
  -> [String]
{
  let dump = try memory(of: "pinctl " + command, at: call, in: box)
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

  /// It is refused, so no later step covers zxcvbn's traces.
  @Test func judgingAPasscodeLeavesNoCopyOfIt() throws {
    let box = try Sandbox()
    try box.write("weak", "Trustno1dragon\n")
    let dump = try memory(
      of: "pinctl set-pin --passcode --seed-file phrase < weak", at: "exit_group", in: box)
    #expect(dump.range(of: Data("too easy".utf8)) != nil)
    for part in ["Trustno1", "trustno1", "1dragon"] {
      #expect(dump.range(of: Data(part.utf8)) == nil, "\(part)")
    }
  }

  @Test(.enabled(if: hasPeers), arguments: ["scrypt", "pbkdf2"])
  func theSignerHoldsNeitherKeyNorPasswordAfterwards(kdf: String) throws {
    let box = try Sandbox()
    try box.write("password", longPin + longPin)
    try box.must(
      "\(python) -B \(projectRoot)/Tests/Peers/signing.py keystore \(kdf) 16 > main.json")
    let key = Array(repeatElement([0, 7] as [UInt8], count: 4).joined())
    // Arithmetic keeps a number's bytes in the reverse order.
    let secrets = [Data(longPin.utf8), Data(key + key), Data((key + key).reversed())]
    let command = "pinctl-sign-ethereum --keystore main.json --password-file password --message pin"
    let found = { (call: String, number: Int) in
      let dump = try memory(of: command, at: call, number: number, in: box)
      return secrets.map { dump.range(of: $0) != nil }
    }
    // Its last call for random bytes is to blind the key, which it has just opened.
    let last = try box.must("strace -e trace=getrandom \(command)").err.ranges(of: "getrandom")
      .count
    #expect(try found("getrandom", last).prefix(2) == [true, true], "the search works")
    #expect(try found("exit_group", 1) == [false, false, false])
  }

  @Test(.enabled(if: binaries != debugBinaries, "only the release build chooses its pages"))
  func hugePagesThatComeSlowlyAreGivenUp() throws {
    let slowly = "strace -f -e trace=madvise -e inject=madvise:delay_exit=3ms"
    let run = try Sandbox(wallet: "").must("\(slowly) pinctl verify", rightPin)
    #expect(run.err.contains("MADV_NOHUGEPAGE"))
  }

  @Test(arguments: ["pinctl status", "pinctl-sign-ethereum --version"])
  func coreDumpsAreOff(command: String) throws {
    let box = try Sandbox(wallet: "")
    let trace = try box.must("strace -e trace=prctl,prlimit64 \(command)").err
    #expect(trace.contains("PR_SET_DUMPABLE, SUID_DUMP_DISABLE) = 0"))
    #expect(trace.contains("RLIMIT_CORE, {rlim_cur=0, rlim_max=0}"))
  }
}
