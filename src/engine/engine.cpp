#include "engine/engine.hpp"

#include "access/requests.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/agent/agent_policy.hpp"
#include "engine/credentials/inspection.hpp"
#include "engine/policies/policy_search.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::engine {

std::string_view trust_remark(load::TrustState state) {
  switch (state) {
    case load::TrustState::no_project_policy:
    case load::TrustState::trusted: break;
    case load::TrustState::untrusted:
      return "this project's policy is not trusted, so only its restrictions apply";
    case load::TrustState::unknown:
      return "the trust records cannot be read here, as inside a sandbox, so only this project's "
             "restrictions apply";
    case load::TrustState::edited:
      return "this project's policy has changed since it was trusted, so the stricter version "
             "decides";
    case load::TrustState::copy_alone:
      return "this project's edited policy does not load, so the version that was trusted decides";
  }
  return {};
}

Engine::Engine(Options options)
    : options_(std::move(options)),
      context_(find_context(options_)),
      project_(context_.workspace),
      discovered_(load_policy()),
      adjusted_(adjusted_policy()),
      judge_(policy(), *this) {}

load::Discovered Engine::load_policy() {
  load::Discovered found = find_policy(options_, context_);
  if (found.workspace && !options_.workspace) settle_in(context_, *found.workspace);
  context_.protected_files = found.protected_files;
  // It is started outside the sandbox, and is given the secrets.
  const policy::Policy& loaded = found.loader->policy();
  if (!loaded.requests.empty() || !loaded.credentials.empty())
    context_.protected_files.push_back(inspector_program());
  context_ = context_for_platform(options_, context_);
  if (options_.served_agent) add_rules_for_agent(options_, context_, *found.loader);
  protect_settings_up_from(options_.agents_start, context_, *found.loader);
  if (!options_.agents_rules.empty())
    found.loader->add_text("the agent's own rules", options_.agents_rules,
                           access::Standing::raise_only);
  return found;
}

std::optional<policy::Policy> Engine::adjusted_policy() {
  std::vector<Allowance> allowances;
  if (options_.session)
    allowances = supervisor::allowances_of({.name = *options_.session, .workspace = project_},
                                           context_.home);
  // It judges the later commands, also if it lies where a command or an agent's tool may write.
  if (options_.session || options_.is_hook) context_.protected_files.push_back(host::own_program());
  if (allowances.empty() && !options_.served_agent) return std::nullopt;
  policy::Policy adjusted = discovered_.loader->policy();
  if (options_.served_agent) adjusted = narrowed_for(*options_.served_agent, std::move(adjusted));
  return widened(std::move(adjusted), allowances, context_);
}

policy::Conditions Engine::conditions_of(const std::vector<std::string>& command) const {
  return command.empty() ? policy::Conditions{} : judge_.command(command).conditions;
}

plan::Plan Engine::plan_for(const std::vector<std::string>& command) const {
  return compile::compile(policy(), load::base_profile(), context_,
                          {.command = command, .conditions = conditions_of(command)});
}

const access::Files& Engine::file_table(const policy::Conditions& conditions) const {
  if (const auto known = file_tables_.find(conditions); known != file_tables_.end())
    return known->second;
  constexpr std::size_t table_limit = 64;
  if (file_tables_.size() > table_limit) file_tables_.clear();
  compile::FileTable table =
      compile::file_table(policy(), load::base_profile(), context_, {.conditions = conditions});
  return file_tables_.emplace(conditions, std::move(table.files)).first->second;
}

bool Engine::is_in_users_temporary_folder(const std::string& path) const {
  const std::optional<std::string> folder = users_temporary_folder(options_, context_);
  if (!folder) return false;
  const std::string absolute = is_absolute(path) ? path : child_path(context_.working_folder, path);
  const std::string real = host::resolve(*context_.disk, absolute).path;
  // A project that is kept there has only the rights of a workspace.
  const bool is_inside_workspace = is_within(*folder, context_.workspace);
  return is_within(real, *folder) && (is_inside_workspace || !is_within(real, context_.workspace));
}

access::Ruling Engine::judge_path(const std::string& path, access::Access access,
                                  const policy::Conditions& conditions) const {
  const std::string expanded = is_within(path, "~") ? context_.home + path.substr(1) : path;
  access::Ruling ruling = compile::judge_path(file_table(conditions), context_, expanded, access);
  // With no sandbox of ours there is no private /tmp, and an agent's own opens only $TMPDIR.
  const bool is_merely_not_granted =
      ruling.decision != access::Decision::allow && ruling.rules.empty();
  if (options_.unconfined && is_merely_not_granted && is_in_users_temporary_folder(expanded))
    ruling.decision = access::Decision::allow;
  // As in `run`, where the write succeeds, though only in a layer.
  const bool may_go_to_scratch =
      !options_.unconfined && !options_.is_hook && access == access::Access::write;
  if (may_go_to_scratch && is_merely_not_granted && writes_to_scratch(expanded, conditions))
    ruling.decision = access::Decision::allow;
  return ruling;
}

bool Engine::writes_to_scratch(const std::string& path,
                               const policy::Conditions& conditions) const {
  const std::string real = host::resolve(*context_.disk, path, context_.workspace).path;
  return file_table(conditions).writes_to_scratch(real) &&
         judge_path(path, access::Access::read, conditions).decision == access::Decision::allow;
}

access::Ruling Engine::judge_host(const std::string& endpoint,
                                  const policy::Conditions& conditions) const {
  const std::optional<access::Endpoint> parsed = access::Endpoint::parse(endpoint);
  if (!parsed)
    throw Error(ErrorCode::usage, format_text("`{}` is not HOST:PORT", shorten(endpoint)),
                "write it as example.com:443 or [::1]:80");
  const access::Hosts hosts = hosts_under(policy(), conditions);
  return hosts.decide(as_judged(hosts, *parsed));
}

access::Ruling Engine::judge_request(const std::string& request,
                                     const policy::Conditions& conditions) const {
  const std::optional<access::WrittenRequest> parsed = access::WrittenRequest::parse(request);
  if (!parsed)
    throw Error(ErrorCode::usage, format_text("`{}` is not METHOD URL", shorten(request)),
                "write it as 'DELETE https://example.com/path'");
  return decide_request(hosts_under(policy(), conditions), *parsed);
}

}  // namespace vaultc::engine
