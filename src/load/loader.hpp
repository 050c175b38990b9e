#pragma once

// Policy files to a Policy. Any fault throws; a broken policy is never an empty one.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "policy/policy.hpp"

namespace vaultc::eval {
class Module;
}

namespace vaultc::load {

// The files that `POLICY` arguments name: a folder gives its `*.rules` and `*.star`, sorted.
std::vector<std::string> policy_files(std::span<const std::string> arguments);

struct LoadOptions {
  // Also try the examples inside `@std` modules, which CI has tried already.
  bool check_embedded_examples = false;
  // Try examples as Codex does, word for word.
  bool literal_examples = false;
  // Receives each `print`. Unset, they go to standard error.
  std::function<void(std::string_view)> print;
};

// Evaluates files one after another into one Policy. Files share no variables.
class Loader {
 public:
  explicit Loader(LoadOptions options = {});
  ~Loader();

  // `name` is the path for messages; its folder bounds `load`.
  void add_file(const std::string& name, policy::Standing standing = policy::Standing::trusted);
  // The same for text that is already in memory.
  void add_text(const std::string& name, std::string text,
                policy::Standing standing = policy::Standing::trusted);
  // Adds the embedded `cautious` posture.
  void add_default_posture();

  // What has been added so far.
  policy::Policy& policy();
  policy::Policy finish() &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The policy of `POLICY` arguments alone.
policy::Policy load_policy(std::span<const std::string> arguments, LoadOptions options = {});
policy::Policy load_text(const std::string& name, std::string text, LoadOptions options = {});

// The base profile's paths and variables, evaluated on first use.
const policy::Policy& base_profile();

}  // namespace vaultc::load
