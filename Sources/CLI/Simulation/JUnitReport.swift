extension Judgement {
  /// One case for each scenario and each gate. A scenario that passed without holding is a skipped
  /// test. All of the text is our own, so none of it needs escaping.
  package func junit(backendName: String) -> String {
    func testCase(_ ruling: Ruling, group: String, isSkipped: Bool = false) -> String {
      let result =
        ruling.failure.map { "<failure message=\"\($0)\"/>" }
        ?? (isSkipped ? "<skipped message=\"not stopped by this backend\"/>" : "")
      return "  <testcase classname=\"pinctl.\(group)\" name=\"\(ruling.name)\">\(result)"
        + "<system-out>\(ruling.detail)</system-out></testcase>\n"
    }
    let cases =
      scenarios.map { testCase($0.ruling, group: backendName, isSkipped: !$0.finding.held) }
      + gates.map { testCase($0, group: "gates") }
    let failures = (scenarios.map(\.ruling) + gates).count { !$0.passed }
    let skipped = scenarios.count { $0.ruling.passed && !$0.finding.held }
    return """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuite name="pinctl simulate" tests="\(cases.count)" failures="\(failures)" errors="0" skipped="\(skipped)">
      \(cases.joined())</testsuite>

      """
  }
}
