import HelperProtocol
import Platform

Process.harden()
let request: ScanRequest = try Channel.standard.receive(ScanRequest.init)
let result: ScanMessage
do {
  result = try FingerprintReader(request).scan {
    try? Channel.standard.send($0.write)
  }
} catch {
  result = .failed(reason: error.reason)
}
try? Channel.standard.send(result.write)
