#include "base/text.hpp"
#include "policy/trial.hpp"

namespace vaultc::policy {

// Of assignments that last for one command.
bool Trial::are_harmless(Case& current, std::span<const shell::Assignment> assignments) {
  bool harmless = true;
  for (const shell::Assignment& assignment : assignments) {
    const VariableLore& lore = court_.programs.variables();
    if (matches_any(lore.hiding, assignment.name))
      doubt(current.index, "sets " + assignment.name + ", which can hide a command");
    text_variables_.insert(assignment.name);
    harmless =
        harmless && (assignment.name == "IFS" || matches_any(lore.harmless, assignment.name));
  }
  return harmless;
}

// True if the later commands still mean what they say.
bool Trial::set_variable(Case& current, const shell::Assignment& assignment, bool exported) {
  const std::string& name = assignment.name;
  const VariableLore& lore = court_.programs.variables();
  if (!is_identifier(name) || matches_any(lore.steering, name) || matches_any(lore.hiding, name)) {
    doubt(current.index, is_identifier(name)
                             ? "sets " + name + ", which changes how the shell reads commands"
                             : "sets a variable whose name is not plain");
    return false;
  }
  if (!assignment.is_number &&
      !(assignment.value.is_known() && std::ranges::all_of(assignment.value.text, is_digit)))
    text_variables_.insert(name);
  return matches_any(lore.harmless, name) || (!exported && !matches_any(lore.influential, name));
}

void Trial::apply_effect(Case& current, const Invocation& invocation, Frame& frame,
                         const Folders& folders) {
  const Reading& reading = invocation.readings().back();
  const Program* program = reading.innermost();
  if (program == nullptr || program->effect.empty()) return;
  const std::string& effect = program->effect;
  if (effect == "exec" && invocation.words().size() > 1) return;  // else it only redirects
  bool harmless = invocation.words()[0].text == invocation.key() || invocation.words()[0].is("[");
  const auto set_named = [&](const Word& word, bool exported) {
    const Word unknown = Word::unknown(Word::Kind::one);
    const shell::Assignment bare{word.is_known() ? word.text : "",
                                 effect == "declare" ? Word{} : unknown};
    const bool keeps_meaning = set_variable(current, as_assignment(word).value_or(bare), exported);
    harmless = harmless && keeps_meaning;
    frame.tainted |= !keeps_meaning && matches_any(court_.programs.variables().influential,
                                                   as_assignment(word).value_or(bare).name);
  };

  for (const Flag& flag : reading.flags) {
    if (flag.value && is_listed(program->name_options, flag.name)) set_named(*flag.value, false);
    if (effect == "options" || effect == "declare" || effect == "sets") {
      const bool is_harmless = flag.value && effect == "options"
                                   ? is_listed(program->harmless, flag.value->text)
                                   : flag.is_known;
      if (!is_harmless)
        doubt(current.index, "has an option that changes how the shell reads commands");
    }
  }
  if (effect == "declare" || effect == "sets") {
    for (const Word* word : reading.plain_operands()) {
      set_named(*word, invocation.key() == "export" || reading.find("-x") != nullptr);
      functions_.erase(word->text);
    }
  }
  if (effect == "moves") {
    current.moved = folders.entered(reading, court_.surroundings.home);
    ++moves_;
  }
  if (effect == "hides") {
    const auto is_spelt = [&](std::uint32_t index) {
      const CommandRule& rule = court_.policy.commands[index];
      return rule.decision == Decision::allow && rule.standing == Standing::trusted &&
             rule.pattern.elements.size() > 1 && invocation.is_written_as(rule.pattern);
    };
    if (std::ranges::none_of(court_.index.candidates(invocation), is_spelt))
      doubt(current.index, "runs code that the script does not show");
    return;
  }
  current.is_incidental = harmless && !frame.tainted;
  current.needs_no_rule = current.is_incidental && effect != "none";
}

void Trial::check_arithmetic() {
  for (const std::string& name : evaluated_) {
    const VariableLore& lore = court_.programs.variables();
    if (text_variables_.contains(name) || is_listed("_ REPLY OPTARG MAPFILE PWD OLDPWD", name) ||
        name.starts_with("BASH_") || matches_any(lore.influential, name) ||
        matches_any(lore.steering, name)) {
      doubt(open_verdict("$" + name),
            "is evaluated as arithmetic, which can run commands hidden in its value");
    }
  }
}

}  // namespace vaultc::policy
