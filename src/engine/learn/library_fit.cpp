#include "engine/learn/library_fit.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/learn/command_proposals.hpp"
#include "lint/quick_judge.hpp"

namespace vaultc::engine {
namespace {

struct LibraryFunction {
  std::string_view module;
  std::string_view name;
  std::string_view arguments;  // that keep it from lifting a protection
  bool takes_registries = true;
};

// None of these lifts a protection, which is why those for Git are not here.
constexpr LibraryFunction library_functions[] = {
    {.module = "node", .name = "node", .arguments = "npmrc = False"},
    {.module = "python", .name = "python"},
    {.module = "rust", .name = "rust"},
    {.module = "go", .name = "go"},
    {.module = "jvm", .name = "jvm"},
    {.module = "cpp", .name = "cpp"},
    {.module = "tools", .name = "browser", .takes_registries = false}};

// A command that could not reach the first never got as far as asking for the second.
constexpr std::pair<std::string_view, std::string_view> download_hosts[] = {
    {"pypi.org", "files.pythonhosted.org"},
    {"index.crates.io", "static.crates.io"},
    {"proxy.golang.org", "sum.golang.org"}};

std::string registry_text(const access::Endpoint& endpoint) {
  constexpr std::uint16_t https = 443;
  const bool is_plain_name = !contains(endpoint.host, ':');
  return endpoint.port == https && is_plain_name ? endpoint.host : endpoint.text();
}

std::string call_of(const LibraryFunction& function, const std::set<std::string>& registries) {
  std::vector<std::string> arguments;
  if (!registries.empty() && function.takes_registries)
    arguments.push_back("registries = " +
                        starlark_list(std::vector(registries.begin(), registries.end())));
  if (!function.arguments.empty()) arguments.emplace_back(function.arguments);
  return format_text("{}({})", function.name, join(arguments, ", "));
}

}  // namespace

policy::Conditions conditions_met_wholly(const policy::Policy& policy, const std::string& script,
                                         const Engine& engine) {
  policy::Conditions conditions =
      lint::plain_judge(policy, engine.context()).script(script).conditions;
  std::ranges::replace_if(
      conditions, [](policy::Fit fit) { return fit != policy::Fit::all; }, policy::Fit::none);
  return conditions;
}

void LibraryFit::meet(CommandNeeds& needs) {
  constexpr std::string_view trial_host = "registry.example";
  for (std::size_t index = 0; index < std::size(library_functions); ++index) {
    if (needs.script.empty() || (needs.paths.empty() && needs.hosts.empty())) return;
    const LibraryFunction& function = library_functions[index];
    const auto trial = load::load_text(
        "trial", format_text("load(\"@std//{}.star\", \"{}\")\n{}", function.module, function.name,
                             call_of(function, {std::string(trial_host)})));
    const policy::Policy& rules = trial->policy();
    const policy::Conditions conditions = conditions_met_wholly(rules, needs.script, engine_);
    const access::Files files =
        compile::file_table(rules, {}, engine_.context(), {.conditions = conditions}).files;
    const auto is_granted = [&](const PathNeed& need) {
      const access::Access access =
          need.access == access::Access::execute ? access::Access::read : need.access;
      return std::ranges::any_of(files.covering(need.path), [&](const access::PathEntry* entry) {
        return entry->rule->is_written() && (entry->grants(access) || entry->is_scratch);
      });
    };
    if (std::erase_if(needs.paths, is_granted) > 0) uses_[index].example = needs.script;
    if (!hosts_under(rules, conditions).may_permit(trial_host)) continue;

    for (auto at = needs.hosts.begin(); at != needs.hosts.end();) {
      const auto& [endpoint, need] = *at;
      if (endpoint.port == 0) {
        ++at;
        continue;
      }
      Use& use = uses_[index];
      use.example = needs.script;
      use.registries.insert(registry_text(endpoint));
      use.has_uncontacted_host = use.has_uncontacted_host || !need.was_approved;
      for (const auto& [first, second] : download_hosts) {
        if (endpoint.host == first && !need.was_approved) use.registries.emplace(second);
      }
      at = needs.hosts.erase(at);
    }
  }
}

void LibraryFit::add_to(Proposal& proposal) const {
  for (const auto& [index, use] : uses_) {
    const LibraryFunction& function = library_functions[index];
    proposal.loads[std::string(function.module)].emplace(function.name);
    proposal.rules.push_back(
        {.comment = format_text(
             "The {} that {} needs.{}", use.registries.empty() ? "folders" : "folders and hosts",
             mention_of(use.example, engine_),
             use.has_uncontacted_host ? " Check the hosts: they were not contacted." : ""),
         .call = call_of(function, use.registries)});
  }
}

}  // namespace vaultc::engine
