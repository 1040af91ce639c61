import CMicrohttpd
import Glibc
import PinServer
import Platform
import ServerAPI
import Sodium

/// Serves the API on one thread: gather the requests that are complete, then answer them together.
final class HTTPServer {
  private static let connectionLimit: UInt32 = 512
  private static let connectionsPerClient: Int = 128
  private static let idleSeconds: UInt32 = 10

  private final class Connection {
    let client: String
    /// Its session borrows this, and may outlast a reload.
    let certificate: Certificate?
    var request: Request?

    init(client: String, certificate: Certificate?) {
      (self.client, self.certificate) = (client, certificate)
    }
  }

  /// For new connections. Nil on a Unix socket.
  var certificate: Certificate?
  private let service: Service
  /// libmicrohttpd borrows its text.
  private let firstCertificate: Certificate?
  private var daemon: OpaquePointer?
  /// Their connections are suspended.
  private var gathered: [(request: Request, connection: OpaquePointer?)] = []
  private var openConnections: [String: Int] = [:]

  init(_ service: Service, on listener: Listener, certificate: Certificate?) throws {
    (self.service, self.certificate, firstCertificate) = (service, certificate, certificate)
    let text = { (pem: SecretBytes?) in pem?.withBytes { $0.bindMemory(to: CChar.self).baseAddress }
    }
    daemon = mhd_start(
      listener.socket, text(certificate?.chain), text(certificate?.key), HTTPServer.connectionLimit,
      HTTPServer.idleSeconds,
      { server, connection, path, method, _, upload, uploadSize, state in
        guard let server: HTTPServer = object(at: server), let path, let method, let uploadSize,
          let state
        else { return mhd_no }
        defer { (uploadSize.pointee, state.pointee) = (0, UnsafeMutableRawPointer(connection)) }
        if state.pointee == nil {
          return server.begin(
            connection, method: String(cString: method), path: String(cString: path))
        }
        return server.proceed(
          connection, upload: UnsafeRawBufferPointer(start: upload, count: uploadSize.pointee))
      },
      { server, connection, slot, event in
        guard let server: HTTPServer = object(at: server), let slot else { return }
        if event == mhd_started {
          slot.pointee = server.admit(connection)
        } else {
          server.forget(slot.pointee)
        }
      }, Unmanaged.passUnretained(self).toOpaque())
    guard daemon != nil else { throw ServerError("libmicrohttpd could not start.") }
  }

  /// Returns after SIGTERM or SIGINT, once the requests in hand are answered.
  func run(onHangup: () -> Void) {
    while Process.interrupt == nil {
      if Process.takeHangup() { onHangup() }
      MHD_run_wait(daemon, 500)
      for (response, waiting) in zip(service.respond(to: gathered.map(\.request)), gathered) {
        _ = send(response, on: waiting.connection)
        MHD_resume_connection(waiting.connection)
      }
      gathered = []
    }
    // One more pass sends the last replies. It may also gather requests, which go unanswered.
    MHD_run(daemon)
    for waiting in gathered { MHD_resume_connection(waiting.connection) }
    MHD_stop_daemon(daemon)
  }

  /// libmicrohttpd's own limit per address does not cover Unix sockets.
  private func admit(_ connection: OpaquePointer?) -> UnsafeMutableRawPointer? {
    let client = Listener.client(on: mhd_socket(connection))
    guard openConnections[client, default: 0] < HTTPServer.connectionsPerClient,
      certificate.map({ mhd_use_credentials(connection, $0.credentials) == 0 }) ?? true
    else {
      shutdown(mhd_socket(connection), Int32(SHUT_RDWR))
      return nil
    }
    openConnections[client, default: 0] += 1
    return Unmanaged.passRetained(Connection(client: client, certificate: certificate)).toOpaque()
  }

  private func forget(_ pointer: UnsafeMutableRawPointer?) {
    guard
      let client = pointer.map({ Unmanaged<Connection>.fromOpaque($0).takeRetainedValue().client })
    else { return }
    let left = openConnections[client, default: 1] - 1
    openConnections[client] = left > 0 ? left : nil
  }

  private func begin(_ connection: OpaquePointer?, method: String, path: String) -> MHD_Result {
    guard let state: Connection = object(at: mhd_socket_context(connection)) else { return mhd_no }
    let header = { (name: String) in
      MHD_lookup_connection_value(connection, mhd_header, name).map { String(cString: $0) }
    }
    var request = Request(
      client: state.client, method: method, path: path, authorization: header("Authorization"))
    request.isTooLarge = header("Content-Length").map { Int($0) ?? .max } ?? 0 > Route.bodyLimit
    state.request = request
    return request.isTooLarge ? send(service.respond(to: [request])[0], on: connection) : mhd_yes
  }

  private func proceed(_ connection: OpaquePointer?, upload: UnsafeRawBufferPointer) -> MHD_Result {
    guard let state: Connection = object(at: mhd_socket_context(connection)),
      var request = state.request
    else { return mhd_no }
    guard !upload.isEmpty else {
      state.request = nil
      gathered.append((request, connection))
      MHD_suspend_connection(connection)
      return mhd_yes
    }
    // A chunked body cannot be answered before its end. One that goes on and on is cut off.
    request.body += upload
    request.isTooLarge = request.body.count > Route.bodyLimit
    state.request = request
    return request.body.count <= 4 * Route.bodyLimit ? mhd_yes : mhd_no
  }

  private func send(_ response: Response, on connection: OpaquePointer?) -> MHD_Result {
    var body = Array(response.body) + [UInt8(ascii: "\n")]
    let reply = MHD_create_response_from_buffer(body.count, &body, mhd_copy)
    defer { MHD_destroy_response(reply) }
    MHD_add_response_header(reply, "Content-Type", "application/json")
    MHD_add_response_header(reply, "Cache-Control", "no-store")
    if let seconds = response.retryAfter {
      MHD_add_response_header(reply, "Retry-After", String(seconds))
    }
    return MHD_queue_response(connection, UInt32(response.status), reply)
  }
}

private func object<Object: AnyObject>(at pointer: UnsafeMutableRawPointer?) -> Object? {
  pointer.map { Unmanaged<Object>.fromOpaque($0).takeUnretainedValue() }
}
