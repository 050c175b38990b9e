#include "gateway/proxy_request.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::gateway {
namespace {

using State = ProxyRequest::State;
using Protocol = ProxyRequest::Protocol;

ProxyRequest parse_socks(std::string_view received) {
  ProxyRequest request{.protocol = Protocol::socks};
  const auto byte = [&](std::size_t at) {
    return static_cast<std::size_t>(static_cast<unsigned char>(received[at]));
  };
  ProxyRequest malformed{State::malformed, Protocol::socks};
  if (received.size() < 2 || received.size() < 2 + byte(1)) return request;
  if (!contains(received.substr(2, byte(1)), '\0')) return malformed;  // it needs a password
  request.has_greeted = true;
  received.remove_prefix(2 + byte(1));
  if (received.size() < 5) return request;

  const bool is_name = byte(3) == 3;
  if (byte(0) != 5 || byte(1) != 1 || (!is_name && byte(3) != 1 && byte(3) != 4))
    return malformed;  // only CONNECT
  const std::size_t start = is_name ? 5 : 4;
  const std::size_t size = is_name ? byte(4) : byte(3) == 1 ? 4 : 16;
  if (received.size() < start + size + 2) return request;
  access::Address address = access::Address::from_v4(0);
  if (!is_name) std::ranges::copy(received.substr(start, size), address.bytes.end() - size);
  const auto host =
      access::normal_host(is_name ? std::string(received.substr(start, size)) : address.text());
  const auto port = static_cast<std::uint16_t>(byte(start + size) << 8 | byte(start + size + 1));
  if (!host || port == 0) return malformed;
  return {State::complete,
          Protocol::socks,
          {*host, port},
          true,
          std::string(received.substr(start + size + 2))};
}

ProxyRequest parse_http(std::string_view received) {
  const std::size_t end = received.find("\r\n\r\n");
  if (end == std::string_view::npos)
    return {is_letter(received[0]) ? State::incomplete : State::malformed, Protocol::http};
  const std::vector<std::string_view> lines = split(received.substr(0, end + 1), '\n');
  const std::vector<std::string_view> words = split_words(lines[0]);
  ProxyRequest malformed{State::malformed, Protocol::http};
  if (words.size() != 3 || !words[2].starts_with("HTTP/1.")) return malformed;
  const std::string_view rest = received.substr(end + 4);
  if (words[0] == "CONNECT") {
    const auto endpoint = access::Endpoint::parse(words[1]);
    return endpoint ? ProxyRequest{State::complete, Protocol::connect, *endpoint, false,
                                   std::string(rest)}
                    : malformed;
  }

  constexpr std::string_view scheme = "http://";
  if (!ascii_lower(words[1]).starts_with(scheme)) return malformed;
  const std::string_view url = words[1].substr(scheme.size());
  const std::string_view authority = url.substr(0, url.find_first_of("/?"));
  const auto endpoint = access::Endpoint::parse(authority, 80);
  if (!endpoint) return malformed;
  // One request for each connection, since the next might be meant for another host.
  const std::string_view path = url.substr(authority.size());
  std::string forward = format_text("{} {}{} {}\r\nHost: {}\r\nConnection: close\r\n", words[0],
                                    path.starts_with('/') ? "" : "/", path, words[2], authority);
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::string name = ascii_lower(line.substr(0, line.find(':')));
    if (name != "host" && name != "connection" && !name.starts_with("proxy-"))
      forward.append(line) += '\n';
  }
  return {State::complete, Protocol::http, *endpoint, false, forward.append("\r\n").append(rest)};
}

std::string socks_reply(char code) { return {5, code, 0, 1, 0, 0, 0, 0, 0, 0}; }

}  // namespace

ProxyRequest parse_proxy_request(std::string_view received) {
  if (received.empty()) return {};
  ProxyRequest request = received[0] == 5 ? parse_socks(received) : parse_http(received);
  if (request.state == State::incomplete && received.size() >= request_size_limit)
    request.state = State::malformed;
  return request;
}

std::string success_reply(Protocol protocol) {
  return protocol == Protocol::socks     ? socks_reply(0)
         : protocol == Protocol::connect ? "HTTP/1.1 200 Connected\r\n\r\n"
                                         : "";
}

std::string failure_reply(Protocol protocol, bool is_refusal, std::string_view reason) {
  if (protocol == Protocol::transparent) return {};
  if (protocol == Protocol::socks) return socks_reply(is_refusal ? 2 : 4);
  const std::string body = format_text("vaultc: {}\n", reason);
  return format_text(
      "HTTP/1.1 {}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: "
      "close\r\n\r\n{}",
      is_refusal ? "403 Forbidden" : "502 Bad Gateway", body.size(), body);
}

}  // namespace vaultc::gateway
