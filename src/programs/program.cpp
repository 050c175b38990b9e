#include "programs/program.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::programs {
namespace {

struct VariableGlobs {
  VariableKind kind = VariableKind::harmless;
  WordList globs;
};

#include "stdlib/programs.inc"

// `cleanInstall` is `clean-install`.
std::string with_dashes_for_capitals(std::string_view word) {
  std::string dashed;
  for (const char c : word) {
    if (c >= 'A' && c <= 'Z') dashed += '-';
    dashed += c;
  }
  return ascii_lower(dashed);
}

const Program* find_by_name(std::string_view name) {
  const auto name_of = [](const NamedProgram& entry) { return std::string_view(entry.name); };
  const NamedProgram* found = std::ranges::lower_bound(index_table, name, {}, name_of);
  const bool is_found = found != std::end(index_table) && name_of(*found) == name;
  return is_found ? &program_table[found->row] : nullptr;
}

}  // namespace

WordList::operator std::string_view() const { return {word_table + offset, size}; }

template <>
const Program* Rows<Program>::begin() const {
  return program_table + first;
}

template <>
const Rewrite* Rows<Rewrite>::begin() const {
  return rewrite_table + first;
}

std::optional<KnownOption> Program::option(std::string_view spelling, bool may_be_cut_short) const {
  const std::string_view all = options;
  if (spelling.find_first_of(" |=?") != std::string_view::npos) return std::nullopt;
  for (std::size_t at = 0; (at = all.find(spelling, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + spelling.size();
    const bool starts = at == 0 || all[at - 1] == ' ' || all[at - 1] == '|';
    if (!starts ||
        !(may_be_cut_short || end == all.size() || contains(std::string_view(" |=?"), all[end])))
      continue;
    const std::size_t first = all.rfind(' ', at) + 1;
    const std::string_view group = all.substr(first, all.find(' ', at) - first);
    return KnownOption{group.substr(0, group.find_first_of("|=?")),
                       group.ends_with('=')   ? KnownOption::Value::required
                       : group.ends_with('?') ? KnownOption::Value::attached
                                              : KnownOption::Value::none};
  }
  return std::nullopt;
}

const Program* Program::command(std::string_view word) const {
  for (const Program& entry : commands) {
    if (is_listed(entry.names, word)) return &entry;
  }
  if (word.empty() || !is(Trait::short_commands)) return nullptr;
  const std::string start = with_dashes_for_capitals(word);
  if (start != word) return command(start);
  for (const Program& entry : commands) {
    for (const std::string_view name : split_words(entry.names)) {
      if (name.starts_with(start) && !entry.is(Trait::optional)) return &entry;
    }
  }
  return nullptr;
}

const Program* find_program(std::string_view key) {
  const Program* program = find_by_name(key);
  return program != nullptr ? program : find_by_name(without_version(key));
}

std::span<const NamedProgram> program_index() { return index_table; }

std::span<const Hazard> known_hazards() { return hazard_table; }

bool is_variable_of(VariableKind kind, std::string_view name) {
  const auto matches = [&](std::string_view glob) { return glob_matches(glob, name); };
  return std::ranges::any_of(variable_table, [&](const VariableGlobs& entry) {
    return entry.kind == kind && std::ranges::any_of(split_words(entry.globs), matches);
  });
}

std::string_view without_version(std::string_view key) {
  const std::size_t dot = key.find('.');
  const bool has_version = dot != std::string_view::npos && dot > 0 && is_digit(key[dot - 1]) &&
                           key.find_first_not_of(".0123456789", dot) == std::string_view::npos;
  return has_version ? key.substr(0, dot) : key;
}

std::string program_key(std::string_view word) {
  std::string key = fold_case(word.substr(word.find_last_of("/\\") + 1));
  if (key.ends_with(".exe")) key.resize(key.size() - 4);
  return key == "[" ? "test" : key;
}

}  // namespace vaultc::programs
