extension CommandPath {
  /// The manual page in roff. `sections` follow the commands, each a title and its rows.
  package func manual(version: String, sections: [(String, [(String, String)])] = []) -> String {
    var lines = [
      ".TH \(roff(command.name.uppercased())) 1 \"\" \"\(command.name) \(version)\" \"User Commands\"",
      ".nh", ".ad l",
      ".SH NAME", "\(roff(command.name)) \\- \(roff(command.summary))",
      ".SH SYNOPSIS", roff(usage), ".SH DESCRIPTION", roff(command.details),
      command.subcommands.isEmpty ? ".SH OPTIONS" : ".SH COMMANDS",
    ]
    for path in all where path.command.subcommands.isEmpty {
      let command = path.command
      if !path.parents.isEmpty {
        lines += [".SS " + roff(path.usage), roff("\(command.summary) \(command.details)")]
      }
      lines += rows(command.argumentRows + command.optionRows.dropLast())
      lines += [".PP", "Example:", ".B " + roff(command.example)]
    }
    for (title, entries) in sections { lines += [".SH " + title] + rows(entries) }
    return lines.joined(separator: "\n") + "\n"
  }

  private func rows(_ rows: [(String, String)]) -> [String] {
    rows.flatMap { [".TP", ".B " + roff($0), roff($1)] }
  }

  private func roff(_ text: String) -> String {
    let escapes: [Character: String] = [
      "\\": "\\e", "-": "\\-", "'": "\\(aq", "\"": "\\(dq", "~": "\\(ti",
    ]
    return (text.hasPrefix(".") ? "\\&" : "") + text.map { escapes[$0] ?? String($0) }.joined()
  }
}
