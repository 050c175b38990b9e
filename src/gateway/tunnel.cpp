#include "gateway/tunnel.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "gateway/proxy_request.hpp"
#include "gateway/sockets.hpp"
#include "gateway/socks.hpp"

namespace vaultc::gateway {
namespace {

using Step = TunnelRequest::Step;

constexpr char socks4_version = 4;
constexpr char socks4_granted = 90;
constexpr std::size_t socks4_reply_size = 8;
constexpr std::uint32_t socks4_name_follows = 1;  // in place of an address

constexpr char login_version = 1;  // RFC 1929
constexpr std::size_t counted_size_limit = 255;
constexpr std::size_t short_reply_size = 2;  // a version and an outcome

Step failed_step(std::string fault) {
  return {.state = Step::State::failed, .fault = std::move(fault)};
}

Step refused_with(char code) {
  return failed_step(format_text("refused with SOCKS code {}", static_cast<unsigned char>(code)));
}

Step opened_after(std::string& received, std::size_t reply_size) {
  received.erase(0, reply_size);
  return {.state = Step::State::open};
}

std::string counted(const std::string& text) { return static_cast<char>(text.size()) + text; }

Step read_http_reply(std::string& received) {
  while (true) {
    std::string text;
    const std::size_t size = gather_head(MessageKind::response, text, received, request_size_limit);
    if (size > request_size_limit) return failed_step("did not answer in HTTP");
    if (!is_head_over(MessageKind::response, text)) return {};
    // Only the first line: the fields of a reply to CONNECT mean nothing.
    const std::optional<ParsedHead> head = parse_response_head(text.substr(0, text.find('\n') + 1));
    if (!head) return failed_step("did not answer in HTTP");
    const bool is_interim = head->status / 100 == 1;
    const bool is_success = head->status / 100 == 2;
    if (is_success) return opened_after(received, size);
    if (!is_interim) return failed_step(format_text("answered {}", head->status));
    received.erase(0, size);
  }
}

Step read_socks4_reply(std::string& received) {
  if (received.size() < socks4_reply_size) return {};
  if (received[1] != socks4_granted) return refused_with(received[1]);
  return opened_after(received, socks4_reply_size);
}

Step read_socks5_reply(std::string& received) {
  if (received.size() <= socks::address_offset) return {};
  if (received[1] != socks::succeeded) return refused_with(received[1]);
  const std::optional<std::size_t> size = socks::message_size(received);
  if (!size) return failed_step("did not answer in SOCKS5");
  return received.size() < *size ? Step{} : opened_after(received, *size);
}

}  // namespace

Step TunnelRequest::start() {
  if (proxy_.kind == Proxy::Kind::http) {
    return {.to_send = format_text("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n{1}\r\n", target_.text(),
                                   proxy_.authorization_field())};
  }
  if (proxy_.kind == Proxy::Kind::socks4 || proxy_.kind == Proxy::Kind::socks4a)
    return ask_by_socks4();
  awaited_ = Awaited::method;
  std::string methods = {socks::no_authentication};
  if (proxy_.has_credentials()) methods += socks::password_authentication;
  return {.to_send = socks::version + counted(methods)};
}

Step TunnelRequest::ask_by_socks4() {
  awaited_ = Awaited::socks4_reply;
  const std::optional<access::Address> address = access::Address::parse(target_.host);
  const bool is_v4 = address && address->is_v4();
  if (!is_v4 && proxy_.kind == Proxy::Kind::socks4) return failed_step("cannot reach IPv6");
  std::string request = {socks4_version, socks::connect_command};
  request += as_16_bits(target_.port) + as_32_bits(is_v4 ? address->v4() : socks4_name_follows);
  request += proxy_.user + '\0';
  if (!is_v4) request += target_.host + '\0';
  return {.to_send = request};
}

Step TunnelRequest::ask_by_socks5() {
  awaited_ = Awaited::socks5_reply;
  std::string request = {socks::version, socks::connect_command, 0};
  const std::optional<access::Address> address = access::Address::parse(target_.host);
  if (!address) {
    request += socks::name_address + counted(target_.host);
  } else if (address->is_v4()) {
    request += socks::v4_address + as_32_bits(address->v4());
  } else {
    request += socks::v6_address + std::string(address->bytes.begin(), address->bytes.end());
  }
  return {.to_send = request + as_16_bits(target_.port)};
}

Step TunnelRequest::log_in() {
  if (proxy_.user.size() > counted_size_limit || proxy_.password.size() > counted_size_limit)
    return failed_step("takes no user or password of that length");
  awaited_ = Awaited::login;
  return {.to_send = login_version + counted(proxy_.user) + counted(proxy_.password)};
}

Step TunnelRequest::advance(std::string& received) {
  if (awaited_ == Awaited::http_reply) return read_http_reply(received);
  if (awaited_ == Awaited::socks4_reply) return read_socks4_reply(received);
  if (awaited_ == Awaited::socks5_reply) return read_socks5_reply(received);

  if (received.size() < short_reply_size) return {};
  const char version = received[0];
  const char outcome = received[1];
  received.erase(0, short_reply_size);
  if (awaited_ == Awaited::login)
    return outcome == socks::succeeded ? ask_by_socks5() : failed_step("refused the password");
  if (version != socks::version) return failed_step("did not answer in SOCKS5");
  if (outcome == socks::no_authentication) return ask_by_socks5();
  if (outcome == socks::password_authentication && proxy_.has_credentials()) return log_in();
  return failed_step("wants a way of logging in that was not offered");
}

}  // namespace vaultc::gateway
