import Platform

/// A steady rate with a burst for each key, in bounded memory.
struct RateLimiter<Key: Hashable> {
  private let interval: Int
  private let burst: Int
  private let capacity: Int
  /// When each key's allowance will be full again. When `recent` fills up it replaces `older`,
  /// so only keys that have been quiet for that long are forgotten.
  private var recent: [Key: Int] = [:]
  private var older: [Key: Int] = [:]

  init(perSecond: Int, burst: Int, capacity: Int = 20_000) {
    interval = Instant.second / perSecond
    self.burst = burst
    self.capacity = capacity
  }

  var count: Int { recent.count + older.count }

  /// Takes one request. Returns 0, or the nanoseconds until one would be allowed.
  mutating func wait(for key: Key, at now: Int) -> Int {
    let fullAt = max(recent[key] ?? older[key] ?? now, now)
    let wait = max(0, fullAt - now - (burst - 1) * interval)
    if recent.count >= capacity / 2 { (older, recent) = (recent, [:]) }
    recent[key] = wait > 0 ? fullAt : fullAt + interval
    return wait
  }
}
