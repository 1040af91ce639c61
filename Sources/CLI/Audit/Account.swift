import Platform

/// One account of the program, with a PIN that we have set.
final class Account {
  let home: String
  let pin: String
  private unowned let bench: Bench
  /// A service that it has started may still write to its output.
  private var setup: Run?
  /// When its last wrong guess ended.
  private(set) var lastWrong: Double = now

  init(home: String, pin: String, bench: Bench) {
    (self.home, self.pin, self.bench) = (home, pin, bench)
  }

  var wrongPin: String {
    while true {
      if case let other = bench.program.newPin(), other != pin { return other }
    }
  }

  func setUp() throws {
    let setup = try run(bench.program.setup, pin: pin, prompts: 4)
    self.setup = setup
    guard setup.isAccepted else {
      throw AuditFailure.commandFailed(option: "--setup", ending: setup.ending, output: setup.text)
    }
    let first = try tryRight()
    guard first.isAccepted else {
      throw AuditFailure.pinNotAccepted(pin: pin, ending: first.ending, output: first.text)
    }
  }

  func start(pin: String, behind gate: Descriptor? = nil, prefix: [String] = []) throws -> Run {
    try Run(bench.program.attempt, pin: pin, in: home, on: bench, behind: gate, prefix: prefix)
  }

  func run(_ command: String, pin: String, prompts: Int = 1) throws -> Run {
    let run = try Run(command, pin: pin, in: home, on: bench)
    run.promptsToAnswer = prompts
    return try run.finish()
  }

  func tryRight() throws -> Run { try start(pin: pin).finish() }

  @discardableResult func tryWrong() throws -> Run {
    defer { lastWrong = now }
    let run = try start(pin: wrongPin).finish()
    guard !run.isAccepted else { throw WrongPinAccepted(output: run.text) }
    return run
  }

  /// False if one of them hung, which is a wait too.
  @discardableResult func tryWrong(times: Int) throws -> Bool {
    try (0..<times).allSatisfy { _ in try !tryWrong().wasCutOff }
  }
}

struct WrongPinAccepted: Error {
  let output: String
}
