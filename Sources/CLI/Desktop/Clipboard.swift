import CPlatform
import Glibc
import Platform
import Sodium

/// The desktop's clipboard, through wl-copy or xclip. Both stay in the background to serve it.
package struct Clipboard {
  /// Command lines, each beginning with a path.
  private let copying: [String]
  private let pasting: [String]
  private let clearing: [String]
  /// wl-copy keeps what it serves in a file under `/tmp`, and xclip in memory.
  package let usesDisk: Bool

  package var name: String { Path.lastName(of: copying[0]) }

  /// Nil if no program for this display is installed.
  package init?(environment: (String) -> String?, find: (_ program: String) -> String?) {
    let xclip = environment("DISPLAY") == nil ? nil : find("xclip")
    let isOnDisk = !platform_is_in_memory("/tmp")
    if environment("WAYLAND_DISPLAY") != nil, !isOnDisk || xclip == nil,
      let copy = find("wl-copy"), let paste = find("wl-paste")
    {
      // Without a type, it would run xdg-mime on the secret.
      copying =
        [copy, "--type", "text/plain;charset=utf-8"]
        + (Clipboard.takesSensitive(copy) ? ["--sensitive"] : [])
      (pasting, clearing, usesDisk) = ([paste, "--no-newline"], [copy, "--clear"], isOnDisk)
    } else if let xclip {
      copying = [xclip, "-selection", "clipboard"]
      (pasting, clearing, usesDisk) = (copying + ["-out"], copying, false)
    } else {
      return nil
    }
  }

  /// False if the program failed.
  package func copy(_ secret: SecretBytes, clearingAfter seconds: Int) throws -> Bool {
    let null = try Descriptor(open: "/dev/null", flags: O_RDWR)
    let file = { try secret.withBytes(Descriptor.sealedMemoryFile) }
    // It starts first, so that no kill of ours leaves the secret there for good. Its time runs once this
    // pipe closes, when we return or die.
    let start = try Descriptor.pipe()
    defer { withExtendedLifetime(start) {} }
    let cleaner = try Clipboard.start(
      [
        "/bin/sh", "-c", cleaningScript(seconds: seconds), "pinctl-clipboard", pasting[0],
        clearing[0],
      ],
      [start.reader, null, null, try file()])
    cleaner.leaveRunning()
    let copier = try Clipboard.start(copying, [try file(), null, null])
    let deadline = SystemClock().uptime + 10 * Instant.second
    while !copier.hasEnded {
      guard SystemClock().uptime < deadline else {
        copier.sendToGroup(SIGKILL)
        return false
      }
      SystemClock.sleep(nanoseconds: Instant.second / 200)
    }
    return copier.wait() == 0
  }

  /// It goes by the content, since a desktop may have taken the clipboard over from the program.
  private func cleaningScript(seconds: Int) -> String {
    let options = [pasting, clearing].map { $0.dropFirst().joined(separator: " ") }
    return """
      cd /; PATH=$PATH:/usr/bin:/bin; read -r _; sleep \(seconds) 3<&-
      timeout 10 "$1" \(options[0]) 3<&- | cmp -s - /dev/fd/3 && exec "$2" \(options[1]) 3<&-
      """
  }

  /// That option came with version 2.3.
  private static func takesSensitive(_ program: String) -> Bool {
    func start() throws -> (Child, Descriptor) {
      let (null, pipe) = (try Descriptor(open: "/dev/null", flags: O_RDWR), try Descriptor.pipe())
      return (try Clipboard.start([program, "--help"], [null, pipe.writer, null]), pipe.reader)
    }
    guard let (child, output) = try? start(), let help = try? output.readToEnd(limit: 1 << 16)
    else { return false }
    child.wait()
    return help.holds(SecretBytes("--sensitive".utf8)[...])
  }

  private static func start(_ words: [String], _ descriptors: [Descriptor]) throws -> Child {
    // A later wl-copy would put its file under TMPDIR, and WAYLAND_SOCKET names a descriptor that it does not get.
    let environment = Process.environmentEntries.filter { entry in
      !["TMPDIR=", "WAYLAND_SOCKET="].contains { entry.starts(with: $0.utf8) }
    }
    return try Child(
      words[0], arguments: Array(words.dropFirst()), environment: environment,
      descriptors: descriptors)
  }
}
