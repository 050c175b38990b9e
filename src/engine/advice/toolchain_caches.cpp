#include "engine/advice/toolchain_caches.hpp"

#include "base/text.hpp"
#include "engine/advice/advice.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

std::vector<CacheGrant> grants_of_toolchains() {
  std::vector<CacheGrant> grants;
  for (const std::string_view module : split_words("node python rust go jvm cpp")) {
    const auto loader = load::load_text("toolchain", library_call(module, module));
    const policy::Policy& policy = loader->policy();
    for (const policy::PathRule& rule : policy.paths) {
      if (!rule.when || !rule.access.has(access::Access::write) || !rule.path.starts_with("~/"))
        continue;
      const std::vector<policy::Element>& elements = policy.conditions[*rule.when].elements;
      std::vector<std::string> programs;
      for (const std::string& word : elements.front().literals)
        programs.push_back(word.substr(word.rfind('/') + 1));
      grants.push_back({.module = module,
                        .programs = join(programs, " "),
                        .verbs = elements.size() > 1 ? join(elements.back().literals, " ") : "",
                        .folder = rule.path.substr(2)});
    }
  }
  return grants;
}

}  // namespace

const std::vector<CacheGrant>& cache_grants() {
  static const std::vector<CacheGrant> grants = grants_of_toolchains();
  return grants;
}

}  // namespace vaultc::engine
