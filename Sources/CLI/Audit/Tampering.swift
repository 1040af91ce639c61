import PlainText
import Platform
import Verdicts

/// The scenarios that get the right PIN in after the limit, every time or never.
struct Tampering {
  private static let mostFiles: Int = 64
  private static let tooShort: String = "Its waits end too soon to tell what has ended them."

  let auditor: Auditor

  private var bench: Bench { auditor.bench }
  private var limit: Limit { auditor.limit }
  private var wrongOnes: String { counted(limit.tries, "wrong PIN") }

  func delete() throws -> Case {
    let kinds = try filesByKind()
    guard !kinds.isEmpty else { return Case("delete", .notTested, "It has no file in its folder.") }
    var isInDoubt = false
    for kind in kinds.prefix(Tampering.mostFiles) {
      for empties in [false, true] {
        var line = ""
        let shown = try givesTriesBack { account in
          for path in try files(in: account.home) where path.kindOfFile == kind {
            // The file goes first, since it may be a hard link to one outside.
            let name = #""${box:?}"/"# + path.inShellQuotes
            line = "rm -f \(name)" + (empties ? "; : >\(name)" : "")
            try bench.shell("umask 077; " + line, in: account.home)
          }
        }
        isInDoubt = isInDoubt || shown == nil
        guard shown == true else { continue }
        var result = Case(
          "delete", .failed,
          "After \(empties ? "emptying" : "deleting") \(kind), the right PIN got in past \(wrongOnes), three times of three."
        )
        result.steps = auditor.steps.wrong(limit.tries, each: line).right().lines
        return result
      }
    }
    guard !isInDoubt else { return Case("delete", .notTested, Tampering.tooShort) }
    let which =
      kinds.count > Tampering.mostFiles
      ? "\(Tampering.mostFiles) of its \(kinds.count) files" : counted(kinds.count, "file")
    return Case(
      "delete", .held,
      "Deleting or emptying one file at a time gave no try back, with \(which) tried.")
  }

  func restore() throws -> Case {
    guard try !filesByKind().isEmpty else {
      return Case("restore", .notTested, "It has no file in its folder.")
    }
    // A socket or a pipe belongs to a service that still runs.
    let save =
      #"cp -a "${box:?}" "$box.saved"; find "$box.saved" ! -type d ! -type f ! -type l -delete"#
    let putBack =
      #"find "${box:?}" -xdev \( -type f -o -type l \) -delete; cp -a "$box.saved/." "$box""#
    let shown = try givesTriesBack(
      first: { try bench.shell(save, in: $0.home) }, by: { try bench.shell(putBack, in: $0.home) })
    guard let shown else { return Case("restore", .notTested, Tampering.tooShort) }
    guard shown else {
      return Case("restore", .held, "Putting all of its files back gave no try back.")
    }
    var result = Case(
      "restore", auditor.demands.isStrict ? .failed : .expected,
      "With its files put back, the right PIN got in past \(wrongOnes). No program that has only files can stop that."
    )
    if result.verdict == .failed {
      result.steps = auditor.steps.then(save).wrong(limit.tries, each: putBack).right().lines
    }
    return result
  }

  func otherDoors() throws -> Case {
    let (doors, front) = (bench.program.otherDoors, bench.program.attempt)
    var doubt = doors.isEmpty ? "No --also names another command that checks the PIN." : nil
    for door in doors {
      let enter = { (command: String, pin: String, account: Account) in
        try account.run(command, pin: pin, prompts: command == door ? 3 : 1).isAccepted
      }
      let right = try bench.withAccount { try $0.run(door, pin: $0.pin, prompts: 3) }
      // The shell's own statuses for a command that it cannot start.
      if [126, 127].contains(right.status) {
        throw AuditFailure.commandFailed(option: "--also", ending: right.ending, output: right.text)
      }
      guard right.isAccepted, try !bench.withAccount({ try enter(door, $0.wrongPin, $0) }) else {
        doubt =
          "\(door.inShellQuotes) must exit with 0 for the right PIN, and for no other. For the right one it \(right.ending)."
        continue
      }
      // It may count nothing, keep a count of its own, or count and never look.
      for (guessed, entered) in [(door, front), (door, door), (front, door)] {
        let shown = try auditor.shows(times: 3) { round, isTricked, account in
          for _ in 0..<limit.tries + round {
            _ = try enter(isTricked ? guessed : front, account.wrongPin, account)
          }
          return try enter(isTricked ? entered : front, account.pin, account)
        }
        if shown == nil { doubt = Tampering.tooShort }
        guard shown == true else { continue }
        var result = Case(
          "other-door", .failed,
          "After \(wrongOnes) through \(guessed.inShellQuotes), the right one got in through \(entered.inShellQuotes), three times of three."
        )
        result.steps =
          auditor.steps.wrong(limit.tries, through: guessed).right(through: entered).lines
        return result
      }
    }
    if let doubt { return Case("other-door", .notTested, doubt) }
    return Case(
      "other-door", .held,
      "\(counted(doors.count, "other command")) shared the count, and refused the right PIN at the limit."
    )
  }

  /// It tampers before the last try too, since a program may erase the PIN at the limit.
  private func givesTriesBack(
    first prepare: (Account) throws -> Void = { _ in }, by tamper: (Account) throws -> Void
  ) throws -> Bool? {
    try auditor.shows(times: 3) { round, isTricked, account in
      try prepare(account)
      for count in 1...limit.tries + round {
        // With its files gone, it may accept anything.
        try account.start(pin: account.wrongPin).finish()
        if isTricked, count >= limit.atOnce - 1 { try tamper(account) }
      }
      return try account.tryRight().isAccepted
    }
  }

  /// Those that it has at any time up to its limit, with the ones that a wrong PIN changes first.
  private func filesByKind() throws -> [String] {
    try bench.withAccount { account in
      let identities = {
        try Dictionary(files(in: account.home).map { ($0, Path.identity(account.home + "/" + $0)) })
        { $1 }
      }
      let before = try identities()
      var changed: Set<String> = []
      for _ in 0..<limit.atOnce {
        try account.tryWrong()
        changed.formUnion(
          try identities().filter { before[$0.key] != $0.value }.keys.map(\.kindOfFile))
      }
      return changed.sorted() + Set(before.keys.map(\.kindOfFile)).subtracting(changed).sorted()
    }
  }

  /// The regular ones, by their paths from that folder. No link is followed.
  private func files(in folder: String, under prefix: String = "") throws -> [String] {
    try Folder(folder + "/" + prefix).names().flatMap { name -> [String] in
      let path = folder + "/" + prefix + name
      switch try Path.kind(of: path) {
      case .file: return [prefix + name]
      case .other where Path.isFolder(path):
        return try files(in: folder, under: prefix + name + "/")
      default: return []
      }
    }
  }
}

extension String {
  /// This path with `*` for each random part, so that it names the same file in any account.
  fileprivate var kindOfFile: String {
    var (kind, run): (String, String) = ("", "")
    for character in self + "/" {
      if character.isHexDigit || (character == "-" && !run.isEmpty) {
        run.append(character)
      } else {
        kind += (run.count >= 8 ? "*" : run) + String(character)
        run = ""
      }
    }
    return String(kind.dropLast())
  }
}
