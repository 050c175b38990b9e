#include "engine/credentials/inspection.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/credentials/authorities.hpp"
#include "engine/credentials/secret_sources.hpp"
#include "host/environment.hpp"
#include "host/random.hpp"

namespace vaultc::engine {
namespace {

// Letters, digits and `_`, so that it is the same in a URL, a header and a config file.
std::string new_stand_in() {
  constexpr std::size_t digits = 32;
  return "vaultc_" + host::random_digits(digits);
}

// A host may have several tokens, as one for Git and one for its packages. Git gets the one that is
// for Git, or else one that is for every command.
std::vector<access::CredentialEntry> best_for_git_first(
    std::vector<access::CredentialEntry> credentials, const policy::Policy& policy) {
  enum class Use : std::uint8_t { git, any_command, other_command };
  std::ranges::stable_sort(credentials, {}, [&](const access::CredentialEntry& credential) {
    const auto rule =
        std::ranges::find(policy.credentials, credential.rule->id, &policy::CredentialRule::id);
    const policy::When when = rule == policy.credentials.end() ? policy::When{} : rule->when;
    if (!when) return Use::any_command;
    return policy.conditions[*when].elements[0].matches("git") ? Use::git : Use::other_command;
  });
  return credentials;
}

// Git reads no token from a variable, so it gets a credential helper that gives the stand-in. The
// user's own helpers are left out for that host: they could not read their stores, and must not
// write the stand-in to them.
void tell_git(const std::vector<access::CredentialEntry>& credentials, recipe::Wishes& wishes) {
  std::set<std::string> keys;
  for (const access::CredentialEntry& credential : credentials) {
    const access::HostAndPorts& site = credential.site;
    for (const access::PortRange& ports :
         site.ports.is_any() ? access::HostAndPorts::usual_ports().ranges : site.ports.ranges) {
      const std::string key = format_text("credential.https://{}.helper",
                                          access::Endpoint{site.host.text(), ports.first}.text());
      if (!is_identifier(credential.variable) || !keys.insert(key).second) continue;
      wishes.git_settings.emplace_back(key, "");
      wishes.git_settings.emplace_back(
          key, format_text(R"(!f() {{ [ "$1" = get ] || return 0; case $(cat) in *username=*) ;; )"
                           R"(*) echo username=x-access-token;; esac; echo "password=${}"; }}; f)",
                           credential.variable));
    }
  }
}

bool may_be_reached(const access::HostPattern& host, const access::Hosts& hosts) {
  const bool has_one_spelling =
      host.kind == access::HostPattern::Kind::name && !access::is_localhost(host.name);
  return !has_one_spelling || hosts.may_permit(host.name);
}

}  // namespace

std::string inspector_program() {
  return child_path(parent_path(host::own_program()), "vault-gateway");
}

std::unique_ptr<supervisor::Inspector> begin_inspection(const plan::Plan& plan,
                                                        const policy::Policy& policy,
                                                        const compile::ProjectContext& context,
                                                        const recipe::Abilities& abilities,
                                                        recipe::Wishes& wishes) {
  gateway::InspectorSetUp set_up;
  for (const access::CredentialEntry& credential : plan.hosts.credentials)
    set_up.stand_ins.emplace(credential.variable, new_stand_in());
  wishes.variables.insert(wishes.variables.end(), set_up.stand_ins.begin(), set_up.stand_ins.end());

  for (const access::HostAndPorts& site : plan.hosts.inspected_sites()) {
    if (!contains(set_up.hosts, site.host) && may_be_reached(site.host, plan.hosts))
      set_up.hosts.push_back(site.host);
  }
  if (set_up.hosts.empty() || plan.platform != plan::Platform::gnu_linux ||
      !recipe::has_gateway(plan, abilities))
    return nullptr;

  const Authorities authorities(context);
  set_up.users_authorities = authorities.users();
  // Several rules may share a command, which may ask for a fingerprint. Only the reader fills this.
  std::map<std::vector<std::string>, std::string> known;
  const supervisor::SecretReader read = [&](std::uint32_t rule) {
    for (const access::CredentialEntry& credential : plan.hosts.credentials) {
      if (credential.rule->id.number != rule) continue;
      const access::SecretSource& source = credential.source;
      if (source.kind != access::SecretSource::Kind::command)
        return read_secret(source, plan, policy, context);
      std::string& secret = known[source.words];
      if (secret.empty()) secret = read_secret(source, plan, policy, context);
      return secret;
    }
    throw Error(ErrorCode::internal, "this launch has no such rule");
  };
  auto inspector = std::make_unique<supervisor::Inspector>(
      inspector_program(), set_up, plan.hosts.credentials.empty() ? nullptr : read);
  authorities.make_clients_trust(inspector->certificate(), plan, wishes);
  tell_git(best_for_git_first(plan.hosts.credentials, policy), wishes);
  return inspector;
}

}  // namespace vaultc::engine
