#include "access/hosts.hpp"

#include "base/text.hpp"

namespace vaultc::access {
namespace {

constexpr std::size_t label_size_limit = 63;
constexpr std::size_t name_size_limit = 253;
constexpr std::uint16_t usual_port = 443;
constexpr std::uint16_t last_port = 65535;

bool excepts(const HostEntry& entry, std::string_view host) {
  return std::ranges::any_of(entry.unless,
                             [&](const HostPattern& other) { return other.matches(host); });
}

bool names_localhost(const HostEntry& entry) {
  return entry.host.kind == HostPattern::Kind::name && entry.host.name == "localhost";
}

// A restriction holds for every way to write a place: `localhost` is `127.0.0.1` and `::1`, and an
// address is wherever a connection to it ends.
bool restricts_destination(const HostEntry& entry, const Endpoint& destination) {
  if (entry.decision == Decision::allow) return false;
  if (entry.host.kind == HostPattern::Kind::block) return entry.matches(destination);
  return names_localhost(entry) && is_localhost(destination.host) &&
         entry.ports.contains(destination.port);
}

Endpoint destination_of(const Endpoint& endpoint) {
  const std::optional<Address> address = Address::parse(endpoint.host);
  return {.host = address ? address->destination().text() : endpoint.host, .port = endpoint.port};
}

// The ruling on a name that leads to `address`, if that is stricter for want of the rules which
// except the address. Rules on the address itself may stand in for them.
std::optional<Ruling> without_excepting_rules(const Hosts& hosts, std::string_view name,
                                              const Endpoint& address) {
  const Endpoint named{.host = std::string(name), .port = address.port};
  const std::string destination = destination_of(address).host;
  Join join;
  std::vector<RuleRef> matched;
  bool has_dropped = false;
  for (const HostEntry& entry : hosts.entries) {
    const bool is_on_name = entry.matches(named);
    if (is_on_name && (excepts(entry, address.host) || excepts(entry, destination))) {
      has_dropped = true;
    } else if (is_on_name ||
               (entry.host.kind == HostPattern::Kind::block && entry.matches(address))) {
      join.add(entry.decision, entry.standing);
      matched.push_back(entry.rule);
    }
  }
  if (!has_dropped) return std::nullopt;
  Ruling ruling = conclude(join, hosts.fallback, join.empty() ? hosts.catch_alls : matched);
  if (ruling.decision <= hosts.decide(named).decision) return std::nullopt;
  return ruling;
}

}  // namespace

std::optional<std::string> normal_host(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.ends_with('.')) host.remove_suffix(1);
  if (const auto address = Address::parse(host)) return address->text();
  const auto is_label = [](std::string_view label) {
    return !label.empty() && label.size() <= label_size_limit &&
           std::ranges::all_of(label, [](char c) { return is_name_character(c) || c == '-'; });
  };
  if (host.size() > name_size_limit || !std::ranges::all_of(split(host, '.'), is_label))
    return std::nullopt;
  return ascii_lower(host);
}

bool is_localhost(std::string_view host) { return is_listed("localhost 127.0.0.1 ::1", host); }

std::optional<std::uint16_t> parse_port(std::string_view text) {
  const auto port = parse_number<std::uint16_t>(text);
  return port == 0 ? std::nullopt : port;
}

std::pair<std::string_view, std::optional<std::string_view>> split_port(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || (text.find(':') != colon && text[colon - 1] != ']'))
    return {text, std::nullopt};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

std::optional<Endpoint> Endpoint::parse(std::string_view text,
                                        std::optional<std::uint16_t> default_port) {
  const auto [host_text, port_text] = split_port(text);
  const auto host = normal_host(host_text);
  const auto port = port_text ? parse_port(*port_text) : default_port;
  if (!host || !port) return std::nullopt;
  return Endpoint{.host = *host, .port = *port};
}

