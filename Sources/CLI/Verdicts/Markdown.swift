import PlainText

extension Results {
  /// For a CI job's summary.
  package var markdown: String {
    let rows = all.map {
      "| \($0.name) | \($0.verdict == .failed ? "**failed**" : $0.verdict.rawValue) | \($0.evidence.asMarkdown) |"
    }
    var parts = [
      "## " + title, summary.asMarkdown,
      facts.map { "- \($0.label): \($0.text.asMarkdown)" }.joined(separator: "\n"),
      (["| Scenario | Verdict | Evidence |", "|---|---|---|"] + rows).joined(separator: "\n"),
    ]
    for result in all where result.verdict == .failed && result.mend != nil {
      parts += ["### " + result.name, result.mend?.asMarkdown ?? ""]
      // Nothing in an indented block can end it.
      for (heading, lines) in result.blocks {
        parts += [heading + ":", lines.map { "    " + $0.visible }.joined(separator: "\n")]
      }
    }
    return parts.joined(separator: "\n\n") + "\n"
  }
}
