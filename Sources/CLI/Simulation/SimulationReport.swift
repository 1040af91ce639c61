import PlainText
import Platform

extension Simulation {
  /// What a guesser at pinctl itself gets: the sweep's count, or else the limit.
  private var onlineGuesses: Int { sweep?.times.count ?? settings.policy.limit }

  package var offlineSeconds: Int { hashNanoseconds / (Instant.second / Simulation.sixDigitPins) }

  package func text(maxGuesses: Int?) -> String {
    ([table(maxGuesses: maxGuesses), chart, figures].filter { !$0.isEmpty })
      .map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  /// Scenarios that this backend is not meant to stop, and did not, are skipped tests.
  /// All of the text is our own, so none of it needs escaping.
  package func junit(maxGuesses: Int?) -> String {
    let cases = findings.map { finding in
      let verdict =
        finding.fault(maxGuesses: maxGuesses).map { "<failure message=\"\($0)\"/>" }
        ?? (finding.held ? "" : "<skipped message=\"not stopped by this backend\"/>")
      return """
          <testcase classname="pinctl.\(settings.backend.kind.name)" name="\(finding.scenario.rawValue)">\
        \(verdict)<system-out>\(finding.guessesChecked) guesses checked</system-out></testcase>

        """
    }
    let failures = findings.count { $0.fault(maxGuesses: maxGuesses) != nil }
    let skipped = findings.count { !$0.held && !$0.expected }
    return """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuite name="pinctl simulate" tests="\(findings.count)" failures="\(failures)" errors="0" skipped="\(skipped)">
      \(cases.joined())</testsuite>

      """
  }

  private func table(maxGuesses: Int?) -> [String] {
    let rows = findings.map { finding in
      let verdict =
        finding.fault(maxGuesses: maxGuesses).map { "FAILED: " + $0 }
        ?? (finding.held ? "held" : "not held (expected)")
      return (
        finding.scenario.rawValue, finding.scenario.summary, "\(finding.guessesChecked)", verdict
      )
    }
    return ([("SCENARIO", "THE GUESSER", "CHECKED", "RESULT")] + rows).map {
      $0.padded(to: 16) + $1.padded(to: 28) + $2.padded(to: 9) + $3
    }
  }

  /// One bar for each moment at which guesses were made, thinned out to a dozen.
  private var chart: [String] {
    guard let sweep else { return [] }
    let total = sweep.times.count
    let moments = sweep.times.indices.filter {
      $0 == total - 1 || sweep.times[$0 + 1] > sweep.times[$0]
    }
    let step = (moments.count + 11) / 12
    let bars = moments.enumerated().filter { $0.offset % step == 0 || $0.element == total - 1 }.map
    { _, index in
      "  " + duration(seconds: sweep.times[index]).padded(to: 14)
        + String(repeating: "#", count: max(1, (index + 1) * 40 / total)) + " \(index + 1)"
    }
    let rest =
      sweep.listed > total
      ? ["  The other \(grouped(sweep.listed - total)) were never checked."] : []
    return ["Guesses over time, from a list of \(grouped(sweep.listed)):"] + bars + rest
  }

  private var figures: [String] {
    let cost = settings.cost
    let hours = (offlineSeconds + 1800) / 3600
    let time =
      hours >= 48 ? counted((hours + 12) / 24, "day") : duration(seconds: offlineSeconds / 60 * 60)
    return [
      "Odds of hitting a random six-digit PIN: 1 in \(grouped(Simulation.sixDigitPins / max(1, onlineGuesses))).",
      "Trying them all offline takes \(time) on one core (\(hashNanoseconds / 1_000_000) ms a hash at "
        + "\(cost.mebibytes) MiB, \(cost.passes) passes).",
      settings.backend.kind.protection,
    ].flatMap { $0.wrapped(to: 80) }
  }

  private func grouped(_ number: Int) -> String {
    number < 1000
      ? "\(number)" : grouped(number / 1000) + "," + String(1000 + number % 1000).dropFirst()
  }
}
