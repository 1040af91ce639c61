extension String {
  /// How `isPlainName` reads in an error message.
  package static let plainNameRule: String =
    "1 to 64 of A-Z a-z 0-9 . _ -, not starting with . or -"

  /// Whether this can name a wallet, a secret or an invite. Such a name is safe as a file's name,
  /// and cannot be taken for an option.
  package var isPlainName: Bool {
    (1...64).contains(utf8.count) && !hasPrefix(".") && !hasPrefix("-")
      && utf8.allSatisfy { byte in
        switch Unicode.Scalar(byte) {
        case "a"..."z", "A"..."Z", "0"..."9", ".", "_", "-": true
        default: false
        }
      }
  }
}
