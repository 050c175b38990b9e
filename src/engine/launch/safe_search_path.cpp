#include "engine/launch/safe_search_path.hpp"

#include "base/text.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

// Under any `when`, and by way of any link.
bool could_be_planted(const Engine& engine, const plan::Plan& plan, const std::string& folder) {
  if (!is_absolute(folder)) return true;
  const policy::Conditions every(engine.policy().conditions.size(), policy::Fit::all);
  const host::Resolved found = host::locate(folder);
  const auto is_writable = [&](const std::string& path) {
    const auto allows = [&](const policy::Conditions& conditions) {
      return engine.judge_path(path, access::Access::write, conditions).decision ==
             access::Decision::allow;
    };
    // What goes to a private `/tmp` or to a scratch layer never reaches the host.
    return !is_private(plan, path) && !engine.writes_to_scratch(path, every) &&
           (allows({}) || allows(every));
  };
  return is_writable(found.path) || std::ranges::any_of(found.links, [&](const std::string& link) {
           return is_writable(std::string(parent_path(link)));
         });
}

}  // namespace

std::string safe_search_path(const Engine& engine, const plan::Plan& plan) {
  const std::string given =
      engine.options().environment.value("PATH").value_or(std::string(host::system_path));
  std::vector<std::string> kept;
  for (const std::string_view folder : split(given, ':')) {
    if (!could_be_planted(engine, plan, std::string(folder))) kept.emplace_back(folder);
  }
  // An empty one would mean the current folder.
  return kept.empty() ? std::string(host::system_path) : join(kept, ":");
}

}  // namespace vaultc::engine
