#pragma once

// A policy in its place: joins loading, deciding and compiling for the subcommands.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compile/file_table.hpp"
#include "engine/judging/whole_judge.hpp"
#include "engine/workspace.hpp"

namespace vaultc::engine {

// What the user should be told of a project in this state; empty if nothing.
std::string_view trust_remark(load::TrustState state);

// Engines share nothing, so several can work in one process.
class Engine {
 public:
  explicit Engine(Options options);
  Engine(const Engine&) = delete;

  const Options& options() const { return options_; }
  // Whose policy this is: the workspace, unless the settings name another.
  const std::string& project() const { return project_; }
  const load::Discovered& discovered() const { return discovered_; }
  const policy::Policy& policy() const {
    return adjusted_ ? *adjusted_ : discovered_.loader->policy();
  }
  const compile::ProjectContext& context() const { return context_; }
  const WholeJudge& judge() const { return judge_; }

  // The conditions while `command` runs; none if it is empty.
  policy::Conditions conditions_of(const std::vector<std::string>& command) const;
  // What a launch of `command` could touch, for a caller that starts nothing.
  plan::Plan plan_for(const std::vector<std::string>& command) const;
  // It lasts until the next call that judges a path.
  const access::Files& file_table(const policy::Conditions& conditions) const;
  // `path` may be relative to the working folder. Links are followed.
  access::Ruling judge_path(const std::string& path, access::Access access,
                            const policy::Conditions& conditions = {}) const;
  // Whether a sandbox would let the write through to a scratch layer. `path` is absolute.
  bool writes_to_scratch(const std::string& path, const policy::Conditions& conditions) const;
  bool is_in_users_temporary_folder(const std::string& path) const;
  // Throws for text that is not HOST:PORT.
  access::Ruling judge_host(const std::string& endpoint,
                            const policy::Conditions& conditions = {}) const;
  // By the rules on hosts too. Throws for text that is not "METHOD URL".
  access::Ruling judge_request(const std::string& request,
                               const policy::Conditions& conditions) const;

 private:
  // Loads the policy, and moves the context as its settings say.
  load::Discovered load_policy();
  // For the session and the agent that it serves; nothing if they change nothing.
  std::optional<policy::Policy> adjusted_policy();

  Options options_;
  compile::ProjectContext context_;
  std::string project_;
  load::Discovered discovered_;
  std::optional<policy::Policy> adjusted_;
  WholeJudge judge_;
  mutable std::map<policy::Conditions, access::Files> file_tables_;
};

}  // namespace vaultc::engine
