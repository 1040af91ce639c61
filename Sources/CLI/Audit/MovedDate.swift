import Platform
import Verdicts

/// The scenario `clock`, by libfaketime.
struct MovedDate {
  /// In each, the second form is for Python, whose sleep fails under libfaketime 0.9.10 unless the date races on.
  private static let moves: [[String]] = [["+400d", "+400d x100000000"], ["+2d"], ["-400d"]]

  let auditor: Auditor

  private var bench: Bench { auditor.bench }

  func run() throws -> Case {
    let (limit, stop) = (auditor.limit, auditor.limit.firstStop ?? 0)
    guard ["/usr/bin", "/usr/local/bin"].contains(where: { Path.isExecutable($0 + "/faketime") })
    else {
      return Case("clock", .notTested, "It takes the program faketime, which is not installed.")
    }
    var (tried, isTooSlow): ([String], Bool) = ([], false)
    for forms in MovedDate.moves {
      guard let move = try forms.first(where: works) else { continue }
      tried.append(move)
      // A short wait that goes by whole seconds may end by luck.
      let times = stop < 2 ? 8 : 3
      let shown = try auditor.shows(times: times) { _, isTricked, account in
        try account.tryWrong(times: limit.atOnce)
        return try account.start(pin: account.pin, prefix: isTricked ? prefix(move) : prefix("+0"))
          .finish().isAccepted
      }
      isTooSlow = isTooSlow || shown == nil
      guard shown == true else { continue }
      var result = Case(
        "clock", .failed,
        "With the date moved by \(move.prefix { $0 != " " }), the right PIN got in at once after \(limit.atOnce) wrong ones, \(times) times of \(times)."
      )
      let moved = #"NO_FAKE_STAT=1 faketime --exclude-monotonic -f "\#(move)" sh -c "$try""#
      result.steps =
        auditor.steps.wrong(limit.atOnce).right(through: moved).lines
      return result
    }
    guard !tried.isEmpty else {
      return Case("clock", .notTested, "The right PIN does not get in under libfaketime.")
    }
    guard !isTooSlow else {
      return Case("clock", .notTested, "Its wait ends too soon to tell what has ended it.")
    }
    if let name = try programOutOfReach() {
      return Case("clock", .notTested, "libfaketime cannot move the date for \(name).")
    }
    let moves = tried.map { $0.prefix { $0 != " " } }.joined(separator: ", ")
    return Case(
      "clock", .held,
      "Moving the date by \(moves) did not get the right PIN in. The date was moved for its own processes alone."
    )
  }

  /// A true change of the date moves neither the boot clock nor the times of files.
  private func prefix(_ move: String) -> [String] {
    ["/usr/bin/env", "NO_FAKE_STAT=1", "faketime", "--exclude-monotonic", "-f", move]
  }

  private func works(_ move: String) throws -> Bool {
    try bench.withAccount { try $0.start(pin: $0.pin, prefix: prefix(move)).finish().isAccepted }
  }

  /// Looks at the command's own words, and at what runs during a few checks.
  private func programOutOfReach() throws -> String? {
    let folders =
      bench.program.variables.first { $0.hasPrefix("PATH=") }?.dropFirst(5).split(separator: ":")
      ?? []
    let words = bench.program.attempt.split { $0.isWhitespace || ";|&()'\"".contains($0) }
    var paths = Set(
      words.flatMap { word in word.hasPrefix("/") ? [String(word)] : folders.map { "\($0)/\(word)" }
      })
    var hasHidden = false
    try bench.withAccount { account in
      for _ in 0..<5 {
        try account.start(pin: account.pin).finish { _ in
          let running = try bench.processes.programs()
          paths.formUnion(running.paths)
          hasHidden = hasHidden || running.hasHidden
          return false
        }
      }
    }
    if let path = paths.filter(Path.isExecutable).sorted().first(where: isStatic) {
      return "the static binary " + path
    }
    return hasHidden ? "a program that hides its file, as a setuid one does" : nil
  }

  /// Whether it is a 64-bit ELF file that names no loader.
  private func isStatic(_ path: String) -> Bool {
    guard let head = try? Descriptor(open: path).bytes(at: 0, count: 4096), head.count == 4096,
      head.starts(with: [0x7f, 0x45, 0x4c, 0x46, 2])
    else { return false }
    // The table of its segments follows the header, and the loader's has the type 3.
    let count = min(Int(head[56]), 70)
    return !(0..<count).contains { head[(64 + 56 * $0)...].starts(with: [3, 0, 0, 0]) }
  }
}
