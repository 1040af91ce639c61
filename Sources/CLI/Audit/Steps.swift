import PlainText

/// Lines for a shell, with which a reader can see a failure for themselves.
struct Steps {
  static let rightPin: String = "482915"
  static let wrongPin: String = "650183"

  private let program: Program
  private(set) var lines: [String]

  init(_ program: Program) {
    self.program = program
    // The values may be secret, and are the reader's own anyway.
    let names = program.variables.map { $0.prefix { $0 != "=" } }.sorted()
    let variables =
      (names.map { #"\#($0)="$\#($0)""# } + [#"HOME="$box""#]
        + Bench.folders.map { #"\#($0)="$box/\#($1)""# })
    let typing = program.wantsTerminal ? #"echo "Type $1";"# : #"echo "$1" |"#
    lines = [
      #"box=$(mktemp -d); (cd "${box:?}" && mkdir -p \#(Bench.folders.map(\.path).joined(separator: " ")))"#,
      #"give() { \#(typing) (cd "${box:?}" && env -i \#(variables.joined(separator: " ")) AUDIT_PIN="$1" try="$try" $through sh -c "$2"); }"#,
      "through= try=\(program.attempt.inShellQuotes)",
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
