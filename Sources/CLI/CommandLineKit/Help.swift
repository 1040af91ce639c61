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

  /// Without `showingAll`, a program lists only its common commands.
  package func help(
    showingAll: Bool = false, width: Int = Descriptor.standardOutput.windowSize?.columns ?? 80
  ) -> String {
    let width = min(max(width, 40), 100)
    let isShort = !showingAll && command.subcommands.contains(where: \.isCommon)
    var blocks = [
      "EXAMPLE:\n  " + command.example, wrap("OVERVIEW: " + command.summary, width: width),
    ]
    if !command.details.isEmpty, !isShort { blocks.append(wrap(command.details, width: width)) }
    blocks.append("USAGE: " + wrap(usage, width: width, indent: 7))
    let sections: [(String, [(String, String)])] =
      [("ARGUMENTS", command.argumentRows)] + command.subcommandSections(onlyCommon: isShort)
      + (isShort ? [] : command.optionSections)
    let indent = min(command.subcommands.isEmpty ? 26 : 18, width / 3)
    for (title, rows) in sections where !rows.isEmpty {
      let lines = rows.map { label, text in
        let fits = label.count + 4 <= indent
        let start =
          fits ? ("  " + label).padded(to: indent) : "  \(label)\n" + "".padded(to: indent)
        return start + wrap(text, width: width, indent: indent)
      }
      blocks.append(([title + ":"] + lines).joined(separator: "\n"))
    }
    if isShort {
      let more =
        "'\(fullName) help COMMAND' explains one, and '\(fullName) help --all' lists the rest."
      blocks.append(wrap(more, width: width))
    }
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

  /// A section for each heading in the order of first use, then the general options, and then the rare.
  var optionSections: [(String, [(String, String)])] {
    let headed = options.filter { !$0.isRare && $0.heading != nil }
    var headings: [String?] = []
    for heading in headed.map(\.heading) + [nil] + options.filter(\.isRare).map(\.heading)
    where !headings.contains(heading) {
      headings.append(heading)
    }
    return headings.map { heading in
      (heading?.uppercased() ?? "OPTIONS", rows(for: options.filter { $0.heading == heading }))
    }
  }

  func subcommandSections(onlyCommon: Bool) -> [(String, [(String, String)])] {
    var sections: [(String, [(String, String)])] = []
    for command in subcommands where command.isCommon || !onlyCommon {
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
