import Transaction
import WalletFormats

/// Sums amounts of which some exclude each other. It never gives less than could really be paid.
package enum Dearest {
  package typealias Item = (amount: Amount, exclusion: Exclusion)

  /// Up to so many that hang together, every choice among them is tried.
  private static let mostTried: Int = 10

  package static func sum(of items: [Item]) -> Amount {
    groups(in: items).reduce(.zero) { $0 + ($1.count <= mostTried ? exact($1[...]) : bound($1)) }
  }

  /// No item shares a mark with one of another group.
  private static func groups(in items: [Item]) -> [[Item]] {
    var (leaders, firstUsers): ([Int], [UInt128: Int]) = (Array(items.indices), [:])
    func leader(of index: Int) -> Int {
      var index = index
      while leaders[index] != index {
        leaders[index] = leaders[leaders[index]]
        index = leaders[index]
      }
      return index
    }
    for index in items.indices {
      for mark in items[index].exclusion.marks {
        guard let other = firstUsers.updateValue(index, forKey: mark) else { continue }
        let (own, theirs) = (leader(of: index), leader(of: other))
        leaders[own] = theirs
      }
    }
    return Dictionary(grouping: items.indices, by: leader).values.map { $0.map { items[$0] } }
  }

  private static func exact(_ items: ArraySlice<Item>) -> Amount {
    guard let first = items.first, items.count > 1 else { return items.first?.amount ?? .zero }
    let beside = items.dropFirst().filter { !first.exclusion.excludes($0.exclusion) }
    let withFirst = first.amount + exact(beside[...])
    return beside.count == items.count - 1 ? withFirst : max(withFirst, exact(items.dropFirst()))
  }

  /// Puts them on heaps, each of one sender and with a mark that all of its items share. Only one of a heap
  /// can be paid, and the dearest starts it.
  private static func bound(_ items: [Item]) -> Amount {
    var (total, sharedMarks): (Amount, [Set<UInt128>]) = (.zero, [])
    var heaps: [String?: [UInt128: Int]] = [:]
    for (amount, exclusion) in items.sorted(by: { $0.amount > $1.amount }) {
      let fitting = exclusion.marks.compactMap { mark in
        heaps[exclusion.sender]?[mark].flatMap { sharedMarks[$0].contains(mark) ? $0 : nil }
      }
      if let heap = fitting.first {
        sharedMarks[heap].formIntersection(exclusion.marks)
      } else {
        for mark in exclusion.marks {
          heaps[exclusion.sender, default: [:]][mark] = sharedMarks.count
        }
        sharedMarks.append(Set(exclusion.marks))
        total = total + amount
      }
    }
    return total
  }
}

extension Exclusion {
  package init(of outflow: Outflow) {
    self.init(usedOnce: outflow.usedOnce, sender: outflow.sender)
  }
}
