import PlainText

package enum Shell: String, CaseIterable, Sendable {
  case bash, zsh, fish
}

extension CommandPath {
  package func completionScript(for shell: Shell) -> String {
    switch shell {
    case .bash: bashScript
    case .zsh: zshScript
    case .fish: fishScript
    }
  }

  /// What may stand where an argument goes: subcommands, or the first argument's values.
  private var positional: Completion {
    guard command.subcommands.isEmpty else { return .choices(command.subcommands.map(\.name)) }
    guard case .commandNames = command.arguments.first?.completion else {
      return command.arguments.first?.completion ?? .nothing
    }
    return .choices(root.subcommands.map(\.name))
  }

  /// Every path, and below a command that takes commands' names, such as `help`, each group again.
  private var completedPaths: [CommandPath] {
    all.flatMap { path -> [CommandPath] in
      guard case .commandNames = path.command.arguments.first?.completion else { return [path] }
      let nested = root.subcommands.filter { !$0.subcommands.isEmpty }.map { group in
        let names = Argument("SUBCOMMAND", "", .choices(group.subcommands.map(\.name)))
        return path.appending(Command(group.name, group.summary, arguments: [names], example: ""))
      }
      return [path] + nested
    }
  }

  private var bashScript: String {
    func reply(_ completion: Completion) -> String {
      switch completion {
      case .nothing, .commandNames: ":"
      case .file: "compopt -o default"
      case .outputOf(let command): "offer=$(\(command) 2>/dev/null)"
      case .choices(let choices): "offer='\(choices.joined(separator: " "))'"
      }
    }
    let branches = completedPaths.map { path in
      let valued = path.options.filter { $0.valueName != nil }
      return """
            '\(path.fullName)')
              case $previous,$current in
        \(valued.map { "        \($0.name),*) \(reply($0.completion)) ;;\n" }.joined())\
                *,-*) \(reply(.choices(path.options.map(\.name)))) ;;
                *) \(reply(path.positional)) ;;
              esac ;;

        """
    }
    return """
      _\(command.name)() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
        local path=\(command.name) offer='' word
        if [[ $current == = ]]; then current=''; fi
        if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          case "$path $word" in
            \(completedPaths.dropFirst().map { "'\($0.fullName)'" }.joined(separator: "|"))) path+=" $word" ;;
            *' --') compopt -o default; return ;;
          esac
        done
        case $path in
      \(branches.joined())  esac
        mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$current")
      }
      complete -F _\(command.name) \(command.name)

      """
  }

  private var zshScript: String {
    func action(_ completion: Completion) -> String {
      switch completion {
      case .nothing, .commandNames: " "
      case .file: "_files"
      case .outputOf(let command): "{compadd -- $(\(command) 2>/dev/null)}"
      case .choices(let choices): "(\(choices.joined(separator: " ")))"
      }
    }
    let function = { (path: CommandPath) in "_" + path.fullName.map { $0 == " " ? "_" : $0 } }
    let functions = completedPaths.map { path in
      let command = path.command
      var specs = command.options.map { option in
        let help = "[" + option.help.filter { !"[]".contains($0) } + "]"
        return "*" + option.name
          + (option.valueName.map {
            "=\(help):\($0.filter { $0 != ":" }):\(action(option.completion))"
          } ?? help)
      }
      if let first = command.arguments.first {
        specs.append("1:\(first.name):\(action(path.positional))")
      }
      if command.tail != nil { specs.append("*:command:_files") }
      var body = "  _arguments \(specs.map(\.inShellQuotes).joined(separator: " \\\n    "))"
      if case .commandNames = command.arguments.first?.completion {
        let nested = function(path) + "_$words[2]"
        body =
          "  if (( CURRENT > 2 && $+functions[\(nested)] )); then\n    local nested=\(nested)\n"
          + "    shift words; (( CURRENT-- )); $nested; return\n  fi\n" + body
      }
      if !command.subcommands.isEmpty {
        let names = command.subcommands.map { "\($0.name):\($0.summary)".inShellQuotes }
        body = """
            local -a names=(\(names.joined(separator: "\n    ")))
            if (( CURRENT > 2 )); then
              shift words; (( CURRENT-- ))
              (( $+functions[\(function(path))_$words[1]] )) && \(function(path))_$words[1]
            elif [[ $PREFIX == -* ]]; then
            \(body)
            else
              _describe command names
            fi
          """
      }
      return "\(function(path))() {\n\(body)\n}\n"
    }
    return """
      #compdef \(command.name)
      \(functions.joined())\
      if [[ $funcstack[1] == _\(command.name) ]]; then _\(command.name) "$@"; else compdef _\(command.name) \(command.name); fi

      """
  }

  private var fishScript: String {
    func values(_ completion: Completion) -> String {
      switch completion {
      case .nothing, .commandNames: "-f"
      case .file: "-F"
      case .outputOf(let command): "-f -a '(\(command) 2>/dev/null)'"
      case .choices(let choices): "-f -a '\(choices.joined(separator: " "))'"
      }
    }
    let lines = completedPaths.flatMap { path in
      let start = "complete -c \(command.name) -n '__\(command.name)_at \(path.fullName)'"
      let subcommands = path.command.subcommands.map {
        "\(start) -f -a \($0.name) -d \($0.summary.inShellQuotes)"
      }
      return (subcommands.isEmpty ? ["\(start) \(values(path.positional))"] : subcommands)
        + path.options.map { option in
          let value = option.valueName == nil ? "" : " -r " + values(option.completion)
          return "\(start) -l \(option.name.dropFirst(2))\(value) -d \(option.help.inShellQuotes)"
        }
    }
    return """
      function __\(command.name)_at
        set -l path \(command.name)
        for word in (commandline -opc)[2..]
          test "$word" = --; and return 1
          contains -- "$path $word" \(completedPaths.dropFirst().map { "'\($0.fullName)'" }.joined(separator: " "))
          and set path "$path $word"
        end
        test "$path" = "$argv"
      end
      \(lines.joined(separator: "\n"))

      """
  }
}
