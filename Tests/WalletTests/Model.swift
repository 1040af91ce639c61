/// The rules as the manual states them, sharing no code with pinctl. Times are in seconds.
struct Model {
  struct Count {
    var failures = 0
    var boot = 0
    var since = 0
    /// The backend's count when this was written.
    var beside = 0
    /// How many of the failures are known to have been wrong PINs.
    var wrong = 0
  }

  struct DataFolder {
    var generation: Int
    var lockout: Count? = Count()
    var secrets: [String: String]? = [:]
    /// By name, in the order in which `undo` reaches them.
    var earlier: [String: [String]] = [:]
    /// Each change of the owner's to the secrets, or to their keys, adds a number. The last is the present one.
    var versions: [Int] = [0]
    /// The version at which the wallet key was made.
    var key = 0
    /// How many wrong phrases the history holds. No change of PIN or keys may lose one.
    var wrongPhrases = 0

    var hasValues: Bool { secrets?.isEmpty == false || earlier.values.contains { !$0.isEmpty } }
  }

  /// The wait after 0, 1, 2… failures. Its length is the limit.
  let waits: [Int]
  let wipes: Bool
  var pin: String
  var phrase: String
  var data: DataFolder? = DataFolder(generation: 0)
  var generation = 0
  /// Outlasts the data folder, since the enrolment has a seed slot too.
  var key = 0
  var backend = Count()
  /// Once a check has met the limit, the share is gone whatever the counts say later.
  var isBlocked = false
  var boot = 0
  var uptime = 30 * 86_400
  var isPhraseChecked = true
  /// Those that the owner was given, and has typed back at some time.
  var checkedPhrases: Set<String>
  /// What the nightly job's file holds, and how many files were kept beside it.
  var nightly: DataFolder?
  var keptCount = 0
  var latestVersion = 0

  var isWhole: Bool { data?.generation == generation && data?.secrets != nil }

  /// `isFresh` is for secrets that were made from none before them.
  mutating func changeSecrets(isFresh: Bool = false, withNewKey: Bool = false) {
    latestVersion += 1
    let earlier = isFresh ? [] : data?.versions ?? []
    data?.versions = earlier + [latestVersion]
    if withNewKey { key = latestVersion }
    data?.key = key
  }

  /// With nil, it is removed. The walk has too few values to push one out.
  mutating func replace(_ name: String, with value: String?) -> String {
    let old = data?.secrets?[name]
    guard old != value else { return value == nil ? "bad-input" : "ok" }
    let earlier = [old].compactMap { $0 } + (data?.earlier[name] ?? []).filter { $0 != value }
    data?.earlier[name] = earlier
    data?.secrets?[name] = value
    changeSecrets()
    return "ok"
  }

  mutating func undo(_ name: String) -> String {
    guard let earlier = data?.earlier[name], let value = earlier.first else { return "bad-input" }
    let old = data?.secrets?.updateValue(value, forKey: name)
    data?.earlier[name] = earlier.dropFirst() + [old].compactMap { $0 }
    changeSecrets()
    return "ok"
  }

  mutating func purge(_ name: String) -> String {
    let (old, earlier) = (
      data?.secrets?.removeValue(forKey: name), data?.earlier.removeValue(forKey: name)
    )
    guard old != nil || earlier?.isEmpty == false else { return "bad-input" }
    changeSecrets()
    return "ok"
  }

  mutating func checkPhrase() {
    isPhraseChecked = true
    checkedPhrases.insert(phrase)
  }

  /// "ok", "kept" if the earlier file was set aside, or why it is refused.
  mutating func backUpNightly() -> String {
    guard isWhole, let data else { return "damaged" }
    var result = "ok"
    if let old = nightly {
      let isAncestor = data.versions.contains(old.versions.last ?? -1)
      guard isAncestor || (old.key == data.key && !old.hasValues) else { return "refused" }
      if old.key != data.key { (result, keptCount) = ("kept", keptCount + 1) }
    }
    nightly = data
    return result
  }

  /// "ready 0 0", "waiting 3 30", "blocked 5 0" or "damaged".
  mutating func status() -> String {
    guard let folder = data, folder.generation == generation else { return "damaged" }
    if isBlocked || max(backend.failures, folder.lockout?.failures ?? 0) == waits.count {
      return "blocked \(waits.count) 0"
    }
    var own = folder.lockout ?? Count(beside: -1)
    if own.beside != backend.failures {
      own = Count(
        failures: max(own.failures, backend.failures), boot: boot, since: uptime,
        beside: backend.failures, wrong: backend.failures < own.beside ? 0 : own.wrong)
    }
    data?.lockout = own
    let wait = [own, backend].map {
      waits[$0.failures] - (uptime - ($0.boot == boot ? $0.since : 0))
    }.reduce(0, max)
    return "\(wait > 0 ? "waiting" : "ready") \(own.failures) \(wait)"
  }

  /// "ready", or why a check is refused.
  mutating func stateAtCheck() -> String {
    let state = String(status().prefix { $0 != " " })
    if state == "blocked" { isBlocked = true }
    return state
  }

  /// Runs `action` behind a PIN check.
  mutating func check(_ guess: String, _ action: (inout Model) -> String = { _ in "ok" }) -> String
  {
    let state = stateAtCheck()
    guard state == "ready" else { return state }
    let next = (data?.lockout?.failures ?? 0) + 1
    let wrong = (data?.lockout?.wrong ?? 0) + 1
    backend =
      guess == pin
      ? Count() : Count(failures: next, boot: boot, since: uptime, beside: next, wrong: wrong)
    data?.lockout = backend
    if wipes, backend.wrong == waits.count {
      data?.secrets = nil
      data?.earlier = [:]
    }
    return guess == pin ? action(&self) : "wrong-pin"
  }

  /// A check that is killed once pinctl has counted it, and before the backend has.
  mutating func killedCheck() -> String {
    let state = stateAtCheck()
    guard state == "ready", let before = data?.lockout else { return state }
    let next = before.failures + 1
    data?.lockout = Count(
      failures: next, boot: boot, since: uptime, beside: next, wrong: before.wrong)
    return "killed"
  }

  mutating func enrol(_ new: String, secrets: [String: String]?) -> String {
    generation += 1
    isBlocked = false
    (pin, backend) = (new, Count())
    data = data ?? DataFolder(generation: generation, key: key)
    data?.generation = generation
    data?.lockout = Count()
    data?.secrets = secrets
    key = data?.key ?? key
    return "ok"
  }
}
