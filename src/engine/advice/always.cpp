#include "engine/advice/always.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/general_rules.hpp"
#include "host/files.hpp"
#include "programs/wrappers.hpp"

namespace vaultc::engine {
namespace {

// A shell, an interpreter or a wrapper: the same words could run something else next time.
bool runs_other_code(const std::vector<std::string>& words, const policy::Policy& policy) {
  const std::vector<programs::Word> known = shell::known_words(words);
  const programs::Invocation invocation(known, policy.executables);
  const std::string_view name =
      std::string_view(invocation.key())
          .substr(0, invocation.key().find_last_not_of("0123456789.") + 1);
  const auto is_it = [&](const programs::Hazard& hazard) {
    using Kind = programs::HazardKind;
    const bool runs_code = hazard.kind == Kind::shell || hazard.kind == Kind::interpreter ||
                           hazard.kind == Kind::wrapper;
    return runs_code && split_words(hazard.command)[0] == name;
  };
  return !launched_by(invocation, nullptr).empty() ||
         std::ranges::any_of(programs::known_hazards(), is_it);
}

// The rule's text, if adding it would allow the command.
std::string if_it_allows(const policy::CommandRule& rule, const Words& words,
                         const Engine& engine) {
  policy::Policy amended = engine.policy();
  amended.commands.push_back(rule);
  const bool takes_effect =
      WholeJudge(amended, engine).command(words).decision == policy::Decision::allow;
  return takes_effect ? summary(rule) : "";
}

}  // namespace

LastingRules lasting_rules(const Engine& engine, const Words& words) {
  // A policy that was named stands alone, so it would not see the rule.
  if (!engine.options().policies.empty() || words.empty() || !std::ranges::all_of(words, is_utf8) ||
      runs_other_code(words, engine.policy()))
    return {};
  LastingRules rules;
  if (words.size() <= load::pattern_length_limit)
    rules.exact = if_it_allows({.pattern = pattern_of(words, true)}, words, engine);
  if (const std::optional<Words> prefix = safe_prefix(words, engine))
    rules.prefix = if_it_allows({.pattern = pattern_of(*prefix, false)}, words, engine);
  return rules;
}

std::optional<std::string> save_lasting_rule(const Engine& engine, const LastingRules& offered,
                                             Saving saving) {
  const std::string& rule = offered.rule_for(saving);
  if (rule.empty()) return std::nullopt;
  const std::string& home = engine.context().home;
  const bool is_for_all = saving != Saving::prefix_here;
  std::string file = is_for_all ? child_path(load::user_policy_folder(home), "always.star")
                                : load::user_file_for_project(home, engine.project());
  const std::string folder(parent_path(file));
  host::make_folders(folder, 0700);
  const Descriptor lock = host::lock(folder);
  std::string text = host::read_file_if_present(file).value_or(
      format_text("# Commands that you told `vaultc run` to allow always{}.\n",
                  is_for_all ? "" : " in " + printable(engine.project())));
  if (contains(split(text, '\n'), rule)) return file;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  host::replace_file(file, text + rule + "\n");
  return file;
}

}  // namespace vaultc::engine
