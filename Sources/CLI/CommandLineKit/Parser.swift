extension Invocation {
  package init(program: Command) { path = CommandPath(program) }

  /// On failure `path` still says how far it got, for the usage line.
  package mutating func parse(_ words: [String]) throws(UsageError) {
    var rest = words[...]
    var optionsHaveEnded = false
    while let word = rest.popFirst() {
      if optionsHaveEnded || word == "-" || !word.hasPrefix("-") {
        try take(word: word)
      } else if word != "--" {
        try take(
          option: word == "-h" ? Option.help.name : word, from: &rest, position: rest.startIndex)
        if has(.help) || has(.version) { return }
      } else if path.command.tail != nil {
        (tail, rest) = (Array(rest), [])
      } else {
        optionsHaveEnded = true
      }
    }
    let command = path.command
    guard command.subcommands.isEmpty else {
      throw UsageError(
        "Missing a command: \(command.subcommands.map(\.name).joined(separator: ", ")).")
    }
    if let missing = command.arguments.dropFirst(arguments.count).first, !missing.isOptional {
      throw UsageError("Missing \(missing.name).")
    }
    if let missing = command.tail, tail.isEmpty, !missing.isOptional {
      throw UsageError("Missing -- \(missing.name).")
    }
  }

  private mutating func take(word: String) throws(UsageError) {
    let command = path.command
    guard command.subcommands.isEmpty else {
      path = try path.descending(into: word)
      return
    }
    guard let argument = command.arguments.dropFirst(arguments.count).first else {
      let advice =
        command.tail.map { "Put -- before \($0.name)." } ?? "Secrets never go on the command line."
      throw UsageError("Unexpected argument. \(advice)")
    }
    try check(word, against: argument.completion, for: argument.name)
    arguments.append(word)
  }

  private mutating func take(
    option word: String, from rest: inout ArraySlice<String>, position: Int
  )
    throws(UsageError)
  {
    let equals = word.utf8.firstIndex(of: UInt8(ascii: "="))
    let name = String(word[..<(equals ?? word.endIndex)])
    let inline = equals.map { String(Substring(word.utf8[$0...].dropFirst())) }
    guard let option = path.options.first(where: { $0.name == name }) else {
      let advice =
        path.command.adviceForOptions[name].map { " " + $0 }
        ?? suggestion(for: name, among: path.options.map(\.name))
        ?? (path.command.subcommands.isEmpty ? "" : " Options follow the command.")
      let subject = looksLikeOption(name) ? "'\(name)'" : "Argument \(position)"
      throw UsageError("\(subject) is not an option of '\(path.fullName)'.\(advice)")
    }
    guard option.valueName != nil else {
      guard inline == nil else { throw UsageError("\(name) takes no value.") }
      given.append((name, ""))
      return
    }
    let isNextAValue = rest.first.map { !$0.hasPrefix("--") } ?? false
    guard let value = inline ?? (isNextAValue ? rest.popFirst() : nil), !value.isEmpty else {
      throw UsageError("Missing a value for \(option.synopsis).")
    }
    try check(value, against: option.completion, for: name)
    given.append((name, value))
  }

  private func check(_ value: String, against completion: Completion, for name: String)
    throws(UsageError)
  {
    guard case .choices(let choices) = completion, !choices.contains(value) else { return }
    throw UsageError("\(name) is one of: \(choices.joined(separator: ", ")).")
  }
}

extension CommandPath {
  package func descending(into word: String) throws(UsageError) -> CommandPath {
    guard let subcommand = command.subcommands.first(where: { $0.name == word }) else {
      let advice =
        command.meantCommands[word].map { " Did you mean \($0)?" }
        ?? suggestion(for: word, among: command.subcommands.map(\.name)) ?? ""
      throw UsageError("Unknown command.\(advice)")
    }
    return appending(subcommand)
  }
}

/// Whether a word can be repeated in an error. PINs have digits, and passcodes are long and do not
/// start with two dashes.
private func looksLikeOption(_ word: String) -> Bool {
  let hasOnlyLetters = word.allSatisfy { $0 == "-" || ($0.isASCII && $0.isLetter) }
  return hasOnlyLetters && word.count <= (word.hasPrefix("--") ? 20 : 7)
}

/// " Did you mean …?" for a word that starts one of the names or is two slips from it.
private func suggestion(for word: String, among names: [String]) -> String? {
  guard (3...40).contains(word.utf8.count) else { return nil }
  let distances = names.map {
    $0.hasPrefix(word) ? 1 : editDistance(Array($0.utf8), Array(word.utf8))
  }
  guard let best = distances.min(), best <= 2, let index = distances.firstIndex(of: best) else {
    return nil
  }
  return " Did you mean '\(names[index])'?"
}

private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var row = Array(0...second.count)
  for (index, letter) in first.enumerated() {
    var next = [index + 1]
    for (column, other) in second.enumerated() {
      next.append(
        min(row[column] + (letter == other ? 0 : 1), row[column + 1] + 1, next[column] + 1))
    }
    row = next
  }
  return row[second.count]
}
