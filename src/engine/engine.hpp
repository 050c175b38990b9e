#pragma once

// A policy in its place: joins loading, deciding and compiling for the subcommands.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compile/file_table.hpp"
#include "judge/judge.hpp"
#include "load/discovery.hpp"

namespace vaultc::engine {

struct Options {
  std::vector<std::string> policies;  // none means discovery
  std::optional<std::string> workspace;
  std::optional<std::string> home;
  std::optional<std::string> working_folder;  // default: the current folder
  std::optional<std::string> project;         // where to look for the work tree; default: that one
  std::optional<plan::Platform> platform;     // default: this system's
  bool unconfined = false;                    // see judge::Surroundings
  bool is_hook = false;
  load::Trust trust = load::Trust::as_recorded;
  load::LoadOptions load;
};

// Where a policy would apply, before any settings are read. `workspace` is also the project.
compile::Site find_site(const Options& options);

// The same for `options.platform`, which may be a machine that we cannot look at.
compile::Site foreign_site(const Options& options);

class Engine {
 public:
  explicit Engine(const Options& options);
  Engine(const Engine&) = delete;
  // One that lives until the process ends: freeing a large policy takes time that a user feels.
  static const Engine& lasting(const Options& options);

  const load::Discovered& discovered() const { return discovered_; }
  const policy::Policy& policy() const { return discovered_.loader->policy(); }
  const compile::Site& site() const { return site_; }
  const judge::Judge& judge() const { return judge_; }
  // For a policy that differs from this one only in its command rules.
  judge::Surroundings surroundings(bool unconfined = false) const;

  // The conditions while `command` runs; none if it is empty.
  policy::Conditions conditions_of(const std::vector<std::string>& command) const;
  // `path` may be relative to the working folder. Links are followed.
  access::Ruling judge_path(const std::string& path, access::Access access,
                            const policy::Conditions& conditions = {}) const;
  // Throws for text that is not HOST:PORT.
  access::Ruling judge_host(const std::string& endpoint,
                            const policy::Conditions& conditions = {}) const;

 private:
  load::Discovered find_policy(const Options& options);

  compile::Site site_;
  load::Discovered discovered_;
  judge::Judge judge_;
  mutable std::map<policy::Conditions, access::Files> file_tables_;
};

}  // namespace vaultc::engine
