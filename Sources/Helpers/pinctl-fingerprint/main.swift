import HelperProtocol
import Platform

Process.harden()
let timeout: Int = try Channel.standard.receive { try $0.number(in: 1...300) }
let result: ScanMessage
do {
  result = try FingerprintReader(timeout: timeout).scan {
    try? Channel.standard.send($0.write)
  }
} catch {
  result = .failed(reason: error.reason)
}
try? Channel.standard.send(result.write)
