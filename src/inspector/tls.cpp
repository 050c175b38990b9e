#include "inspector/tls.hpp"

namespace vaultc::inspector {
namespace {

constexpr unsigned char our_protocols[] = "\x08http/1.1\x08http/1.0";
constexpr unsigned newest_protocol_size = 9;
constexpr std::size_t read_ahead_size = 96 << 10;

int choose_protocol(SSL*, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* offered, unsigned offered_size, void*) {
  const int outcome =
      SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size, our_protocols,
                            sizeof our_protocols - 1, offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

Owned<SSL_CTX> new_context(const SSL_METHOD* method) {
  Owned<SSL_CTX> context = own(SSL_CTX_new(method));
  require(SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_read_ahead(context.get(), 1);
  SSL_CTX_set_default_read_buffer_len(context.get(), read_ahead_size);
  return context;
}

int verify_by(X509_STORE_CTX* verification, void* authorities) {
  return static_cast<TrustedAuthorities*>(authorities)->verify(*verification);
}

}  // namespace

Tls::Tls(const gateway::InspectorSetUp& set_up)
    : authority_(set_up.hosts), users_authorities_(set_up.users_authorities) {}

void Tls::make_contexts() {
  if (connecting_) return;
  serving_ = new_context(TLS_server_method());
  SSL_CTX_set_alpn_select_cb(serving_.get(), choose_protocol, nullptr);
  SSL_CTX_set_num_tickets(serving_.get(), 0);
  // This leg never leaves the machine, so it takes the fastest.
  SSL_CTX_set_options(serving_.get(), SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
  require(SSL_CTX_set_ciphersuites(
              serving_.get(),
              "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256") == 1);

  Owned<SSL_CTX> context = new_context(TLS_client_method());
  require(SSL_CTX_set_alpn_protos(context.get(), our_protocols, newest_protocol_size) == 0);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context.get(), verify_by, &trusted_.emplace(users_authorities_));
  // As for curl, an authority need not be a root.
  X509_STORE_set_flags(SSL_CTX_get_cert_store(context.get()), X509_V_FLAG_PARTIAL_CHAIN);
  connecting_ = std::move(context);
}

Owned<SSL> Tls::towards_client(const std::string& host) {
  make_contexts();
  Owned<SSL> connection = own(SSL_new(serving_.get()));
  authority_.vouch_for(host, *connection);
  SSL_set_accept_state(connection.get());
  return connection;
}

Owned<SSL> Tls::towards_server(const std::string& host) {
  make_contexts();
  Owned<SSL> connection = own(SSL_new(connecting_.get()));
  X509_VERIFY_PARAM* wanted = SSL_get0_param(connection.get());
  X509_VERIFY_PARAM_set_hostflags(wanted, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  require(access::Address::parse(host)
              ? X509_VERIFY_PARAM_set1_ip_asc(wanted, host.c_str()) == 1
              : X509_VERIFY_PARAM_set1_host(wanted, host.data(), host.size()) == 1 &&
                    SSL_set_tlsext_host_name(connection.get(), host.c_str()) == 1);
  SSL_set_connect_state(connection.get());
  return connection;
}

}  // namespace vaultc::inspector
