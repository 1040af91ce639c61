extension Results {
  /// A case for each result. What is expected or was not tested is a skipped one.
  package var junit: String {
    let cases = all.map { result in
      let details = ([result.mend].compactMap { $0 } + result.steps.flatMap(\.lines)).map(
        \.asMarkup)
      let ending =
        switch result.verdict {
        case .held: ""
        case .failed:
          "<failure message=\"\(result.evidence.asMarkup)\">\(details.joined(separator: "\n"))</failure>"
        case .expected, .notTested:
          "<skipped message=\"\(result.verdict.rawValue): \(result.evidence.asMarkup)\"/>"
        }
      return
        "  <testcase classname=\"pinctl.\(result.group)\" time=\"\(result.seconds.inHundredths)\" name=\"\(result.name)\">"
        + "\(ending)<system-out>\(result.evidence.asMarkup)</system-out></testcase>\n"
    }
    let failures = all.count { $0.verdict == .failed }
    let skipped = all.count { [.expected, .notTested].contains($0.verdict) }
    let seconds = all.map(\.seconds).reduce(0, +).inHundredths
    return """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuite name="\(title)" tests="\(all.count)" failures="\(failures)" errors="0" skipped="\(skipped)" time="\(seconds)">
      \(cases.joined())</testsuite>

      """
  }
}
