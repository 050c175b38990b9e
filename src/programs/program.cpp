#include "programs/program.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::programs {

bool Program::is(std::string_view trait) const { return is_listed(traits, trait); }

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
  auto found = std::ranges::find_if(
      commands, [&](const Program& entry) { return is_listed(entry.names, word); });
  if (found == commands.end() && word.size() > 1 && is("short-commands")) {
    found = std::ranges::find_if(
        commands, [&](const Program& entry) { return entry.name().starts_with(word); });
  }
  return found == commands.end() ? nullptr : &*found;
}

bool matches_any(const std::vector<std::string>& globs, std::string_view name) {
  return std::ranges::any_of(globs,
                             [&](const std::string& glob) { return glob_matches(glob, name); });
}

const Program* Programs::find(const std::string& key) {
  constexpr std::size_t remembered_limit = 10'000;
  auto found = known_.find(key);
  if (found == known_.end()) {
    std::optional<Program> loaded = load_program_(key);
    if (!loaded && without_version(key) != key) loaded = load_program_(without_version(key));
    if (!loaded && known_.size() > remembered_limit) return nullptr;
    found = known_.emplace(key, std::move(loaded)).first;
  }
  const std::optional<Program>& program = found->second;
  return program ? &*program : nullptr;
}

const VariableLore& Programs::variables() {
  if (!variables_) variables_ = load_variables_();
  return *variables_;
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