std::string Endpoint::text() const {
  return (contains(host, ':') ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

std::string Endpoint::allowing_rule() const {
  const std::string ports = port == 0 ? "" : ", port = " + std::to_string(port);
  return "network_rule(" + starlark_quote(host) + ports + ")";
}

std::optional<HostPattern> HostPattern::parse(std::string_view text) {
  if (text == "*") return HostPattern{};
  const bool subdomains = text.starts_with("*.");
  const std::optional<std::string> host = normal_host(text.substr(subdomains ? 2 : 0));
  if (const auto block = AddressBlock::parse(host.value_or(std::string(text)))) {
    if (subdomains) return std::nullopt;
    return HostPattern{.kind = Kind::block, .block = *block};
  }
  if (!host) return std::nullopt;
  return HostPattern{.kind = subdomains ? Kind::subdomains : Kind::name, .name = *host};
}

bool HostPattern::matches(std::string_view host) const {
  switch (kind) {
    case Kind::any: return true;
    case Kind::name: return host == name;
    case Kind::subdomains:
      return host.size() > name.size() && host.ends_with(name) &&
             host[host.size() - name.size() - 1] == '.';
    case Kind::block: break;
  }
  const std::optional<Address> address = Address::parse(host);
  return address && block.contains(*address);
}

std::string HostPattern::text() const {
  if (kind == Kind::block) return block.text();
  return kind == Kind::any ? "*" : kind == Kind::subdomains ? "*." + name : name;
}

bool Ports::contains(std::uint16_t port) const {
  return is_any() || std::ranges::any_of(ranges, [&](PortRange range) {
           return range.first <= port && port <= range.last;
         });
}

std::string PortRange::text() const {
  return std::to_string(first) + (first == last ? "" : "-" + std::to_string(last));
}

std::string Ports::text() const {
  std::string out;
  for (PortRange range : ranges) out.append(out.empty() ? "" : ",").append(range.text());
  return is_any() ? "*" : out;
}

bool HostEntry::matches(const Endpoint& endpoint) const {
  return ports.contains(endpoint.port) && host.matches(endpoint.host) &&
         !excepts(*this, endpoint.host);
}

Ruling Hosts::decide(const Endpoint& endpoint) const {
  Join join;
  std::vector<RuleRef> matched;
  const Endpoint destination = destination_of(endpoint);
  for (const HostEntry& entry : entries) {
    if (!entry.matches(endpoint) && !restricts_destination(entry, destination)) continue;
    join.add(entry.decision, entry.standing);
    matched.push_back(entry.rule);
  }
  return conclude(join, fallback, join.empty() ? catch_alls : matched);
}

Ruling Hosts::decide_resolved(const Address& address, std::uint16_t port,
                              std::string_view name) const {
  const Endpoint endpoint{.host = address.text(), .port = port};
  const Endpoint destination = destination_of(endpoint);
  Join join;
  std::vector<RuleRef> matched;
  for (const HostEntry& entry : entries) {
    if (name == "localhost" && names_localhost(entry)) {
      // Its decision was taken for the name, and stands for the name's addresses.
      if (entry.ports.contains(port)) join.add(Decision::allow, entry.standing);
      continue;
    }
    if (entry.decision != Decision::allow && excepts(entry, name)) continue;
    const bool is_on_address =
        entry.host.kind == HostPattern::Kind::block && entry.matches(endpoint);
    if (!is_on_address && !restricts_destination(entry, destination)) continue;
    // A prompt on `localhost` restricts these addresses, but does not open them to other names.
    join.add(entry.decision, is_on_address ? entry.standing : Standing::raise_only);
    matched.push_back(entry.rule);
  }
  const Decision unruled = address.is_internal() ? Decision::forbidden : Decision::allow;
  Ruling ruling = conclude(join, Fallback::of(unruled), matched);
  if (name.empty() || ruling.decision == Decision::forbidden) return ruling;
  const std::optional<Ruling> stricter = without_excepting_rules(*this, name, endpoint);
  return stricter && stricter->decision > ruling.decision ? *stricter : ruling;
}

std::vector<std::uint16_t> Hosts::telling_ports() const {
  std::vector<std::uint16_t> ports = {usual_port, 1};
  for (const HostEntry& entry : entries) {
    for (PortRange range : entry.ports.ranges) {
      ports.push_back(range.first);
      if (range.last < last_port) ports.push_back(range.last + 1);
    }
  }
  std::sort(ports.begin() + 1, ports.end());
  ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
  return ports;
}

Ruling Hosts::decide_name(std::string_view name) const {
  // Only the rules on this name have ports worth trying.
  Hosts on_name{.fallback = fallback, .catch_alls = catch_alls};
  const bool has_other_spellings = is_localhost(name) || Address::parse(name);
  std::ranges::copy_if(entries, std::back_inserter(on_name.entries), [&](const HostEntry& entry) {
    return has_other_spellings || entry.host.matches(name);
  });
  std::optional<Ruling> most_open;
  for (const std::uint16_t port : on_name.telling_ports()) {
    Ruling ruling = on_name.decide({.host = std::string(name), .port = port});
    if (ruling.decision == Decision::allow) return ruling;
    if (!most_open || ruling.decision < most_open->decision) most_open = std::move(ruling);
  }
  return most_open.value();
}

bool Hosts::may_permit(std::string_view name) const {
  return decide_name(name).decision != Decision::forbidden;
}

bool Hosts::is_closed() const {
  // As if every rule that could permit something matched one connection.
  Join most_open;
  for (const HostEntry& entry : entries) {
    if (entry.decision != Decision::forbidden) most_open.add(Decision::allow, entry.standing);
  }
  Fallback trusted_defaults = fallback;
  for (Fallback::OfVersion& version : trusted_defaults.versions) version.joined = version.trusted;
  return most_open.result(trusted_defaults) == Decision::forbidden;
}

}  // namespace vaultc::access
