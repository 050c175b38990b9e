#pragma once

// A policy in its place: joins loading, deciding and compiling for the subcommands.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "compile/compile.hpp"
#include "compile/site.hpp"
#include "load/discovery.hpp"
#include "plan/plan.hpp"
#include "policy/judge.hpp"

namespace vaultc::cli {

struct ContextOptions {
  std::vector<std::string> policies;  // none means discovery
  std::optional<std::string> workspace;
  std::optional<std::string> home;
  std::optional<std::string> working_folder;  // default: the current folder
  std::optional<plan::Platform> platform;     // default: this system's
  bool unconfined = false;                    // see policy::Surroundings

  // The operands as `POLICY`, with `--workspace` and `--home`.
  static ContextOptions from(const Arguments& arguments);
};

class Context {
 public:
  explicit Context(const ContextOptions& options);
  ~Context();

  const load::Discovered& discovered() const;
  const policy::Policy& policy() const;
  const compile::Site& site() const;
  const policy::Judge& judge() const;

  // `path` may be relative to the working folder. Links are followed.
  access::Ruling judge_path(const std::string& path, access::Access access,
                            const policy::Conditions& conditions = {}) const;
  plan::Plan plan(const compile::Launch& launch) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vaultc::cli
