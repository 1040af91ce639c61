/// Lines for a shell, with which a reader can see a failure for themselves.
struct Steps {
  static let rightPin: String = "482915"
  static let wrongPin: String = "650183"

  private let program: Program
  private(set) var lines: [String]

  init(_ program: Program) {
    self.program = program
    let runner =
      program.wantsTerminal
      ? #"echo "Type $1"; AUDIT_PIN=$1 sh -c "$2""# : #"echo "$1" | AUDIT_PIN=$1 sh -c "$2""#
    lines = [
      #"export HOME="$(mktemp -d)"; unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME; cd"#,
      "give() { \(runner); }; try=\(program.attempt.inShellQuotes)",
      "give \(Steps.rightPin) \(program.setup.inShellQuotes)",
    ]
  }

  func then(_ line: String) -> Steps {
    var more = self
    more.lines.append(line)
    return more
  }

  /// `each` follows each guess.
  func wrong(_ count: Int, through command: String? = nil, each: String? = nil) -> Steps {
    let guess = "give \(Steps.wrongPin) \(command?.inShellQuotes ?? #""$try""#)"
    return then("for n in $(seq \(count)); do \(guess); \(each.map { $0 + "; " } ?? "")done")
  }

  func right(through command: String? = nil) -> Steps {
    then(
      "give \(Steps.rightPin) \(command?.inShellQuotes ?? #""$try""#) && echo 'The right PIN got in.'"
    )
  }
}

extension String {
  package var inShellQuotes: String {
    "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
  }
}
