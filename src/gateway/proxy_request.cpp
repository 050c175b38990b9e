#include "gateway/proxy_request.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "gateway/sockets.hpp"
#include "gateway/socks.hpp"

namespace vaultc::gateway {
namespace {

using Protocol = ProxyRequest::Protocol;

ProxyRequest failed(ProxyRequest request, Failure failure = Failure::malformed) {
  request.state = ProxyRequest::State::malformed;
  request.failure = failure;
  return request;
}

ProxyRequest completed(ProxyRequest request, const access::Endpoint& endpoint,
                       std::string_view early_data) {
  request.state = ProxyRequest::State::complete;
  request.endpoint = endpoint;
  request.early_data = early_data;
  return request;
}

std::optional<std::string> socks_host(char type, std::string_view bytes) {
  if (type == socks::name_address) return access::normal_host(bytes.substr(1));
  access::Address address = access::Address::from_v4(0);
  std::ranges::copy(bytes, address.bytes.end() - bytes.size());
  return address.text();
}

ProxyRequest parse_socks(std::string_view received) {
  ProxyRequest request{.protocol = Protocol::socks};
  // The greeting is the version, a count, and that many ways to authenticate.
  constexpr std::size_t methods_offset = 2;
  if (received.size() < methods_offset) return request;
  const std::size_t method_count = static_cast<unsigned char>(received[1]);
  if (received.size() < methods_offset + method_count) return request;
  if (!contains(received.substr(methods_offset, method_count), socks::no_authentication))
    return failed(request, Failure::needs_authentication);
  request.has_greeted = true;

  const std::string_view message = received.substr(methods_offset + method_count);
  if (message.size() <= socks::address_offset) return request;
  if (message[0] != socks::version) return failed(request);
  if (message[1] != socks::connect_command) return failed(request, Failure::unknown_command);
  const std::optional<std::size_t> size = socks::message_size(message);
  if (!size) return failed(request, Failure::unknown_address_type);
  if (message.size() < *size) return request;

  const std::size_t port_offset = *size - socks::port_size;
  const std::optional<std::string> host =
      socks_host(message[socks::address_type_offset],
                 message.substr(socks::address_offset, port_offset - socks::address_offset));
  const std::uint16_t port = read_16_bits(message.substr(port_offset));
  if (!host || port == 0) return failed(request);
  return completed(request, {.host = *host, .port = port}, message.substr(*size));
}

ProxyRequest parse_http(std::string_view received) {
  ProxyRequest request{.protocol = Protocol::http};
  const std::size_t end = received.find(end_of_head);
  if (end == std::string_view::npos) return is_letter(received[0]) ? request : failed(request);
  const std::optional<RequestHead> head =
      RequestHead::parse(received.substr(0, end + end_of_head.size()));
  if (!head) return failed(request);
  const std::string_view rest = received.substr(end + end_of_head.size());
  if (head->method == "CONNECT") {
    request.protocol = Protocol::connect;
    const auto endpoint = access::Endpoint::parse(head->target);
    return endpoint ? completed(request, *endpoint, rest) : failed(request);
  }

  constexpr std::string_view scheme = "http://";
  if (!ascii_lower(head->target).starts_with(scheme)) return failed(request);
  const std::string url = head->target.substr(scheme.size());
  const std::string authority = url.substr(0, url.find_first_of("/?"));
  const std::string path = url.substr(authority.size());
  const auto endpoint = access::Endpoint::parse(authority, http_port);
  if (!endpoint) return failed(request);
  request.plain = {
      .head = *head, .authority = authority, .path = path.starts_with('/') ? path : "/" + path};
  return completed(request, *endpoint, rest);
}

std::string socks_reply(char code) {
  const std::string no_address(socks::v4_size + socks::port_size, '\0');
  return std::string{socks::version, code, 0, socks::v4_address} + no_address;
}

std::string socks_failure(Failure failure) {
  if (failure == Failure::needs_authentication)
    return {socks::version, socks::no_acceptable_method};
  return socks_reply(static_cast<char>(failure == Failure::malformed ? Failure::general : failure));
}

std::string_view http_status(Failure failure) {
  switch (failure) {
    case Failure::malformed: return "400 Bad Request";
    case Failure::not_allowed: return "403 Forbidden";
    case Failure::timed_out: return "504 Gateway Timeout";
    default: return "502 Bad Gateway";
  }
}

}  // namespace

ProxyRequest parse_proxy_request(std::string_view received) {
  if (received.empty()) return {};
  ProxyRequest request =
      received[0] == socks::version ? parse_socks(received) : parse_http(received);
  if (request.state == ProxyRequest::State::incomplete && received.size() >= request_size_limit)
    return failed(request);
  return request;
}

std::optional<PlainRequest> parse_plain_request(std::string_view received,
                                                const access::Endpoint& server) {
  const std::size_t end = received.find(end_of_head);
  if (end == std::string_view::npos) return std::nullopt;
  const std::optional<RequestHead> head =
      RequestHead::parse(received.substr(0, end + end_of_head.size()));
  if (!head || !head->target.starts_with('/') || ascii_lower(head->method) == "connect")
    return std::nullopt;
  return PlainRequest{.head = *head, .authority = http_authority(server), .path = head->target};
}

std::string http_authority(const access::Endpoint& server) {
  const std::string text = server.text();
  return server.port == http_port ? text.substr(0, text.rfind(':')) : text;
}

std::string socks_greeting() { return {socks::version, socks::no_authentication}; }

std::string success_reply(Protocol protocol) {
  if (protocol == Protocol::socks) return socks_reply(socks::succeeded);
  return protocol == Protocol::connect ? "HTTP/1.1 200 Connected\r\n\r\n" : "";
}

std::string failure_reply(Protocol protocol, Failure failure, std::string_view reason) {
  if (protocol == Protocol::transparent) return {};
  if (protocol == Protocol::socks) return socks_failure(failure);
  return refusing_response(http_status(failure), reason);
}

}  // namespace vaultc::gateway
