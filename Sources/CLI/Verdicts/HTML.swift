import PlainText

extension Results {
  /// One page that runs no script, and fetches nothing.
  package var html: String {
    let rows = all.map {
      "<tr><th>\($0.name)</th><td class=\"\($0.verdict.rawValue)\">\($0.verdict.rawValue)</td><td>\($0.evidence.asMarkup)</td></tr>"
    }
    let details = all.filter { !$0.blocks.isEmpty }.map { result in
      let blocks = result.blocks.map {
        "<h3>\($0)</h3><pre>\($1.map(\.asMarkup).joined(separator: "\n"))</pre>"
      }
      return "<h2>\(result.name)</h2>" + (result.mend.map { "<p>\($0.asMarkup)</p>" } ?? "")
        + blocks.joined()
    }
    return """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>\(title)</title><style>\(Results.style)</style></head><body>
      <h1>\(title)</h1><p class="\(hasPassed ? "held" : "failed")">\(summary.asMarkup)</p>
      <dl>\(facts.map { "<dt>\($0.label)</dt><dd>\($0.text.asMarkup)</dd>" }.joined())</dl>
      <table><tr><th>Scenario</th><th>Verdict</th><th>Evidence</th></tr>
      \(rows.joined(separator: "\n"))</table>
      \(guessTimes.isEmpty ? "" : Plot(times: guessTimes, limit: limit).html)
      \(details.joined(separator: "\n"))</body></html>

      """
  }

  private static let style: String = """
    body{font:16px/1.45 sans-serif;color:#1f2328;background:#fff;max-width:52em;margin:2em auto;padding:0 1em}
    dl{display:grid;grid-template-columns:auto 1fr;gap:0 1em}dd{margin:0;overflow-wrap:anywhere}dt{font-weight:bold}
    table{border-collapse:collapse}th,td{border-top:1px solid #d0d7de;padding:.4em .8em .4em 0;text-align:left;vertical-align:top}
    th,td[class]{white-space:nowrap}.held{color:#116329}.failed{color:#b3151f;font-weight:bold}.expected,.not-tested{color:#7d4e00}
    pre{background:#f6f8fa;padding:.8em;white-space:pre-wrap;overflow-wrap:anywhere}h3{font-size:1em}svg{width:100%;font-size:13px}
    """
}

/// Guesses against time, as steps. A wait is a flat stretch.
private struct Plot {
  let times: [Double]
  let limit: Int?

  private var lastTime: Double { max(times.last ?? 0, 1) }

  private func x(_ time: Double) -> String { (60 + 620 * time / lastTime).inHundredths }
  private func y(_ count: Int) -> String {
    (230 - 200 * Double(count) / Double(max(times.count, limit ?? 0))).inHundredths
  }

  private func label(_ text: String, _ x: String, _ y: String, anchor: String = "end") -> String {
    "<text x=\"\(x)\" y=\"\(y)\" dy=\"4\" text-anchor=\"\(anchor)\">\(text)</text>"
  }

  private func words(_ seconds: Double) -> String {
    seconds < 60 ? seconds.inHundredths + "s" : duration(seconds: Int(seconds))
  }

  var html: String {
    let steps = times.enumerated().map { "H\(x($1))V\(y($0 + 1))" }.joined()
    let dots = times.enumerated().map { "<circle cx=\"\(x($1))\" cy=\"\(y($0 + 1))\" r=\"3.5\"/>" }
      .joined()
    let waits = zip(times, times.dropFirst()).map { $1 - $0 }.filter { $0 > 0 }.map(words)
    let limitLine = limit.map {
      "<path d=\"M50 \(y($0))H690\" stroke=\"#b3151f\" stroke-dasharray=\"6 4\"/>"
        + label("\($0) allowed", "696", y($0), anchor: "start")
    }
    return """
      <h2>Guesses against time</h2>
      <svg viewBox="0 0 790 260" role="img" aria-label="\(counted(times.count, "guess", plural: "guesses")) in \(words(times.last ?? 0))">
      <path d="M50 20V230H690" fill="none" stroke="#57606a"/>\(limitLine ?? "")
      <path d="M60 230\(steps)H690" fill="none" stroke="#0550ae" stroke-width="2"/><g fill="#0550ae">\(dots)</g>
      \(label("0", "42", y(0)))\(label("\(times.count)", "42", y(times.count)))
      \(label("0s", x(0), "246", anchor: "middle"))\(label(words(lastTime), x(lastTime), "246", anchor: "middle"))</svg>
      <p>Each dot is a guess that was checked. \(waits.isEmpty ? "There was no wait between them." : "The waits: \(waits.joined(separator: ", ")).")</p>
      """
  }
}
