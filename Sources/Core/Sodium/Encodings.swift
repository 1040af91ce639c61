import CSodium
import FoundationEssentials

extension SecretBytes {
  package var hex: SecretBytes {
    let text = SecretBytes()
    text.append(upTo: count * 2 + 1) { room in
      room.withMemoryRebound(to: CChar.self) { room in
        if let start = room.baseAddress { sodium_bin2hex(start, room.count, pointer, count) }
      }
      return count * 2
    }
    return text
  }

  package var base64: SecretBytes {
    let (text, variant) = (SecretBytes(), sodium_base64_VARIANT_ORIGINAL)
    text.append(upTo: sodium_base64_encoded_len(count, variant)) { room in
      room.withMemoryRebound(to: CChar.self) { room in
        if let start = room.baseAddress {
          sodium_bin2base64(start, room.count, pointer, count, variant)
        }
      }
      return room.count - 1
    }
    return text
  }

  /// Nil unless the text is hexadecimal throughout.
  package convenience init?(hex: some Collection<UInt8>) {
    let text = SecretBytes(hex)
    var status: Int32 = -1
    self.init(count: text.count / 2) { bytes in
      text.pointer.withMemoryRebound(to: CChar.self, capacity: text.count) {
        status = sodium_hex2bin(bytes, text.count / 2, $0, text.count, nil, nil, nil)
      }
    }
    guard status == 0 else { return nil }
  }
}

/// For bytes that are no secret.
extension [UInt8] {
  /// Nil unless the text is hexadecimal throughout.
  package init?(hex: some Collection<UInt8>) {
    let text = hex.map { CChar(bitPattern: $0) }
    self.init(repeating: 0, count: text.count / 2)
    guard sodium_hex2bin(&self, count, text, text.count, nil, nil, nil) == 0 else { return nil }
  }

  /// Nil unless the text is base64 throughout, with or without its padding.
  package init?(base64: some Collection<UInt8>) {
    let text = base64.map { CChar(bitPattern: $0) }
    let variant =
      text.count.isMultiple(of: 4)
      ? sodium_base64_VARIANT_ORIGINAL : sodium_base64_VARIANT_ORIGINAL_NO_PADDING
    var (bytes, size) = ([UInt8](repeating: 0, count: text.count), 0)
    guard sodium_base642bin(&bytes, text.count, text, text.count, nil, &size, nil, variant) == 0
    else {
      return nil
    }
    self.init(bytes[..<size])
  }

  package var hex: String {
    var text = [UInt8](repeating: 0, count: 2 * count + 1)
    sodium_bin2hex(&text, text.count, self, count)
    return String(decoding: text.dropLast(), as: UTF8.self)
  }

  package var base64: String { Data(self).base64EncodedString() }
}
