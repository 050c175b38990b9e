#pragma once

// Which hosts may be reached. `check`, URLs in commands and the gateway ask this one table.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/address.hpp"
#include "access/lattice.hpp"

namespace vaultc::access {

// Lower case with no final dot or brackets, and an address in its usual form. Nothing if `host`
// is neither a name nor an address.
std::optional<std::string> normal_host(std::string_view host);

bool is_localhost(std::string_view normal_host);

// "HOST:PORT" or "[IPV6]:PORT" in its two parts; the second is absent where there is no port.
std::pair<std::string_view, std::optional<std::string_view>> split_port(std::string_view text);

struct Endpoint {
  std::string host;  // normal
  std::uint16_t port = 0;

  // "HOST:PORT" or "[IPV6]:PORT"; the port may be left out only if there is a default.
  static std::optional<Endpoint> parse(std::string_view text,
                                       std::optional<std::uint16_t> default_port = std::nullopt);
  std::string text() const;
  // The `network_rule` that allows it; for every port if it has none.
  std::string allowing_rule() const;

  auto operator<=>(const Endpoint&) const = default;
};

struct HostPattern {
  enum class Kind : std::uint8_t { any, name, subdomains, block };

  Kind kind = Kind::any;
  std::string name;  // for `name` and `subdomains`
  AddressBlock block;

  static std::optional<HostPattern> parse(std::string_view text);
  bool matches(std::string_view normal_host) const;
  std::string text() const;

  bool operator==(const HostPattern&) const = default;
};

struct PortRange {
  std::uint16_t first = 0;
  std::uint16_t last = 0;

  std::string text() const;

  bool operator==(const PortRange&) const = default;
};

struct Ports {
  std::vector<PortRange> ranges;  // none means every port

  bool is_any() const { return ranges.empty(); }
  bool contains(std::uint16_t port) const;
  std::string text() const;  // "*", "443" or "80,8000-8100"

  bool operator==(const Ports&) const = default;
};

std::optional<std::uint16_t> parse_port(std::string_view text);

struct HostEntry {
  HostPattern host;
  Ports ports;
  std::vector<HostPattern> unless;
  Decision decision = Decision::allow;
  Standing standing = Standing::trusted;
  RuleRef rule;

  bool matches(const Endpoint& endpoint) const;
};

// What a `request_rule` or a `credential_rule` is about: a name, `*.name` or one address.
struct HostAndPorts {
  HostPattern host;
  Ports ports = usual_ports();

  static Ports usual_ports() { return {.ranges = {{.first = 443, .last = 443}}}; }
  // However the loopback, or an address, is written.
  bool matches(const Endpoint& endpoint) const;

  bool operator==(const HostAndPorts&) const = default;
};

struct RequestPattern {
  std::vector<std::string> methods;  // none means every method
  std::string path = "/**";          // each segment is a glob, and `**` is any number of them

  bool operator==(const RequestPattern&) const = default;
};

struct RequestEntry {
  HostAndPorts site;
  RequestPattern pattern;
  std::vector<RequestPattern> unless;
  Decision decision = Decision::forbidden;
  Standing standing = Standing::trusted;
  RuleRef rule;
};

// Where a secret is kept. Never the secret itself.
struct SecretSource {
  enum class Kind : std::uint8_t { variable, file, command };

  Kind kind = Kind::variable;
  std::vector<std::string> words;  // one, except for a command
  RuleId hidden_by;                // the rule that keeps the variable or file from commands
};

struct CredentialEntry {
  HostAndPorts site;
  std::string variable;  // the command's, which holds the stand-in
  SecretSource source;
  RuleRef rule;
};

struct Hosts {
  std::vector<HostEntry> entries;  // without the plain catch-alls,
  Fallback fallback;               // which set this
  std::vector<RuleRef> catch_alls;
  // Neither of these opens a host.
  std::vector<RequestEntry> requests;
  std::vector<CredentialEntry> credentials;

  // Whether one of those two names `endpoint`, so that its requests must be read.
  bool inspects(const Endpoint& endpoint) const;
  std::vector<HostAndPorts> inspected_sites() const;

  // By the name or address that the client gave.
  Ruling decide(const Endpoint& endpoint) const;
  // For an address that the permitted `name` resolved to. Restrictions on addresses hold for it.
  // Beyond that a public one is allowed, and an internal one needs a rule on addresses: a
  // catch-all is not enough. A rule that permitted the name does not cover an address that it
  // excepts.
  Ruling decide_resolved(const Address& address, std::uint16_t port,
                         std::string_view name = {}) const;
  // One port from each stretch in which every rule treats all ports alike.
  std::vector<std::uint16_t> telling_ports() const;
  // The ruling on `name` at the port that is most open.
  Ruling decide_name(std::string_view name) const;
  // Whether a connection to `name` on some port could be allowed or asked about.
  bool may_permit(std::string_view name) const;
  // Whether nothing can be allowed or asked about, so that no gateway is needed.
  bool is_closed() const;
};

}  // namespace vaultc::access
