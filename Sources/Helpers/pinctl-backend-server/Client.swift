import Backend
import CCurl
import FoundationEssentials
import Platform
import ServerAPI
import Sodium

/// HTTP to the server, over a Unix socket or with a checked certificate. Redirects are not followed.
final class Client {
  private let curl: UnsafeMutableRawPointer? = curl_easy_init()
  let address: String
  private let base: String
  private let certificatePath: String
  private var received: Data = Data()

  init(_ settings: BackendSettings) throws {
    address = settings.address
    certificatePath = settings.certificatePath
    if address.hasPrefix("unix:") {
      base = "http://localhost"
      curl_set_text(curl, CURLOPT_UNIX_SOCKET_PATH, String(address.dropFirst("unix:".count)))
      curl_set_text(curl, CURLOPT_NOPROXY, "*")
    } else {
      guard address.hasPrefix("https://") else {
        throw BackendError(.rejected, "Plain HTTP is refused.")
      }
      base = address
    }
    if !certificatePath.isEmpty {
      curl_set_text(curl, CURLOPT_CAINFO, certificatePath)
      curl_set_text(curl, CURLOPT_CAPATH, nil)
    }
    curl_set_pointer(curl, CURLOPT_WRITEDATA, Unmanaged.passUnretained(self).toOpaque())
    curl_set_writer(curl) { bytes, _, count, client in
      guard let bytes,
        let client = client.map({ Unmanaged<Client>.fromOpaque($0).takeUnretainedValue() }),
        client.received.count + count <= Route.bodyLimit
      else { return 0 }
      client.received.append(Data(bytes: bytes, count: count))
      return count
    }
  }

  deinit { curl_easy_cleanup(curl) }

  func send(_ route: Route, token: Key? = nil, body: (any Encodable)? = nil) throws -> (
    status: Int, reply: Reply
  ) {
    var headers = curl_slist_append(nil, "Content-Type: application/json")
    if let token {
      headers = curl_slist_append(headers, "Authorization: Bearer " + HexKey(token).text)
    }
    defer { curl_slist_free_all(headers) }
    curl_set_pointer(curl, CURLOPT_HTTPHEADER, headers)
    curl_set_text(curl, CURLOPT_URL, base + route.path)
    if route.method == "GET" {
      curl_set_number(curl, CURLOPT_HTTPGET, 1)
    } else {
      let json = try body.map { try JSONEncoder().encode($0) } ?? Data()
      curl_set_text(curl, CURLOPT_COPYPOSTFIELDS, String(decoding: json, as: UTF8.self))
    }
    // libcurl sends a request again if a reused connection dies, and an attempt would count twice.
    curl_set_number(curl, CURLOPT_FORBID_REUSE, 1)
    // A little less than pinctl allows, so that the message is this one, which names the address.
    let isWrite = route == .attempt || route == .enrol
    let allowed =
      isWrite ? BackendAbilities.writeTimeoutSeconds : BackendKind.server.abilities.timeoutSeconds
    curl_set_number(curl, CURLOPT_TIMEOUT, allowed - 2)
    received = Data()

    let code = curl_easy_perform(curl)
    guard code != CURLE_SSL_CACERT_BADFILE else {
      let file = certificatePath.isEmpty ? "the system's list" : certificatePath
      throw BackendError(
        .unavailable, "No certificate can be read from \(file), so the server is not trusted.",
        hint: "Put the file back, or name another with --server-ca.")
    }
    guard code != CURLE_PEER_FAILED_VERIFICATION else {
      throw BackendError(
        .unavailable,
        "The certificate of the server at \(address) is not trusted, has expired, or is for another name.",
        hint:
          "Check the address. If the certificate was renewed, 'pinctl set-pin --keep-pin --server-ca PEM' "
          + "takes the new one." + proxyAdvice)
    }
    guard code == CURLE_OK else {
      throw BackendError(
        .unavailable,
        "The server at \(address) did not answer: \(String(cString: curl_easy_strerror(code))).",
        hint:
          "Check that pinctl-server is running. If it has moved, 'pinctl set-pin --keep-pin --server ADDRESS' "
          + "follows it." + proxyAdvice)
    }
    guard let reply = try? JSONDecoder().decode(Reply.self, from: received) else {
      throw unusableAnswer
    }
    return (curl_get_number(curl, CURLINFO_RESPONSE_CODE), reply)
  }

  /// Names the variable that libcurl obeys, if one is set. Its value may hold a password.
  private var proxyAdvice: String {
    let variables = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]
    guard !address.hasPrefix("unix:"),
      let variable = variables.first(where: { Process.environment($0) != nil })
    else { return "" }
    return
      " \(variable) is set, so the request goes through that proxy unless no_proxy names the host."
  }

  var unusableAnswer: BackendError {
    BackendError(
      .unavailable, "What answers at \(address) is not a pinctl server.", hint: "Check the address."
    )
  }
}
