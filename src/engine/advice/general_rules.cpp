#include "engine/advice/general_rules.hpp"

#include "base/text.hpp"
#include "lint/secrets.hpp"
#include "programs/program.hpp"

namespace vaultc::engine {
namespace {

using programs::HazardKind;

// Their first operand is a task, even where a folder has the same name.
constexpr std::string_view task_runners = "make just task rake ninja bazel gradle gradlew mvn mvnw";
// Theirs is not, even where no file has that name yet.
constexpr std::string_view name_takers = "touch mkdir echo printf tee";

bool is_operand(const std::string& word) { return !word.empty() && !word.starts_with('-'); }

bool looks_like_verb(const std::string& word) {
  const auto fits = [](char c) { return is_name_character(c) || c == '-' || c == ':'; };
  return !word.empty() && word[0] >= 'a' && word[0] <= 'z' && std::ranges::all_of(word, fits);
}

bool is_plain_flag(const std::string& word) {
  const auto fits = [](char c) { return is_letter(c) || c == '-'; };
  return word.starts_with('-') && is_letter(word.back()) && std::ranges::all_of(word, fits);
}

// The kind of a known hazard that starts as `start` does.
std::optional<HazardKind> hazard_from(std::span<const std::string> start) {
  const std::string key = programs::program_key(start[0]);
  for (const programs::Hazard& hazard : programs::known_hazards()) {
    const std::vector<std::string_view> words = split_words(hazard.command);
    if (words[0] == programs::without_version(key) && start.size() < words.size() &&
        std::equal(start.begin() + 1, start.end(), words.begin() + 1))
      return hazard.kind;
  }
  return std::nullopt;
}

// How many of the words are the program and its subcommands.
std::size_t length_with_subcommands(const Words& words, const programs::Program* program) {
  std::size_t length = 1;
  std::size_t unlisted = program->depth;
  while (length < words.size() && looks_like_verb(words[length]) &&
         (unlisted > 0 || (program != nullptr && program->has_subcommands()))) {
    program = program != nullptr ? program->command(words[length]) : nullptr;
    if (unlisted > 0) --unlisted;
    if (program != nullptr) unlisted = std::max<std::size_t>(unlisted, program->depth);
    ++length;
  }
  return length;
}

bool takes_a_verb(const Words& words, const Engine& engine) {
  if (words.size() < 2 || !looks_like_verb(words[1])) return false;
  const std::string key = programs::program_key(words[0]);
  if (is_listed(task_runners, key)) return true;
  const std::string path = child_path(engine.context().working_folder, words[1]);
  return !is_listed(name_takers, key) && programs::find_program(key) == nullptr &&
         engine.context().disk->status(path).kind == FileKind::missing;
}

// As `strace` and `conda run` do, with whatever follows.
bool runs_what_follows(const Words& start) {
  const programs::Program* program = programs::find_program(programs::program_key(start[0]));
  for (std::size_t at = 1; program != nullptr && at < start.size(); ++at)
    program = program->command(start[at]);
  return program != nullptr && program->runs != programs::Runs::nothing;
}

const programs::Program* program_with_subcommands(const std::string& word) {
  const programs::Program* program = programs::find_program(programs::program_key(word));
  return program != nullptr && program->has_subcommands() ? program : nullptr;
}

}  // namespace

Words stem_of(const Words& words, const Engine& engine) {
  const programs::Program* program = program_with_subcommands(words[0]);
  std::size_t length = program != nullptr            ? length_with_subcommands(words, program)
                       : takes_a_verb(words, engine) ? 2
                                                     : 1;
  // What runs other code is known by what it runs: `npm run test`, `python3 -m pytest`.
  while (length < words.size()) {
    const std::optional<HazardKind> kind = hazard_from(std::span(words).first(length));
    const bool runs_its_operand =
        kind == HazardKind::runner || kind == HazardKind::interpreter || kind == HazardKind::shell;
    const bool leads_to_it = is_listed("-m -y --yes", words[length]);
    if (!runs_its_operand || !(is_operand(words[length]) || leads_to_it)) break;
    ++length;
  }
  // A module is a program in its own right, as in `python3 -m pip install`.
  if (length == 3 && words[1] == "-m") {
    if (const programs::Program* module = program_with_subcommands(words[2]))
      length = 2 + length_with_subcommands({words.begin() + 2, words.end()}, module);
  }
  return {words.begin(), words.begin() + static_cast<std::ptrdiff_t>(length)};
}

std::optional<Words> safe_prefix(const Words& words, const Engine& engine) {
  constexpr std::size_t longest_with_flags = 4;
  Words prefix = stem_of(words, engine);
  // `lint` knows the usual ways in which these do harm, and a longer prefix only hides them.
  if (hazard_from(prefix) || runs_what_follows(prefix)) return std::nullopt;
  if (prefix.size() == 1) {
    if (program_with_subcommands(prefix[0]) != nullptr) return std::nullopt;
    while (prefix.size() < std::min(words.size(), longest_with_flags) &&
           is_plain_flag(words[prefix.size()]))
      prefix.push_back(words[prefix.size()]);
  }
  const auto is_usable = [](const std::string& word) {
    return is_utf8(word) && !has_text(word, lint::mask);
  };
  if (!std::ranges::all_of(prefix, is_usable)) return std::nullopt;
  const policy::CommandRule rule{.pattern = pattern_of(prefix, false)};
  return first_finding(summary(rule), engine) ? std::nullopt : std::optional(prefix);
}

policy::Pattern pattern_of(const Words& words, bool is_exact) {
  policy::Pattern pattern{.exact = is_exact};
  for (const std::string& word : words) pattern.elements.push_back(policy::Element::literal(word));
  return pattern;
}

std::optional<Diagnostic> first_finding(const std::string& rules, const Engine& engine) {
  try {
    const std::vector<lint::Finding> findings =
        lint::lint_loaded(*load::load_text("rule", rules), {.context = engine.context()});
    return findings.empty() ? std::nullopt : std::optional(findings[0].diagnostic);
  } catch (const Error& error) {
    return error.diagnostic();  // such as a word that is too long for a pattern
  }
}

}  // namespace vaultc::engine
