#pragma once

// Policy files to a Policy. Any fault throws; a broken policy is never an empty one.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ast/packed.hpp"
#include "load/assertions.hpp"
#include "load/reader.hpp"
#include "load/rule_builtins.hpp"

namespace vaultc::load {

// The files that `POLICY` arguments name: a folder gives its `*.rules` and `*.star`, sorted.
std::vector<std::string> policy_files(std::span<const std::string> arguments);

// For `LoadOptions::print`, where nobody has asked to hear from the policy.
inline void print_nothing(std::string_view /*text*/) {}

struct LoadOptions {
  // Also try the examples inside `@std` modules, which CI has tried already.
  bool check_embedded_examples = false;
  // Treat examples and `host_executable` as Codex does.
  bool as_codex = false;
  // Receives each `print`. Unset, they go to standard error.
  std::function<void(std::string_view)> print;
  std::string home = "/";                // what `~` means in an example, for `as_codex`
  std::optional<std::string> user_home;  // whose `@org//` modules count; default: the process's
};

struct LoadedModule {
  const Source* source = nullptr;
  const eval::Module* module = nullptr;
};

// Evaluates files one after another into one Policy. Files share no variables.
class Loader {
 public:
  explicit Loader(LoadOptions options = {});

  // `name` is the path for messages; its folder bounds `load`.
  void add_file(const std::string& name, policy::Standing standing = policy::Standing::trusted);
  // The same, with the file and all that it loads read through `reader`.
  void add_file(const std::string& name, policy::Standing standing, Reader& reader);
  // The same for text that is already in memory.
  void add_text(const std::string& name, std::string text,
                policy::Standing standing = policy::Standing::trusted);
  void add_embedded(const std::string& name, policy::Standing standing = policy::Standing::trusted);
  // Makes what has been added the edited version of `accepted`; see `join_versions`.
  void join_accepted(const policy::Policy& accepted);
  // Lets another version of the files that have been added be added too.
  void forget_files();
  // Nothing that is added from now on can let a command out of the sandbox, where the restrictions
  // of a locked policy would not hold.
  void lock();
  // While the files that are added are the machine's, wherever its settings have them.
  void set_adding_machine_files(bool are_machines) { is_adding_machine_files_ = are_machines; }

  const policy::Policy& policy() const { return draft_.policy; }
  const std::vector<LoadedModule>& modules() const { return modules_; }
  const eval::Interpreter& interpreter() const { return interpreter_; }

  // The `test_*` functions of the files on disk, in order.
  std::vector<const eval::Global*> tests() const;
  // Throws where an assertion fails.
  void run_test(const eval::Global& test, Oracle oracle);

 private:
  void begin(const std::string& name, policy::Standing standing, Reader& reader);
  const eval::Module& load(const Source& from, const std::string& name);
  const eval::Module& load_from_org(const Source& from, const std::string& name);
  const eval::Module& load_embedded(const std::string& name);
  // `key` is the file's real path, or a name that no file has. `tree` saves parsing the text.
  const eval::Module& run(const std::string& key, const std::string& name,
                          const std::function<std::string()>& read,
                          std::optional<ast::Packed> tree = {});
  void finish_file();
  void try_examples();

  LoadOptions options_;
  Draft draft_;
  Oracle oracle_;
  eval::Interpreter interpreter_;
  Reader named_reader_;
  Reader* reader_ = &named_reader_;  // of the file being added
  std::string boundary_;
  std::optional<std::size_t> locked_unconfined_;  // how many such rules there were at the lock
  bool is_adding_machine_files_ = false;
  std::size_t bytes_read_ = 0;
  std::map<std::string, const eval::Module*> by_key_;  // null while it is being run
  std::vector<std::string> chain_;
  std::vector<LoadedModule> modules_;
};

std::unique_ptr<Loader> load_text(const std::string& name, std::string text,
                                  LoadOptions options = {});

// The base profile's paths and variables, which were evaluated when vaultc was built.
const policy::Policy& base_profile();

}  // namespace vaultc::load
