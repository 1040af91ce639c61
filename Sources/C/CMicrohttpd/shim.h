#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <string.h>

// Swift cannot call variadic functions.
static inline struct MHD_Daemon *mhd_start(
    int socket, const char *certificate, const char *key, unsigned connections, unsigned idle_seconds,
    MHD_AccessHandlerCallback on_request, MHD_NotifyConnectionCallback on_connection, void *context) {
  return MHD_start_daemon(
      MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (key ? MHD_USE_TLS : 0), 0, NULL, NULL, on_request,
      context, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT, connections,
      MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)16384,
      MHD_OPTION_NOTIFY_CONNECTION, on_connection, context,
      key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, key, MHD_OPTION_HTTPS_MEM_CERT, certificate,
      MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2", MHD_OPTION_END);
}

static inline int mhd_socket(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static inline void *mhd_socket_context(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

// Negative if the two NUL-terminated texts do not parse or do not belong together.
static inline int tls_load(gnutls_certificate_credentials_t *credentials, const void *chain, const void *key) {
  const gnutls_datum_t chain_text = {(void *)chain, strlen(chain)}, key_text = {(void *)key, strlen(key)};
  const int status = gnutls_certificate_allocate_credentials(credentials);
  if (status < 0) return status;
  return gnutls_certificate_set_x509_key_mem(*credentials, &chain_text, &key_text, GNUTLS_X509_FMT_PEM);
}

// libmicrohttpd cannot change its own certificate, but lets us at a session before its handshake.
static inline int mhd_use_credentials(struct MHD_Connection *connection, gnutls_certificate_credentials_t credentials) {
  const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
  return info ? gnutls_credentials_set(info->tls_session, GNUTLS_CRD_CERTIFICATE, credentials) : -1;
}

// How Swift would spell these depends on the library's version.
static const enum MHD_Result mhd_yes = MHD_YES, mhd_no = MHD_NO;
static const enum MHD_ValueKind mhd_header = MHD_HEADER_KIND;
static const enum MHD_ResponseMemoryMode mhd_copy = MHD_RESPMEM_MUST_COPY;
static const enum MHD_ConnectionNotificationCode mhd_started = MHD_CONNECTION_NOTIFY_STARTED;
