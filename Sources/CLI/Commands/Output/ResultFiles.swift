import CommandLineKit
import PlainText
import Platform
import Terminal
import Verdicts

extension Option {
  fileprivate static let junit: Option = Option(
    "--junit", value: "FILE", "Also write a JUnit XML report.", .file)
  fileprivate static let html: Option = Option(
    "--html", value: "FILE", "Also write one page, with a plot.", .file)
  fileprivate static let markdown: Option = Option(
    "--markdown", value: "FILE", "Also write a summary for a CI job.", .file)
}

extension [Option] {
  static let resultFiles: [Option] = [.junit, .html, .markdown]
}

/// The reports of `audit` and `simulate` that a command line asks for.
struct ResultFiles {
  private let wanted: [(option: Option, path: String, form: KeyPath<Results, String>)]

  init(_ line: Invocation) throws {
    let forms: [(Option, KeyPath<Results, String>)] = [
      (.junit, \.junit), (.html, \.html), (.markdown, \.markdown),
    ]
    wanted = forms.compactMap { option, form in line.value(option).map { (option, $0, form) } }
    if let option = wanted.first(where: { $0.path == "-" })?.option {
      throw UsageError("\(option.name) takes a file, since the report has standard output.")
    }
    guard Set(wanted.map(\.path)).count == wanted.count else {
      throw UsageError("Each report needs a file of its own.")
    }
  }

  /// It throws before the work if one cannot be written.
  func writer(in surroundings: Surroundings) throws -> (Results) throws -> Void {
    let files = try wanted.map {
      (try Destination($0.path, name: "the \($0.option.name) file", in: surroundings), $0.form)
    }
    return { results in for (file, form) in files { try file.write(results[keyPath: form]) } }
  }
}

extension Surroundings {
  /// One line on a terminal, which the next replaces. With no name it is erased.
  func showProgress(_ name: String? = nil, done: Int = 0, of total: Int = 1) {
    guard standardError.isTerminal, Terminal.understandsEscapes else { return }
    let bar = String(repeating: "#", count: done * 18 / total).padded(to: 18)
    try? standardError.write(
      "\r\(name.map { "[\(bar)] \(done + 1)/\(total) \($0)" } ?? "")\u{1b}[K")
  }
}
