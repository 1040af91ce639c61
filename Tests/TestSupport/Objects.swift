import Foundation
import Platform

/// Adds pinctl's JSON objects in this output to the file that Scripts/test.sh then holds to the schema.
package func keepObjects(in output: Data) throws {
  guard let path = Platform.Process.environment("PINCTL_TEST_OBJECTS") else { return }
  let file = try Descriptor(open: path, flags: O_WRONLY | O_APPEND | O_CREAT)
  for line in output.split(separator: 0x0a) where line.starts(with: "{\"".utf8) {
    try (line + [0x0a]).withUnsafeBytes { try file.write($0) }
  }
}
