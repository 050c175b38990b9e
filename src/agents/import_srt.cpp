#include <map>

#include "access/hosts.hpp"
#include "access/path_pattern.hpp"
#include "agents/import.hpp"
#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;

// What sandbox-runtime protects without being told, beyond vaultc's base profile.
constexpr std::string_view always_read_only =
    ".bashrc .bash_profile .zshrc .zprofile .profile .gitconfig .gitmodules .ripgreprc .vscode "
    ".idea .claude/commands .claude/agents .mcp.json .git/hooks";

std::string unless_argument(const std::vector<std::string>& exceptions) {
  return exceptions.empty() ? "" : "unless = " + starlark_list(exceptions);
}

// The ranges of ports that lie outside `ports`, as a Starlark list.
std::string other_ports(const std::set<std::uint16_t>& ports) {
  std::vector<std::string> ranges;
  unsigned first = 1;
  const auto add_up_to = [&](unsigned last) {
    if (first <= last) ranges.push_back(std::to_string(first) + "-" + std::to_string(last));
  };
  for (const std::uint16_t port : ports) {
    add_up_to(port - 1U);
    first = port + 1U;
  }
  add_up_to(UINT16_MAX);
  return starlark_list(ranges);
}

// There an address that is itself allowed wins over this list, on the ports that it is allowed.
void deny_resolved_addresses(Imported& out, const std::string& block,
                             const std::vector<std::string>& allowed) {
  const std::optional<access::HostPattern> pattern = access::HostPattern::parse(block);
  std::map<std::string, std::set<std::uint16_t>> open_ports;
  std::set<std::string> wholly_open;
  for (const std::string& entry : allowed) {
    const auto [host_text, port_text] = access::split_port(entry);
    const std::optional<std::string> host = access::normal_host(host_text);
    if (!pattern || !host || !pattern->matches(*host)) continue;
    if (!port_text) wholly_open.insert(*host);
    std::set<std::uint16_t>& ports = open_ports[*host];
    if (const auto port = access::parse_port(port_text.value_or(""))) ports.insert(*port);
  }
  std::vector<std::string> exceptions;
  for (const auto& [address, ports] : open_ports) {
    exceptions.push_back(address);
    if (!wholly_open.contains(address))
      out.restrict_host(address, Decision::forbidden, {"port = " + other_ports(ports)});
  }
  out.add("network_rule", starlark_quote(block), Decision::forbidden, unless_argument(exceptions));
}

void import_network(Imported& out, const Json& network) {
  const std::vector<std::string> allowed = strings_at(network, "allowedDomains");
  for (const std::string& host : allowed) out.add("network_rule", starlark_quote(host));
  for (const std::string& host : strings_at(network, "deniedDomains")) {
    const Json& reason = member(member(network, "deniedDomainReasons"), host.c_str());
    std::vector<std::string> more;
    if (!reason.is_null())
      more.push_back("justification = " + starlark_quote(reason.get<std::string>()));
    out.restrict_host(host, Decision::forbidden, std::move(more));
    if (host == "*" && !allowed.empty()) {
      out.warnings.emplace_back(
          "the \"*\" in deniedDomains forbids every host, those in allowedDomains too, as it does "
          "in sandbox-runtime; remove its rule to allow those and no others");
    }
  }
  for (const std::string& block : strings_at(network, "deniedResolvedAddresses"))
    deny_resolved_addresses(out, block, allowed);
  for (const std::string& socket : strings_at(network, "allowUnixSockets"))
    out.add_path(socket, "connect", Decision::allow);
  if (member(network, "allowAllUnixSockets") == true) out.add_path("/", "connect", Decision::allow);
  out.leave_out_others(network, "network.",
                       "allowedDomains deniedDomains deniedDomainReasons deniedResolvedAddresses "
                       "allowUnixSockets allowAllUnixSockets allowLocalBinding",
                       "tlsTerminate");
}

bool lies_in_denied(const std::string& path, const std::string& denied, const Origin& origin) {
  if (origin.is_inside(path, denied)) return true;
  const std::string pattern = origin.resolve(denied);
  return has_wildcard(pattern) &&
         access::PathPattern::parse(pattern, "/").covers(origin.resolve(path));
}

// There `allowRead` wins over a denial of the same path, and both it and `allowWrite` reopen a part
// of one. A narrower denial holds, as it does here.
void import_reading(Imported& out, const Json& files, const Origin& origin) {
  const std::vector<std::string> readable = strings_at(files, "allowRead");
  std::vector<std::string> granted = readable;
  for (const std::string& path : strings_at(files, "allowWrite")) {
    if (!contains(granted, path)) granted.push_back(path);
  }
  for (const std::string& denied : strings_at(files, "denyRead")) {
    const auto is_same = [&](const std::string& path) {
      return origin.resolve(path) == origin.resolve(denied);
    };
    if (std::ranges::any_of(readable, is_same)) {
      out.warnings.push_back(
          shorten(denied) +
          " is in both denyRead and allowRead, so it is not denied, as in sandbox-runtime");
      continue;
    }
    std::vector<std::string> reopened;
    std::ranges::copy_if(granted, std::back_inserter(reopened), [&](const std::string& path) {
      return lies_in_denied(path, denied, origin);
    });
    out.add_path(denied, "read", Decision::forbidden, unless_argument(reopened));
  }
  // The base profile yields only to a rule that names what it hides.
  for (const std::string& path : readable) out.add_path(path, "read", Decision::allow);
}

void import_files(Imported& out, const Json& files, const Origin& origin) {
  import_reading(out, files, origin);
  const std::vector<std::string> writable = strings_at(files, "allowWrite");
  if (std::ranges::none_of(writable,
                           [](const std::string& path) { return is_listed(". ./ ./**", path); }))
    out.add("defaults", "sandbox = \"read-only\"");
  for (const std::string& path : writable) out.add_path(path, "write", Decision::allow);
  for (const std::string& path : strings_at(files, "denyWrite"))
    out.add_path(path, "write", Decision::forbidden);
  for (const std::string_view name : split_words(always_read_only)) {
    out.add_path("**/" + std::string(name), "write", Decision::forbidden);
    if (contains(writable, "~") || contains(writable, "~/"))
      out.add_path("~/" + std::string(name), "write", Decision::forbidden);
  }
  const bool may_configure = member(files, "allowGitConfig") == true;
  out.add_path(may_configure ? ".git/config" : "**/.git/config", "write",
               may_configure ? Decision::allow : Decision::forbidden);
  out.leave_out_others(files, "filesystem.",
                       "allowRead denyRead allowWrite denyWrite allowGitConfig");
}

}  // namespace

Imported import_srt(const Json& settings, const Origin& origin) {
  Imported out;
  out.add("defaults", "command = \"allow\"");  // it has no command rules
  import_network(out, member(settings, "network"));
  import_files(out, member(settings, "filesystem"), origin);
  out.leave_out_others(settings, "", "network filesystem", "credentials");
  return out;
}

}  // namespace vaultc::agents
