import Glibc

package enum Memory {
  /// Whether this process can take that many more bytes with nothing swapped out or killed. In doubt it cannot.
  package static func hasRoom(for size: Int) -> Bool {
    let hasLimit = [RLIMIT_AS, RLIMIT_DATA].contains { resource in
      var limit = rlimit()
      return getrlimit(__rlimit_resource_t(resource.rawValue), &limit) != 0
        || limit.rlim_cur != .max
    }
    let words = OtherProcess.text(at: "/proc/meminfo").split(whereSeparator: \.isWhitespace)
    let kibibytes = words.drop { $0 != "MemAvailable:" }.dropFirst().first.flatMap { Int($0) } ?? 0
    // In that mode, memory runs out long before it is used.
    let isStrict = OtherProcess.text(at: "/proc/sys/vm/overcommit_memory").hasPrefix("2")
    return !hasLimit && !isStrict && kibibytes << 10 >= size
      && roomInControlGroups.allSatisfy { $0 >= size }
  }

  /// For each of ours that has a limit, in either version of cgroups, and for each above those.
  private static var roomInControlGroups: [Int] {
    OtherProcess.text(at: "/proc/self/cgroup").split(separator: "\n").flatMap { line in
      let fields = line.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false)
      guard fields.count == 3, ["", "memory"].contains(fields[1]) else { return [Int]() }
      let (limits, usage) =
        fields[1].isEmpty ? (["max", "high"], "current") : (["limit_in_bytes"], "usage_in_bytes")
      let parts = fields[2].split(separator: "/")
      return (0...parts.count).flatMap { depth in
        let folder = (["/sys/fs/cgroup", fields[1]] + parts.prefix(depth)).joined(separator: "/")
        let number =
          { Int(OtherProcess.text(at: "\(folder)/memory.\($0)").dropLast()) } as (String) -> Int?
        return limits.compactMap(number).map { $0 - (number(usage) ?? 0) }
      }
    }
  }
}
