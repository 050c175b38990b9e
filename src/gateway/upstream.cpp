#include "gateway/upstream.hpp"

#include "access/requests.hpp"
#include "base/text.hpp"
#include "gateway/http.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::uint16_t default_proxy_port = 1080;

std::optional<Proxy::Kind> kind_of_scheme(const std::string& scheme) {
  if (scheme == "http") return Proxy::Kind::http;
  if (scheme == "socks4" || scheme == "socks") return Proxy::Kind::socks4;
  if (scheme == "socks4a") return Proxy::Kind::socks4a;
  if (scheme == "socks5") return Proxy::Kind::socks5;
  if (scheme == "socks5h") return Proxy::Kind::socks5h;
  return std::nullopt;
}

// A name stands for its subdomains too, with or without a dot before it.
bool is_excepted(std::string_view entry, const access::Endpoint& target) {
  const auto [host, port] = access::split_port(entry);
  if (port && access::parse_port(*port) != target.port) return false;
  const auto pattern = access::HostPattern::parse(host.substr(host.starts_with('.') ? 1 : 0));
  if (!pattern) return false;
  return pattern->matches(target.host) ||
         (!pattern->name.empty() && target.host.ends_with("." + pattern->name));
}

struct Setting {
  std::string name;
  std::string value;
};

// The first of `names` that is set and not empty.
std::optional<Setting> first_set(std::span<const std::string> environment, std::string_view names) {
  for (const std::string_view name : split_words(names)) {
    const std::string start = std::string(name) + "=";
    for (const std::string& entry : environment) {
      if (entry.starts_with(start) && entry != start)
        return Setting{.name = std::string(name), .value = entry.substr(start.size())};
    }
  }
  return std::nullopt;
}

}  // namespace

// A fault never quotes the URL, which may hold a password: the command gets to read it.
Proxy Proxy::parse(const std::string& variable, std::string_view url) {
  constexpr std::string_view after_scheme = "://";
  Proxy proxy{.variable = variable};
  url = trim(url);
  if (const std::size_t end = url.find(after_scheme); end != std::string_view::npos) {
    const std::optional<Kind> kind = kind_of_scheme(ascii_lower(url.substr(0, end)));
    if (!kind) {
      proxy.fault = variable + " names a kind other than http, socks4, socks4a, socks5 or socks5h";
      return proxy;
    }
    proxy.kind = *kind;
    url.remove_prefix(end + after_scheme.size());
  }
  if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
    const std::string_view credentials = url.substr(0, at);
    const std::size_t colon = credentials.find(':');
    proxy.user = access::percent_decoded(credentials.substr(0, colon));
    if (colon != std::string_view::npos)
      proxy.password = access::percent_decoded(credentials.substr(colon + 1));
    url.remove_prefix(at + 1);
  }
  std::string_view authority = url.substr(0, url.find_first_of("/?#"));
  if (authority.ends_with(':')) authority.remove_suffix(1);
  if (const auto endpoint = access::Endpoint::parse(authority, default_proxy_port)) {
    proxy.endpoint = *endpoint;
  } else {
    proxy.fault = variable + " is not of the form [SCHEME://][USER[:PASSWORD]@]HOST[:PORT]";
  }
  return proxy;
}

std::string Proxy::authorization_field() const {
  if (!has_credentials()) return "";
  return "Proxy-Authorization: Basic " + to_base64(user + ":" + password) + "\r\n";
}

Upstream Upstream::from(std::span<const std::string> environment) {
  Upstream upstream;
  if (const auto url = first_set(environment, "http_proxy HTTP_PROXY all_proxy ALL_PROXY"))
    upstream.plain = Proxy::parse(url->name, url->value);
  if (const auto url = first_set(environment, "https_proxy HTTPS_PROXY all_proxy ALL_PROXY"))
    upstream.secure = Proxy::parse(url->name, url->value);
  if (const auto list = first_set(environment, "no_proxy NO_PROXY")) {
    const std::string spaced = replace_all(list->value, ",", " ");
    for (const std::string_view entry : split_words(spaced))
      upstream.exceptions.emplace_back(entry);
  }
  return upstream;
}

const Proxy* Upstream::proxy_for(const access::Endpoint& target, Traffic traffic) const {
  const std::optional<Proxy>& proxy =
      traffic == Traffic::plain_http || target.port == http_port ? plain : secure;
  if (!proxy) return nullptr;
  // A proxy would reach its own loopback, which is not what a rule on ours permits.
  const std::optional<access::Address> address = access::Address::parse(target.host);
  if (target.host == "localhost" || (address && address->destination().is_loopback()))
    return nullptr;
  const bool goes_direct = std::ranges::any_of(
      exceptions, [&](const std::string& entry) { return is_excepted(entry, target); });
  return goes_direct ? nullptr : &*proxy;
}

}  // namespace vaultc::gateway
