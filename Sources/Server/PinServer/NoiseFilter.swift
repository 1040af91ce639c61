import Platform

/// Keeps requests that anyone can make from flooding the log. In each period, the first few with a
/// status get a line each, and the rest get one line together.
struct NoiseFilter {
  private static let period: Int = 10 * Instant.second
  private static let linesPerStatus: Int = 10
  private static let clientsPerStatus: Int = 1000

  private struct Noise {
    var count: Int = 0
    /// Of those that got no line.
    var countByClient: [String: Int] = [:]
  }

  private var periodEnd: Int = 0
  private var byStatus: [Int: Noise] = [:]

  /// Whether this request gets a line of its own.
  mutating func admits(status: Int, client: String, at now: Int) -> Bool {
    if byStatus.isEmpty { periodEnd = now + NoiseFilter.period }
    var noise = byStatus.removeValue(forKey: status) ?? Noise()
    defer { byStatus[status] = noise }
    noise.count += 1
    if noise.count <= NoiseFilter.linesPerStatus { return true }
    if noise.countByClient.count < NoiseFilter.clientsPerStatus
      || noise.countByClient[client] != nil
    {
      noise.countByClient[client, default: 0] += 1
    }
    return false
  }

  /// The lines for a period that has ended.
  mutating func summaries(at now: Int) -> [String] {
    guard now >= periodEnd else { return [] }
    defer { byStatus = [:] }
    return byStatus.sorted { $0.key < $1.key }.compactMap { status, noise in
      noise.countByClient.max { $0.value < $1.value }.map { client, count in
        "event=summary status=\(status) count=\(noise.count - NoiseFilter.linesPerStatus) "
          + "busiest_client=\(client) busiest_count=\(count)"
      }
    }
  }
}
