#include "engine/agent/agent_policy.hpp"

#include "base/format.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "engine/advice/advice.hpp"
#include "engine/advice/path_kinds.hpp"
#include "host/disk.hpp"

namespace vaultc::engine {
namespace {

constexpr const char* agents_source_name = "vaultc agent";

// What is meant for single commands: the session publishes the ports, and a limit on time would end
// the conversation.
policy::Policy for_the_agent_itself(policy::Policy policy) {
  policy.unconfined.clear();
  policy.ports.clear();
  std::erase_if(policy.limits, [](const policy::LimitRule& rule) { return !rule.when; });
  return policy;
}

// Or a command would get them by starting the agent's program again.
policy::Policy for_its_commands(policy::Policy policy, const std::string& name) {
  const auto is_the_agents = [&](const auto& rule) {
    return rule.decision == access::Decision::allow && rule.when &&
           contains(policy.conditions[*rule.when].elements[0].literals, name);
  };
  std::erase_if(policy.hosts, is_the_agents);
  std::erase_if(policy.paths, is_the_agents);
  std::erase_if(policy.credentials, is_the_agents);
  // Such a variable need not look like a secret, so it has to be taken away.
  for (policy::VariableRule& rule : policy.variables) {
    if (is_the_agents(rule) && !has_wildcard(rule.name)) {
      rule.decision = access::Decision::forbidden;
      rule.standing = access::Standing::protection;
      rule.when.reset();
    }
    if (rule.standing == access::Standing::protection)
      rule.name = ascii_lower(rule.name);  // a protection ignores case
  }
  return policy;
}

}  // namespace

void add_rules_for_agent(const Options& options, const compile::ProjectContext& context,
                         load::Loader& loader) {
  const ServedAgent& agent = options.served_agent.value();
  if (agent.own_rules) {
    loader.add_text(agents_source_name,
                    library_call("agents", agent.name) + "\n" + *agent.own_rules);
    return;
  }
  // The project itself may lie among the agent's files, as a worktree that Codex made does.
  const bool spares_workspace = !is_within(context.home, context.workspace);
  loader.add_text(agents_source_name,
                  library_call("agents", "keep_from_commands",
                               format_text("{}, {}", starlark_quote(agent.name),
                                           spares_workspace ? R"(["."])" : "[]")),
                  access::Standing::protection);
  // A file tool runs in the agent's own process, whose variables hold the key.
  if (options.unconfined)
    loader.add_text(agents_source_name,
                    R"(path_rule("/proc", "read", "forbidden", "Read this with a command."))",
                    access::Standing::protection);
}

void protect_settings_up_from(const std::string& start, const compile::ProjectContext& context,
                              load::Loader& loader) {
  if (start.empty() || start == context.workspace) return;
  const std::vector<policy::PathRule>& base = load::base_profile().paths;
  const auto sample = std::ranges::find(base, ".claude/settings.json", &policy::PathRule::path);
  std::string rules;
  for (std::string folder = host::locate(start).path;
       folder != context.workspace && is_within(folder, context.workspace);
       folder = std::string(parent_path(folder))) {
    for (const policy::PathRule& rule : base) {
      const bool is_in_project = rule.path.find_first_of("/~$") != 0;
      if (!is_in_project || rule.justification != sample->justification) continue;
      rules += format_text("path_rule({}, \"write\", \"forbidden\", {})\n",
                           starlark_quote(literal_pattern(child_path(folder, rule.path))),
                           starlark_quote(rule.justification));
    }
  }
  if (!rules.empty())
    loader.add_text("the agent's folder", std::move(rules), access::Standing::protection);
}

policy::Policy narrowed_for(const ServedAgent& agent, policy::Policy policy) {
  return agent.own_rules ? for_the_agent_itself(std::move(policy))
                         : for_its_commands(std::move(policy), agent.name);
}

}  // namespace vaultc::engine
