#include "gateway/upstream.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::gateway {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto code =
        text[at] == '%' ? parse_number<std::uint8_t>(text.substr(at + 1, 2), 16) : std::nullopt;
    out += code ? static_cast<char>(*code) : text[at];
    at += code ? 2 : 0;
  }
  return out;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t index = 0; index < 3; ++index)
      bits = bits << 8 | (index < group.size() ? static_cast<unsigned char>(group[index]) : 0U);
    for (std::size_t index = 0; index < 4; ++index)
      out += index <= group.size() ? digits[bits >> (18 - 6 * index) & 63] : '=';
  }
  return out;
}

bool is_excepted(std::string_view entry, const access::Endpoint& target) {
  const auto [host, port] = access::split_port(entry);
  if (port && access::parse_port(*port) != target.port) return false;
  const auto pattern = access::HostPattern::parse(host.substr(host.starts_with('.') ? 1 : 0));
  return pattern && (pattern->matches(target.host) ||
                     (!pattern->name.empty() && target.host.ends_with("." + pattern->name)));
}

std::optional<std::string> setting(std::span<const std::string> environment,
                                   const std::string& upper) {
  for (const std::string& start : {ascii_lower(upper) + "=", upper + "="}) {
    for (const std::string& entry : environment) {
      if (entry.starts_with(start) && entry != start) return entry.substr(start.size());
    }
  }
  return std::nullopt;
}

}  // namespace

Upstream Upstream::from(std::span<const std::string> environment) {
  Upstream upstream{.exceptions = setting(environment, "NO_PROXY").value_or("")};
  if (const auto url = setting(environment, "HTTPS_PROXY")) upstream.secure = Proxy::parse(*url);
  if (const auto url = setting(environment, "HTTP_PROXY")) upstream.plain = Proxy::parse(*url);
  return upstream;
}

Proxy Proxy::parse(std::string_view url) {
  if (url.starts_with("http://")) url.remove_prefix(std::size("http://") - 1);
  const std::size_t at = url.rfind('@') + 1;
  const auto endpoint = access::Endpoint::parse(url.substr(at, url.find('/', at) - at), 80);
  if (!endpoint || has_text(url, "://"))
    throw Error("bad-proxy", "HTTPS_PROXY or HTTP_PROXY is not of the form http://HOST:PORT",
                "change or unset it");
  return {*endpoint, at == 0 ? "" : percent_decoded(url.substr(0, at - 1))};
}

std::string Proxy::connect_request(const access::Endpoint& target) const {
  const std::string authorization =
      credentials.empty() ? "" : "Proxy-Authorization: Basic " + base64(credentials) + "\r\n";
  return format_text("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n{1}\r\n", target.text(), authorization);
}

const Proxy* Upstream::proxy_for(const access::Endpoint& target) const {
  const std::optional<Proxy>& proxy = target.port == 80 && plain ? plain : secure;
  const std::optional<access::Address> address = access::Address::parse(target.host);
  if (!proxy || target.host == "localhost" || (address && address->is_loopback())) return nullptr;
  const std::string list = replace_all(exceptions, ",", " ");
  return std::ranges::any_of(split_words(list),
                             [&](std::string_view entry) { return is_excepted(entry, target); })
             ? nullptr
             : &*proxy;
}

}  // namespace vaultc::gateway
