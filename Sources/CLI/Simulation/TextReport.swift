import Pin
import PlainText

/// A run, for people.
package struct TextReport {
  private let sweep: Simulation.Sweep?
  private let exposure: Exposure
  private let judgement: Judgement

  package init(sweep: Simulation.Sweep?, exposure: Exposure, judgement: Judgement) {
    self.sweep = sweep
    self.exposure = exposure
    self.judgement = judgement
  }

  /// The summary is one line however long, so that `tail -n 1` gets all of it.
  package var text: String {
    [scenarioTable, gateTable, chart, figures, [judgement.summary]].filter { !$0.isEmpty }
      .map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
  }

  private var scenarioTable: [String] {
    let rows = judgement.scenarios.map { finding, ruling in
      (
        ruling.name, finding.scenario.summary,
        finding.wasCutOff ? "no limit" : "\(finding.guessesChecked)",
        ruling.failure.map { "FAILED: " + $0 } ?? (finding.held ? "held" : "not held (expected)")
      )
    }
    return ([("SCENARIO", "THE GUESSER", "CHECKED", "RESULT")] + rows).map {
      $0.padded(to: 16) + $1.padded(to: 28) + $2.padded(to: 10) + $3
    }
  }

  private var gateTable: [String] {
    let rows = judgement.gates.map {
      ($0.name, $0.failure.map { "FAILED: " + $0 } ?? "passed: " + $0.detail)
    }
    return rows.isEmpty ? [] : ([("GATE", "RESULT")] + rows).map { $0.padded(to: 21) + $1 }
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
    ["Odds that the tries hit a random six-digit PIN: 1 in \(grouped(exposure.odds))."]
      + offlineFigures + exposure.protection.wrapped(to: 80)
  }

  private var offlineFigures: [String] {
    guard exposure.offlineGPUSeconds != nil else {
      return ["A copy of the wallet's folders allows no offline guessing."]
    }
    let time = { (guesses: Double) in rough(seconds: exposure.gpuSeconds(forGuesses: guesses)) }
    let tenLetters = (0..<10).reduce(1.0) { count, _ in count * 26 }
    let rows = [
      ("Eight digits", time(1e8)), ("A passcode of ten random letters", time(tenLetters)),
      ("The system service as backend", "no guessing from a copy of the home"),
      ("The TPM or a server as backend", "no offline guessing"),
    ]
    let lead =
      "With a copy of both folders, trying every six-digit PIN offline takes as little as "
      + "\(time(1e6)) on one GPU (an estimate). Compare:"
    let passcodeNote = "This wallet has a passcode, whose strength pinctl cannot know."
    return lead.wrapped(to: 80) + rows.map { "  " + $0.padded(to: 35) + $1 }
      + (exposure.settings.pinKind == .passcode ? [passcodeNote] : [])
  }

  /// In the largest unit of which there are at least two, since it is only an estimate.
  private func rough(seconds: Double) -> String {
    let units: [(name: String, seconds: Double)] = [
      ("year", 365.25 * 86_400), ("day", 86_400), ("hour", 3600), ("minute", 60),
    ]
    let unit = units.first { seconds >= 2 * $0.seconds } ?? ("second", 1)
    return "\(grouped(Int((seconds / unit.seconds).rounded()))) \(unit.name)s"
  }

  private func grouped(_ number: Int) -> String {
    number < 1000
      ? "\(number)" : grouped(number / 1000) + "," + String(1000 + number % 1000).dropFirst()
  }
}
