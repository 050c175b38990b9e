#include "agents/import.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

using access::Decision;

// What sandbox-runtime protects without being told, beyond vaultc's base profile.
constexpr std::string_view always_read_only =
    ".bashrc .bash_profile .zshrc .zprofile .profile .gitconfig .gitmodules .ripgreprc .vscode "
    ".idea .claude/commands .claude/agents .mcp.json .git/hooks";

void import_network(Imported& out, const Json& network) {
  for (const std::string& host : strings_at(network, "allowedDomains"))
    out.add("network_rule", starlark_quote(host));
  for (const char* key : {"deniedDomains", "deniedResolvedAddresses"}) {
    for (const std::string& host : strings_at(network, key)) {
      const Json& reason = member(member(network, "deniedDomainReasons"), host.c_str());
      // With ports, `*` is a rule that outranks the allows, and not a default.
      std::vector<std::string> more;
      if (!reason.is_null())
        more.push_back("justification = " + starlark_quote(reason.get<std::string>()));
      if (host == "*") more.emplace_back("port = \"1-65535\"");
      out.add("network_rule", starlark_quote(host), Decision::forbidden, join(more, ", "));
    }
  }
  if (!member(network, "deniedResolvedAddresses").empty()) {
    out.leave_out("network.deniedResolvedAddresses",
                  "a permitted name may still resolve to a public address in this list", true);
  }
  for (const std::string& socket : strings_at(network, "allowUnixSockets"))
    out.add_path(socket, "connect", Decision::allow);
  if (member(network, "allowAllUnixSockets") == true) out.add_path("/", "connect", Decision::allow);
  out.leave_out_others(network, "network.",
                       "allowedDomains deniedDomains deniedDomainReasons deniedResolvedAddresses "
                       "allowUnixSockets allowAllUnixSockets allowLocalBinding",
                       "tlsTerminate");
}

void import_files(Imported& out, const Json& files, const Origin& origin) {
  const std::vector<std::string> reopened = strings_at(files, "allowRead");
  for (const std::string& path : strings_at(files, "denyRead")) {
    std::vector<std::string> inside;
    std::ranges::copy_if(reopened, std::back_inserter(inside),
                         [&](const std::string& other) { return origin.is_inside(other, path); });
    out.add_path(path, "read", Decision::forbidden,
                 inside.empty() ? "" : "unless = " + starlark_list(inside));
  }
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
