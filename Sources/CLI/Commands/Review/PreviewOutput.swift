import Platform
import Transaction

extension Preview {
  /// Wrapped for the window if the output is one. A row that the terminal wrapped would have no bar.
  func text(for output: Descriptor) -> String {
    rows(width: output.windowSize?.columns ?? Preview.standardWidth).map { $0 + "\n" }.joined()
  }
}
