#pragma once

// What vaultc knows of a program. The data is in `stdlib/private/programs.star`, which explains
// each field. A string here is a list of words with spaces between.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::programs {

struct KnownOption {
  enum class Value : std::uint8_t { none, required, attached };

  std::string_view name;  // its first spelling
  Value value = Value::none;
};

// A program, or one of its subcommands.
struct Program {
  std::string names;
  std::string options;
  std::string traits;
  std::vector<Program> commands;
  std::size_t depth = 0;
  std::string harmless;
  std::string unsafe;
  std::string aliasing;

  std::string runs;
  std::size_t skip = 0;
  std::string run_options;
  std::string script_options;
  std::string shell_options;
  std::string idle_options;
  std::string placeholder_options;
  std::string append_options;

  std::string network;
  std::string url_options;
  std::string port_options;
  std::string rerouting_options;
  std::string rerouting_settings;

  std::string effect;
  std::string name_options;

  std::string_view name() const { return std::string_view(names).substr(0, names.find(' ')); }
  bool is(std::string_view trait) const;
  std::optional<KnownOption> option(std::string_view spelling, bool may_be_cut_short = false) const;
  const Program* command(std::string_view word) const;
};

// Globs on the names of variables, by what setting one can do.
struct VariableLore {
  std::vector<std::string> harmless;
  std::vector<std::string> influential;
  std::vector<std::string> steering;
  std::vector<std::string> hiding;
};

bool matches_any(const std::vector<std::string>& globs, std::string_view name);

// Loads each entry when it is first needed.
class Programs {
 public:
  Programs(std::function<std::optional<Program>(std::string_view)> load_program,
           std::function<VariableLore()> load_variables)
      : load_program_(std::move(load_program)), load_variables_(std::move(load_variables)) {}

  // `key` is from `program_key`. Null for an unknown program.
  const Program* find(const std::string& key);
  const VariableLore& variables();

 private:
  std::function<std::optional<Program>(std::string_view)> load_program_;
  std::function<VariableLore()> load_variables_;
  std::map<std::string, std::optional<Program>> known_;
  std::optional<VariableLore> variables_;
};

// The same for every spelling of one program: `/usr/bin/git`, `GIT` and `git.exe`.
std::string program_key(std::string_view word);
// `python3.12` is `python3`.
std::string_view without_version(std::string_view key);

}  // namespace vaultc::programs
