import PlainText
import Verdicts

/// What the command line demands of a run.
package struct Demands {
  /// Every scenario must hold, even one that the backend is not meant to stop.
  let isStrict: Bool
  package let maxLimit: Int
  let minSeconds: Int?
  let minOfflineSeconds: Int?

  package init(isStrict: Bool, maxLimit: Int, minSeconds: Int?, minOfflineSeconds: Int?) {
    (self.isStrict, self.maxLimit) = (isStrict, maxLimit)
    (self.minSeconds, self.minOfflineSeconds) = (minSeconds, minOfflineSeconds)
  }
}

/// Whether one scenario or one gate passed.
package struct Ruling {
  package let name: String
  /// What was found, for a reader of the report.
  package let detail: String
  /// Why it fails the run, if it does.
  package let failure: String?

  fileprivate var isTolerated: Bool = false

  package var passed: Bool { failure == nil }
  package var verdict: Verdict { !passed ? .failed : isTolerated ? .expected : .held }
}

/// A run, judged once. The text, the JSON, the reports and the exit status all come from here,
/// so that they cannot disagree.
package struct Judgement {
  package let scenarios: [(finding: Finding, ruling: Ruling)]
  /// The demands on the settings themselves.
  package private(set) var gates: [Ruling] = []

  package init(_ findings: [Finding], exposure: Exposure, demands: Demands) {
    scenarios = findings.map { ($0, Judgement.judge($0, by: demands)) }
    let limit = exposure.settings.policy.limit

    addGate(
      "max-limit", "the limit is \(limit)",
      failsAs: limit > demands.maxLimit ? "more than \(demands.maxLimit)" : nil)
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
    if exposure.isUnsafe {
      addGate(
        "enrolment", "the wallet has an old TPM index", failsAs: "which allows offline guessing")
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

  /// One for each scenario and each gate.
  package func results(on backendName: String) -> [Case] {
    let rows = scenarios.map { finding, ruling in
      var result = Case(
        ruling.name, ruling.verdict, "The guesser \(finding.scenario.summary): \(ruling.detail).")
      (result.group, result.seconds) = (backendName, finding.seconds)
      return result
    }
    return rows
      + gates.map {
        var result = Case($0.name, $0.verdict, $0.failure ?? $0.detail)
        result.group = "gates"
        return result
      }
  }

  private var failures: [String] {
    scenarios.compactMap { _, ruling in ruling.failure.map { "scenario \(ruling.name) \($0)" } }
      + gates.compactMap(\.failure)
  }

  private mutating func addGate(_ name: String, _ detail: String, failsAs shortfall: String?) {
    gates.append(Ruling(name: name, detail: detail, failure: shortfall.map { "\(detail), \($0)" }))
  }

  private static func judge(_ finding: Finding, by demands: Demands) -> Ruling {
    let fails = !finding.held && (finding.expected || demands.isStrict)
    return Ruling(
      name: finding.scenario.rawValue,
      detail: finding.wasCutOff ? "no limit" : "\(finding.guessesChecked) guesses checked",
      failure: fails ? "did not hold" : nil, isTolerated: !finding.held)
  }
}
