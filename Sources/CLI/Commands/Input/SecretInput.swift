import CommandLineKit
import PlainText
import Platform
import SecretText
import Sodium
import Terminal
import WalletFormats

extension Input {
  /// A secret to store. The remark tells what was stored, where that may not be what the user expects.
  func secretValue(named name: String, isRaw: Bool) throws -> (value: SecretBytes, remark: String) {
    var remark = ""
    let value = try Input.limited("The secret", to: SecretsFile.valueLimit) { limit in
      guard surroundings.standardInput.isTerminal else {
        // Whatever writes to the pipe may itself be asking on the terminal.
        releaseTerminal()
        explainSilentInput()
        let value = try surroundings.standardInput.readToEnd(limit: limit + 2)
        if !isRaw { remark = value.trimForStorage() }
        guard value.count <= limit else { throw InputTooLong(limit: limit) }
        return value
      }
      guard let terminal = terminalIfAny() else {
        throw Report(
          because: .inputNeeded, "The secret cannot be asked for.",
          hint: "Pipe it to standard input.")
      }
      terminal.say("Type the password or key to store as '\(name)'. The PIN comes after it.")
      let value = try terminal.askHidden("Secret: ", limit: limit)
      guard try terminal.askHidden("Secret again: ", limit: limit) == value else {
        throw Report(
          because: .badValue, "The two entries did not match.",
          hint: "Try again. A secret of several lines must be piped in.")
      }
      return value
    }
    // Far more often a command that failed upstream than a secret.
    guard !value.isEmpty || isRaw else {
      throw Report(
        because: .badValue,
        "The secret is empty"
          + (takesStandardInput(.pinFile) ? ": --pin-file took the only line." : "."),
        hint: "Pipe it to standard input, or add --raw to store an empty one.")
    }
    return (value, remark)
  }
}

extension SecretBytes {
  /// A random key all but never passes for this.
  private var isText: Bool {
    var hasControls = false
    let isUTF8 = forEachScalar { scalar, _ in
      if scalar.properties.generalCategory == .control, !["\t", "\n", "\r"].contains(scalar) {
        hasControls = true
      }
    }
    return isUTF8 && !hasControls
  }

  /// Drops the line end that `echo` and editors add, and returns what is worth saying about the rest.
  fileprivate func trimForStorage() -> String {
    guard isText else {
      return last == 0x0a
        ? " It is not plain text, so its last byte was not taken for a line end." : ""
    }
    let lines = split { $0 == 0x0a || $0 == 0x0d }
    // ssh cannot load a key without its last line end.
    let isPEM =
      lines.contains {
        $0.starts(with: "-----BEGIN ".utf8) || $0.starts(with: "\u{feff}-----BEGIN ".utf8)
      }
      && lines.last?.starts(with: "-----END ".utf8) == true
    let (lineCount, sizeBefore) = (lines.count, count)
    if !isPEM { dropLineEnd() }

    var remark = ""
    if count < sizeBefore, contains(0x0a) {
      remark +=
        " It has \(counted(lineCount, "line")), and was stored without its final line end; --raw keeps that."
    }
    if starts(with: "\u{feff}".utf8) {
      remark +=
        " It starts with a byte order mark, which was stored as part of it, with or without --raw. "
        + "Most programs will not expect one."
    }
    return remark
  }
}
