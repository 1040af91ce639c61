/// How one scenario, or one gate, has ended.
package enum Verdict: String, Sendable {
  case held, failed
  /// It did not hold, and nothing of its kind could.
  case expected
  case notTested = "not-tested"
}

/// One line of a report. Any of its texts may be another program's.
package struct Case {
  package let name: String
  package var verdict: Verdict
  /// What was found and how hard it was tried, or why it was not.
  package var evidence: String
  /// Lines for a shell, which show a failure.
  package var steps: [String] = []
  package var mend: String?
  /// What the program printed.
  package var output: String?
  package var seconds: Double = 0
  /// JUnit's class.
  package var group: String = "audit"

  package init(_ name: String, _ verdict: Verdict, _ evidence: String) {
    (self.name, self.verdict, self.evidence) = (name, verdict, evidence)
  }
}

/// A run of `audit` or `simulate`, as each writer takes it.
package struct Results {
  package let title: String
  /// What was tested.
  package let facts: [(label: String, text: String)]
  package let all: [Case]
  package let summary: String
  /// The second of each guess that was checked, for a guesser who takes no time and sits out every wait.
  package var guessTimes: [Double] = []
  /// The most tries that pass.
  package var limit: Int?

  package init(title: String, facts: [(label: String, text: String)], all: [Case], summary: String)
  {
    (self.title, self.facts, self.all, self.summary) = (title, facts, all, summary)
  }

  package var hasPassed: Bool { !all.contains { $0.verdict == .failed } }
}

extension Double {
  package var roundedToHundredths: Double { (self * 100).rounded() / 100 }

  /// "1.25", with no zeros at its end.
  package var inHundredths: String {
    let text = "\(roundedToHundredths)"
    return text.hasSuffix(".0") ? String(text.dropLast(2)) : text
  }
}
