#include <cstddef>
#include <cstdint>

#include "gateway/proxy_request.hpp"
#include "gateway/records.hpp"
#include "gateway/tunnel.hpp"

using namespace vaultc::gateway;

// The bytes as a command's, a name server's and a proxy's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const vaultc::access::Endpoint server{.host = "a.test", .port = http_port};

  const dns::Answer answer = records_in(bytes, dns::Type::service);
  if (const std::optional<dns::Query> query = dns::parse_query(bytes)) {
    reply_to(*query, answer, dns::Transport::datagram);
    dns::host_of_service(query->name.value_or(""));
  }

  may_start_request(bytes);
  parse_plain_request(bytes, server);
  const ProxyRequest request = parse_proxy_request(bytes);
  if (request.plain) {
    request.plain->head.rewritten(request.plain->path, request.plain->authority);
    if (std::optional<Body> body = request.plain->head.body())
      body->take(request.early_data, [](std::string_view) {});
  }

  Proxy::parse("ALL_PROXY", bytes).authorization_field();
  for (const char* url : {"http://p.test", "socks4a://p.test", "socks5h://me@p.test"}) {
    const Proxy proxy = Proxy::parse("ALL_PROXY", url);
    TunnelRequest tunnel(proxy, server);
    std::string received(bytes);
    for (TunnelRequest::Step step = tunnel.start(); !step.to_send.empty();)
      step = tunnel.advance(received);
  }
  return 0;
}
