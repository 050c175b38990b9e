#pragma once

// What vaultc knows of a program. The data is `stdlib/private/programs.star`, which explains each
// field and each value of these enums. The build turns it into constant tables, so a misspelt name
// does not compile. The tables hold offsets, not pointers: they need no work when vaultc starts.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace vaultc::programs {

enum class Trait : std::uint8_t {
  // Syntax.
  abbreviates,
  short_commands,
  floating,
  long_options,
  any_dashes,
  loose_values,
  options_first,
  plus_options,
  dashed,
  optional,
  endless,
  refspecs,
  pathspecs,
  // Wrappers.
  transparent,
  builtin,
  later,
  bash,
  assignments,
  appends,
  splits,
  packages,
  quotes,
  logs_in,
  optional_operands,
  interprets,
  // Network clients.
  paths,
  // Shell builtins.
  arrays,
};

enum class Runs : std::uint8_t {
  nothing,
  command,
  script,
  scripts,
  first,
  shell,
  find,
  module,
  login,
  separated,
  foreign,
};

enum class Network : std::uint8_t { none, urls, host, repository, copies, packages };

enum class Effect : std::uint8_t {
  not_builtin,
  inert,
  needs_rule,
  moves,
  options,
  switches,
  declare,
  sets,
  exec,
  hides,
};

// How to tell that a command only reads.
enum class Reads : std::uint8_t { never, arguments, dry_run, exact_dry_run, sed, awk };

enum class VariableKind : std::uint8_t { harmless, influential, steering, hiding, command };

enum class HazardKind : std::uint8_t { shell, interpreter, wrapper, runner, editor, client };

class Traits {
 public:
  constexpr Traits() = default;
  constexpr Traits(std::initializer_list<Trait> traits) {
    for (const Trait trait : traits) bits_ |= bit(trait);
  }

  constexpr bool has(Trait trait) const { return (bits_ & bit(trait)) != 0; }

 private:
  static constexpr std::uint32_t bit(Trait trait) { return 1U << static_cast<unsigned>(trait); }

  std::uint32_t bits_ = 0;
};

// Words with a space between each two.
struct WordList {
  std::uint16_t offset = 0;
  std::uint16_t size = 0;

  operator std::string_view() const;
  bool empty() const { return size == 0; }
};

// Neighbouring rows of one of the tables.
template <typename Row>
struct Rows {
  std::uint16_t first = 0;
  std::uint16_t count = 0;

  const Row* begin() const;
  const Row* end() const { return begin() + count; }
  bool empty() const { return count == 0; }
};

struct Rewrite {
  WordList from;
  WordList to;
};

struct KnownOption {
  enum class Value : std::uint8_t { none, required, attached };

  std::string_view name;  // its first spelling
  Value value = Value::none;
};

// A program, or one of its subcommands.
struct Program {
  WordList names;
  WordList options;
  Traits traits;
  Rows<Program> commands;
  std::uint8_t depth = 0;
  WordList harmless;
  WordList unsafe;
  WordList aliasing;

  Rows<Rewrite> also_runs;
  Rows<Rewrite> implies;
  Rows<Rewrite> kinds;
  WordList default_option;
  WordList default_unless;

  Reads reads = Reads::never;
  WordList read_options;
  WordList list_options;
  std::uint8_t read_operands = 0;

  Runs runs = Runs::nothing;
  std::uint8_t own_operands = 0;
  WordList run_options;
  WordList script_options;
  WordList script_settings;
  WordList shell_options;
  WordList idle_options;
  WordList placeholder_options;
  WordList append_options;

  Network network = Network::none;
  WordList url_options;
  WordList port_options;
  WordList rerouting_options;
  WordList rerouting_settings;

  Effect effect = Effect::not_builtin;
  WordList name_options;

  bool is(Trait trait) const { return traits.has(trait); }
  bool has_subcommands() const { return depth > 0 || !commands.empty(); }
  std::optional<KnownOption> option(std::string_view spelling, bool may_be_cut_short = false) const;
  // The subcommand that `word` names, or null.
  const Program* command(std::string_view word) const;
};

template <>
const Program* Rows<Program>::begin() const;
template <>
const Rewrite* Rows<Rewrite>::begin() const;

struct NamedProgram {
  WordList name;
  std::uint16_t row = 0;
};

// A command that does far more than an allow for its first words seems to grant.
struct Hazard {
  HazardKind kind = HazardKind::shell;
  WordList command;
};

// `key` is from `program_key`. Null for an unknown program.
const Program* find_program(std::string_view key);
// Sorted by name.
std::span<const NamedProgram> program_index();
std::span<const Hazard> known_hazards();
bool is_variable_of(VariableKind kind, std::string_view name);

// The same for every spelling of one program: `/usr/bin/git`, `GIT` and `git.exe`.
std::string program_key(std::string_view word);
// `python3.12` is `python3`.
std::string_view without_version(std::string_view key);

}  // namespace vaultc::programs
