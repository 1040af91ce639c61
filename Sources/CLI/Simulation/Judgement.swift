import PlainText

/// What the command line demands of a run.
package struct Demands {
  /// Every scenario must hold, even one that the backend is not meant to stop.
  package var isStrict: Bool = false
  package var maxGuesses: Int?
  package var maxLimit: Int?
  package var minSeconds: Int?
  package var minOfflineSeconds: Int?

  package init() {}
}

/// Whether one scenario or one gate passed.
package struct Ruling {
  package let name: String
  /// What was found, for a reader of the report.
  package let detail: String
  /// Why it fails the run, if it does.
  package let failure: String?

  package var passed: Bool { failure == nil }
}

/// A run, judged once. The text, the JSON, the JUnit report and the exit status all come from here,
/// so that they cannot disagree.
package struct Judgement {
  package let scenarios: [(finding: Finding, ruling: Ruling)]
  /// The demands on the settings themselves.
  package private(set) var gates: [Ruling] = []
  /// Set if `--max-guesses` could pass only because the run was too short to reach the limit.
  package private(set) var warning: String?

  package init(_ findings: [Finding], exposure: Exposure, demands: Demands) {
    scenarios = findings.map { ($0, Judgement.judge($0, by: demands)) }
    let limit = exposure.settings.policy.limit

    if let most = demands.maxLimit {
      addGate(
        "max-limit", "the limit is \(limit)", failsAs: limit > most ? "more than \(most)" : nil)
    }
    if let least = demands.minSeconds {
      let seconds = exposure.secondsForAllTries
      addGate(
        "min-seconds", "all tries take \(counted(seconds, "second"))",
        failsAs: seconds < least ? "less than \(least)" : nil)
    }
    if let least = demands.minOfflineSeconds {
      let seconds = exposure.offlineGPUSeconds
      addGate(
        "min-offline-seconds",
        seconds.map { "all PINs take about \(counted($0, "second")) offline" }
          ?? "the backend stops offline guessing",
        failsAs: seconds ?? .max < least ? "less than \(least)" : nil)
    }
    // The throwaway wallet gets a new enrolment, so no scenario can show this.
    if exposure.isOutdated {
      addGate(
        "enrolment", "the wallet has an old TPM index", failsAs: "which allows offline guessing")
    }

    let mostChecked = findings.filter(\.expected).map(\.guessesChecked).max() ?? 0
    if let most = demands.maxGuesses, limit > most, mostChecked < limit {
      warning =
        "The policy allows \(limit) guesses, and this run could show only \(mostChecked), so "
        + "--max-guesses \(most) does not judge it. --max-limit \(most) does."
    }
  }

  package var passed: Bool { failures.isEmpty }

  /// How the run ended, and what it did not stop.
  package var summary: String {
    let tolerated = scenarios.filter { !$0.finding.held && $0.ruling.passed }.map(\.ruling.name)
    let ruling = passed ? "Passed." : "Failed: " + failures.joined(separator: "; ") + "."
    guard !tolerated.isEmpty else { return passed ? "Passed: every scenario held." : ruling }
    return "\(ruling) Not stopped by this backend: \(tolerated.joined(separator: ", "))."
  }

  private var failures: [String] {
    scenarios.compactMap { _, ruling in ruling.failure.map { "scenario \(ruling.name) \($0)" } }
      + gates.compactMap(\.failure)
  }

  private mutating func addGate(_ name: String, _ detail: String, failsAs shortfall: String?) {
    gates.append(Ruling(name: name, detail: detail, failure: shortfall.map { "\(detail), \($0)" }))
  }

  private static func judge(_ finding: Finding, by demands: Demands) -> Ruling {
    var failure: String?
    if !finding.held {
      if finding.expected || demands.isStrict { failure = "did not hold" }
    } else if let most = demands.maxGuesses, finding.expected, finding.guessesChecked > most {
      failure = "checked \(finding.guessesChecked) guesses, more than \(most)"
    }
    return Ruling(
      name: finding.scenario.rawValue,
      detail: finding.wasCutOff ? "no limit" : "\(finding.guessesChecked) guesses checked",
      failure: failure)
  }
}
