import Sodium

extension Terminal {
  /// Shows rows a window at a time, and returns once every one has been in sight. They stay in the
  /// scrollback. `reserved` is how many rows the next prompt will take.
  ///
  /// `layOut` wraps the text for a width. If the window changes, it all starts again.
  package func page(reserving reserved: Int, _ layOut: (_ width: Int) -> [String]) throws {
    while try !pageOnce(layOut(size.columns)[...], reserving: reserved, show: say) {}
  }

  /// The same for rows that are secret.
  func page(reserving reserved: Int, secretRows layOut: (_ width: Int) -> [SecretBytes]) throws {
    let show = { (row: SecretBytes) in
      self.write(row)
      self.write("\n")
    }
    while try !pageOnce(layOut(size.columns)[...], reserving: reserved, show: show) {}
  }

  /// Waits for Enter if the lines that are about to be printed would push those on the screen out of
  /// the window. Each line is given by its width.
  package func keepInSight(_ shown: [Int], before coming: [Int]) throws {
    // The shell's next prompt takes a row too.
    let rows = (shown + coming).map { $0 / size.columns + 1 }.reduce(1, +)
    guard rows > size.rows else { return }
    while try !pause(String("Copy that, and press Enter".prefix(size.columns - 1))) {}
  }

  /// False if the window changed.
  private func pageOnce<Row>(_ rows: ArraySlice<Row>, reserving reserved: Int, show: (Row) -> Void)
    throws -> Bool
  {
    var rest = rows
    while true {
      // One row is the pager's own.
      let page = rest.prefix(max(1, size.rows - 1))
      rest = rest.dropFirst(page.count)
      for row in page { show(row) }
      try checkAllWasShown()
      if rest.isEmpty, page.count + reserved <= size.rows { return true }
      let prompt =
        rest.isEmpty
        ? "End. Enter goes on, q quits"
        : "\(rest.count) more. Enter goes on, q quits"
      guard try pause(String(prompt.prefix(size.columns - 1))) else { return false }
      if rest.isEmpty { return true }
    }
  }

  /// False if the window changed. It writes no escape codes, so it suits a plain terminal too.
  private func pause(_ prompt: String) throws -> Bool {
    // A key that was typed ahead must not turn a page unread.
    try discardInput()
    let window = size
    enter(prompt, undoText: "\r" + String(repeating: " ", count: prompt.count) + "\r")
    defer { leave() }
    while true {
      switch try nextEvent() {
      case .key(.enter), .key(.text(UInt8(ascii: " "))): return true
      case .key(.endOfInput), .key(.text(UInt8(ascii: "q"))): throw Cancelled()
      case .resumed: return false
      case .resized where size != window: return false
      default: break
      }
    }
  }
}
