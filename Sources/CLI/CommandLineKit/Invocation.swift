/// A command line that was refused. It never repeats anything that may be a secret.
package struct UsageError: Error {
  package let message: String

  package init(_ message: String) { self.message = message }
}

/// A parsed command line.
package struct Invocation: Sendable {
  package internal(set) var path: CommandPath
  package internal(set) var arguments: [String] = []
  package internal(set) var tail: [String] = []
  var given: [(name: String, value: String)] = []

  package func has(_ option: Option) -> Bool { given.contains { $0.name == option.name } }

  /// The last repeat wins.
  package func value(_ option: Option) -> String? { values(option).last }

  package func values(_ option: Option) -> [String] {
    given.filter { $0.name == option.name }.map { $0.value }
  }

  package func required(_ option: Option) throws(UsageError) -> String {
    guard let value = value(option) else { throw UsageError("Missing \(option.synopsis).") }
    return value
  }

  package func number(_ option: Option, in range: ClosedRange<Int>) throws(UsageError) -> Int? {
    guard let text = value(option) else { return nil }
    guard let number = Int(text), range.contains(number) else {
      throw UsageError(
        "\(option.name) takes a whole number from \(range.lowerBound) to \(range.upperBound).")
    }
    return number
  }

  package func allowOnlyOne(of options: Option...) throws(UsageError) {
    let names = options.filter(has).map(\.name)
    guard names.count <= 1 else {
      throw UsageError("\(names.joined(separator: " and ")) do not go together.")
    }
  }
}
