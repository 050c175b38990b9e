#include "base/text.hpp"
#include "judge/trial.hpp"

namespace vaultc::judge {

// Of assignments that last for one command.
bool Trial::are_harmless(Case& current, std::span<const shell::Assignment> assignments) {
  bool harmless = true;
  for (const shell::Assignment& assignment : assignments) {
    if (is_variable_of(VariableKind::hiding, assignment.name))
      doubt(current.index, "sets " + assignment.name + ", which can hide a command");
    text_variables_.insert(assignment.name);
    unseen_variables_.insert(assignment.name);
    harmless = harmless && (assignment.name == "IFS" ||
                            is_variable_of(VariableKind::harmless, assignment.name));
  }
  return harmless;
}

// True if the later commands still mean what they say.
bool Trial::set_variable(Case& current, const shell::Assignment& assignment, bool exported) {
  const std::string& name = assignment.name;
  if (!is_identifier(name) || is_variable_of(VariableKind::steering, name) ||
      is_variable_of(VariableKind::hiding, name)) {
    doubt(current.index, is_identifier(name)
                             ? "sets " + name + ", which changes how the shell reads commands"
                             : "sets a variable whose name is not plain");
    return false;
  }
  if (!assignment.is_number &&
      !(assignment.value.is_known() && std::ranges::all_of(assignment.value.text, is_digit)))
    text_variables_.insert(name);
  if (!assignment.is_number &&
      (!assignment.value.is_known() ||
       assignment.value.text.find_first_of("]*?") != std::string::npos ||
       assignment.value.text == "-" || assignment.value.text.starts_with("-v")))
    unseen_variables_.insert(name);
  return is_variable_of(VariableKind::harmless, name) ||
         (!exported && !is_variable_of(VariableKind::influential, name));
}

// `test -v NAME` and `printf -v NAME` evaluate a subscript in the name, and an unknown word may
// bring the `-v`.
void Trial::note_hidden_names(Case& current, const Invocation& invocation) {
  const Reading& reading = invocation.readings().back();
  if (reading.innermost()->name_options.empty()) return;
  const auto note = [&](const Word& word) {
    for (const std::string_view name : split_words(word.variables)) possible_names_.emplace(name);
    const bool has_subscript =
        contains(word.text, '[') && is_identifier(word.text.substr(0, word.text.find('[')));
    if (word.is_known() ? has_subscript : word.variables.empty())
      doubt(current.index, "has a word that may be `-v`, which can run commands hidden in a name");
  };
  for (const Flag& flag : reading.flags) {
    if (!flag.name.empty()) continue;
    const Word& word = *flag.word;
    const Word* next = &word == &invocation.words().back() ? nullptr : &word + 1;
    // Only `printf` takes the name in the same word, and it needs a format after that. A format
    // made of plain variables is `-v` only if they make it so.
    const bool is_format = word.kind == Word::Kind::one && invocation.key() == "printf";
    if (word.kind == Word::Kind::any || (is_format && next != nullptr)) note(word);
    if (next != nullptr && (!is_format || next->is_known())) note(*next);
  }
}

// `declare` parses text in parentheses again, if it is given to an array.
void Trial::note_array_text(Case& current, const Reading& reading) {
  const bool makes_arrays = reading.find("-a -A") != nullptr;
  for (const Word* word : reading.plain_operands()) {
    const std::optional<shell::Assignment> assignment = as_assignment(*word);
    const std::string name = assignment ? assignment->name : word->text;
    if (makes_arrays) arrays_.insert(name);
    if (!assignment || !arrays_.contains(name)) continue;
    const Word& value = assignment->value;
    if ((value.text.starts_with('(') && value.text != "()") ||
        (value.text.empty() && !value.is_known()))
      doubt(current.index, "gives an array text, which can run commands hidden in it");
  }
}

void Trial::apply_effect(Case& current, const Invocation& invocation, Frame& frame,
                         const Folders& folders) {
  const Reading& reading = invocation.readings().back();
  const Program* program = reading.innermost();
  if (program == nullptr || program->effect == Effect::not_builtin) return;
  const Effect effect = program->effect;
  if (effect == Effect::exec && invocation.words().size() > 1) return;  // else it only redirects
  bool harmless = invocation.words()[0].text == invocation.key() || invocation.words()[0].is("[");
  const auto set_named = [&](const Word& word, bool exported) {
    const Word unknown = Word::unknown(Word::Kind::one);
    const shell::Assignment bare{word.is_known() ? word.text : "",
                                 effect == Effect::declare ? Word{} : unknown};
    const bool keeps_meaning = set_variable(current, as_assignment(word).value_or(bare), exported);
    harmless = harmless && keeps_meaning;
    frame.tainted |= !keeps_meaning && is_variable_of(VariableKind::influential,
                                                      as_assignment(word).value_or(bare).name);
  };

  for (const Flag& flag : reading.flags) {
    if (flag.value && is_listed(program->name_options, flag.name)) {
      set_named(*flag.value, false);
      if (program->is(Trait::arrays)) arrays_.insert(flag.value->text);
    }
    if (effect == Effect::options || effect == Effect::declare || effect == Effect::sets) {
      const bool is_harmless = flag.value && effect == Effect::options
                                   ? is_listed(program->harmless, flag.value->text)
                                   : flag.is_known;
      if (!is_harmless)
        doubt(current.index, "has an option that changes how the shell reads commands");
    }
  }
  if (effect == Effect::needs_rule) note_hidden_names(current, invocation);
  if (effect == Effect::declare) note_array_text(current, reading);
  if (effect == Effect::switches &&
      !std::ranges::all_of(reading.plain_operands(), [&](const Word* word) {
        return word->is_known() && is_listed(program->harmless, word->text);
      }))
    doubt(current.index, "has an option that changes how the shell reads commands");
  if (effect == Effect::declare || effect == Effect::sets) {
    const std::vector<const Word*> operands = reading.plain_operands();
    const std::size_t skip = !operands.empty() && operands[0]->is_known() ? program->skip : 0;
    const bool exports = invocation.key() == "export" || reading.find("-x") != nullptr;
    for (const Word* word : std::span(operands).subspan(skip)) {
      set_named(*word, exports);
      functions_.erase(word->text);
      if (program->is(Trait::arrays) && program->name_options.empty()) arrays_.insert(word->text);
    }
  }
  if (effect == Effect::moves) {
    current.moved = folders.entered(reading, court_.surroundings.home);
    ++moves_;
  }
  if (effect == Effect::hides) {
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
  current.needs_no_rule = current.is_incidental && effect != Effect::needs_rule;
}

void Trial::check_evaluated_variables() {
  for (const std::string& name : possible_names_) {
    if (unseen_variables_.contains(name) || is_listed("_ REPLY OPTARG MAPFILE", name) ||
        name.starts_with("BASH_"))
      doubt(open_verdict("$" + name),
            "may be read as a name after `-v`, which can run commands hidden in its value");
  }
  for (const std::string& name : evaluated_) {
    if (text_variables_.contains(name) || is_listed("_ REPLY OPTARG MAPFILE PWD OLDPWD", name) ||
        name.starts_with("BASH_") || is_variable_of(VariableKind::influential, name) ||
        is_variable_of(VariableKind::steering, name)) {
      doubt(open_verdict("$" + name),
            "is evaluated as arithmetic, which can run commands hidden in its value");
    }
  }
}

}  // namespace vaultc::judge
