import TestSupport

/// One fault at one system call.
struct Injection {
  let fault: Fault
  let point: String
}

extension Sandbox {
  /// With `--thorough`, every fault at every call. Otherwise a kill before each rename and removal, which
  /// shows every state that a crash can leave, and one more fault from each class of equal calls: those
  /// that do the same job on the same file.
  func injections(for sweep: Sweep) throws -> [Injection] {
    let all = try numberedCalls(of: sweep.command, calls: Fault.changes + "|" + Fault.reads)
    let faults = { (call: TracedCall) in
      Fault.all.filter { ($0.calls == Fault.reads) == ["openat", "read"].contains(call.name) }
    }
    guard !(isThorough && sweep.takesEveryFault) else {
      return all.flatMap { point, call in faults(call).map { Injection(fault: $0, point: point) } }
    }

    // Checking a PIN is the same code in every row, so the rows that are about it speak for the others.
    let checkEnd = all.indices.filter {
      all[$0].call.file == ".lockout.tmp" && all[$0].call.changesAName
    }
    .dropFirst().first
    let skipsCheck = !sweep.isAboutCounting && sweep.command.contains("--pin-file")
    let checking =
      /\.?(lockout|\.counter|keys|\.enrolment|lock|pin|state|(default|file)(@\w+)?|boot_id|maps|possible)(\.tmp)?/
    let calls = all.enumerated().filter { index, each in
      !(skipsCheck && index <= checkEnd ?? -1 && each.call.file.wholeMatch(of: checking) != nil)
    }.map(\.element)

    // The same goes for making and retiring an enrolment, where the others take one fault for each class.
    let isKilled = { (call: TracedCall) in
      call.changesAName
        && (sweep.isAboutCounting || sweep.isAboutEnrolling
          || !["lockout", "counter", "enrolment"].contains(where: call.file.contains))
    }
    let kill = Fault.crashes[0]
    var injections = calls.filter { isKilled($0.call) }.map {
      Injection(fault: kill, point: $0.point)
    }
    // Rows differ in which call of a class, and which fault, they take.
    var random = SeededGenerator(seed: sweep.name.utf8.reduce(0) { $0 + Int($1) })
    let classes = Dictionary(grouping: calls) { "\($0.call.job) \($0.call.file)" }
    let takesAll = sweep.name == "verify" && sweep.backend == .file
    for (_, members) in classes.sorted(by: { $0.key < $1.key }) {
      for (point, call) in takesAll ? members : Array(members.shuffled(using: &random).prefix(1)) {
        let others = faults(call).filter { $0.injection != kill.injection }
        let fault =
          call.changesAName && !isKilled(call) ? kill : others.randomElement(using: &random)
        injections += fault.map { [Injection(fault: $0, point: point)] } ?? []
      }
    }
    return injections
  }
}
