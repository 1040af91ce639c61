import PlainText
import Platform

extension CommandPath {
  package var usage: String {
    var parts = [fullName]
    if !command.subcommands.isEmpty { parts.append("COMMAND") }
    parts += command.arguments.map { $0.isOptional ? "[\($0.name)]" : $0.name }
    parts.append("[OPTIONS]")
    if let tail = command.tail {
      parts.append(tail.isOptional ? "[-- \(tail.name)]" : "-- \(tail.name)")
    }
    return parts.joined(separator: " ")
  }

  /// The two lines that follow a usage error.
  package var usageAdvice: String { "Usage: \(usage)\nHint: See '\(fullName) --help'.\n" }

  package func help(width: Int = Descriptor.standardOutput.windowSize?.columns ?? 80) -> String {
    let width = min(max(width, 40), 100)
    var blocks = [wrap("OVERVIEW: " + command.summary, width: width)]
    if !command.details.isEmpty { blocks.append(wrap(command.details, width: width)) }
    blocks.append("USAGE: " + wrap(usage, width: width, indent: 7))
    let sections: [(String, [(String, String)])] =
      [("ARGUMENTS", command.argumentRows)] + command.optionSections + command.subcommandSections
    let indent = min(26, width / 3)
    for (title, rows) in sections where !rows.isEmpty {
      let lines = rows.map { label, text in
        let fits = label.count + 4 <= indent
        let start =
          fits ? ("  " + label).padded(to: indent) : "  \(label)\n" + "".padded(to: indent)
        return start + wrap(text, width: width, indent: indent)
      }
      blocks.append(([title + ":"] + lines).joined(separator: "\n"))
    }
    blocks.append("EXAMPLE:\n  " + command.example)
    return blocks.joined(separator: "\n\n") + "\n"
  }
}

extension Invocation {
  /// What to print instead of running a command, if that was asked for.
  package var helpOrVersion: String? {
    has(.help) ? path.help() : has(.version) ? "\(path.root.name) \(productVersion)\n" : nil
  }
}

extension Command {
  var argumentRows: [(String, String)] {
    (arguments + [tail].compactMap { $0 }).map { ($0.name, $0.help + $0.completion.note) }
  }

  /// A section for each heading, in the order of first use, and then the general options.
  var optionSections: [(String, [(String, String)])] {
    var headings: [String] = []
    for case let heading? in options.map(\.heading) where !headings.contains(heading) {
      headings.append(heading)
    }
    return (headings + [nil]).map { heading in
      (heading?.uppercased() ?? "OPTIONS", rows(for: options.filter { $0.heading == heading }))
    }
  }

  var subcommandSections: [(String, [(String, String)])] {
    var sections: [(String, [(String, String)])] = []
    for command in subcommands {
      let title = command.heading.uppercased()
      if sections.last?.0 != title { sections.append((title, [])) }
      sections[sections.count - 1].1.append((command.name, command.summary))
    }
    return sections
  }

  var optionRows: [(String, String)] { rows(for: options) }

  private func rows(for options: [Option]) -> [(String, String)] {
    options.map {
      ($0.name == Option.help.name ? "-h, --help" : $0.synopsis, $0.help + $0.completion.note)
    }
  }
}

extension Completion {
  fileprivate var note: String {
    guard case .choices(let choices) = self else { return "" }
    return " One of: \(choices.joined(separator: ", "))."
  }
}

private func wrap(_ text: String, width: Int, indent: Int = 0) -> String {
  text.wrapped(to: width - indent).joined(separator: "\n" + "".padded(to: indent))
}
