// Bash runs commands that are hidden in data. It evaluates `a[$(cmd)]` wherever it takes text for
// arithmetic or for a variable's name, and parses `($(cmd))` again when `declare` gives it to an
// array. So this keeps two kinds of record, with no regard to order: the variables that the script
// sets to such text, and those that it uses in such places. One that is in both is a doubt.

#include "judge/shell_state.hpp"

#include "base/text.hpp"

namespace vaultc::judge {
namespace {

using programs::as_assignment;
using programs::Effect;
using programs::Flag;
using programs::Invocation;
using programs::is_variable_of;
using programs::Program;
using programs::Reading;
using programs::Trait;
using programs::VariableKind;
using shell::Word;

bool is_set_by_the_shell(const std::string& name) {
  return is_listed("_ REPLY OPTARG MAPFILE", name) || name.starts_with("BASH_");
}

bool may_hold_a_subscript(const Word& value) {
  return !value.is_known() || value.text.find_first_of("]*?") != std::string::npos ||
         value.text == "-" || value.text.starts_with("-v");
}

bool changes_how_the_shell_reads(const Reading& reading) {
  const Program& program = *reading.innermost();
  const auto is_harmless_word = [&](const Word* word) {
    return word->is_known() && is_listed(program.harmless, word->text);
  };
  const auto is_harmless_flag = [&](const Flag& flag) {
    const bool names_an_option = flag.value && program.effect == Effect::options;
    return names_an_option ? is_listed(program.harmless, flag.value->text) : flag.is_known;
  };
  switch (program.effect) {
    case Effect::switches: return !std::ranges::all_of(reading.plain_operands(), is_harmless_word);
    case Effect::options:
    case Effect::declare:
    case Effect::sets: return !std::ranges::all_of(reading.flags, is_harmless_flag);
    default: return false;
  }
}

}  // namespace

void ShellState::note_script(const shell::Script& script) {
  arrays_.insert(script.arrays().begin(), script.arrays().end());
  evaluated_.insert(script.evaluated().begin(), script.evaluated().end());
}

bool ShellState::pass_to_command(std::span<const shell::Assignment> assignments, Doubts& doubts) {
  bool are_harmless = true;
  for (const shell::Assignment& assignment : assignments) {
    const std::string& name = assignment.name;
    if (is_variable_of(VariableKind::hiding, name))
      doubts.push_back("sets " + name + ", which can hide a command");
    text_variables_.insert(name);
    subscript_variables_.insert(name);
    are_harmless &= name == "IFS" || is_variable_of(VariableKind::harmless, name);
  }
  return are_harmless;
}

bool ShellState::assign(const shell::Assignment& assignment, Doubts& doubts, bool is_exported) {
  const std::string& name = assignment.name;
  has_assigned_tmpdir_ |= name == "TMPDIR";
  if (!is_identifier(name)) {
    doubts.emplace_back("sets a variable whose name is not plain");
    return false;
  }
  if (is_variable_of(VariableKind::steering, name) || is_variable_of(VariableKind::hiding, name)) {
    doubts.push_back("sets " + name + ", which changes how the shell reads commands");
    return false;
  }
  if (!assignment.is_number) {
    const Word& value = assignment.value;
    if (!value.is_known() || !std::ranges::all_of(value.text, is_digit))
      text_variables_.insert(name);
    if (may_hold_a_subscript(value)) subscript_variables_.insert(name);
  }
  return is_variable_of(VariableKind::harmless, name) ||
         (!is_exported && !is_variable_of(VariableKind::influential, name));
}

// `word` is `NAME` or `NAME=value`.
void ShellState::assign_named(const Word& word, bool is_exported, BuiltinResult& result,
                              Doubts& doubts) {
  const shell::Assignment bare{
      .name = word.is_known() ? word.text : "",
      .value = result.effect == Effect::declare ? Word{} : Word::unknown(Word::Kind::one)};
  const shell::Assignment assignment = as_assignment(word).value_or(bare);
  if (assign(assignment, doubts, is_exported)) return;
  result.is_harmless = false;
  result.taints |= is_variable_of(VariableKind::influential, assignment.name);
}

void ShellState::assign_operands(const Invocation& invocation, BuiltinResult& result,
                                 Doubts& doubts) {
  const Reading& reading = invocation.readings().back();
  const Program& program = *reading.innermost();
  const std::vector<const Word*> operands = reading.plain_operands();
  const std::size_t first = !operands.empty() && operands[0]->is_known() ? program.own_operands : 0;
  const bool exports = invocation.key() == "export" || reading.find("-x") != nullptr;
  for (const Word* word : std::span(operands).subspan(first)) {
    assign_named(*word, exports, result, doubts);
    functions.erase(word->text);
    if (program.is(Trait::arrays) && program.name_options.empty()) arrays_.insert(word->text);
  }
}

// `test -v NAME` and `printf -v NAME` evaluate a subscript in the name, and an unknown word may
// bring the `-v`.
void ShellState::note_hidden_names(const Invocation& invocation, Doubts& doubts) {
  const Reading& reading = invocation.readings().back();
  if (reading.innermost()->name_options.empty()) return;
  const auto note = [&](const Word& word) {
    for (const std::string_view name : split_words(word.variables)) possible_names_.emplace(name);
    const bool has_subscript =
        contains(word.text, '[') && is_identifier(word.text.substr(0, word.text.find('[')));
    if (word.is_known() ? has_subscript : word.variables.empty())
      doubts.emplace_back("has a word that may be `-v`, which can run commands hidden in a name");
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

void ShellState::note_array_text(const Reading& reading, Doubts& doubts) {
  const bool makes_arrays = reading.find("-a -A") != nullptr;
  for (const Word* word : reading.plain_operands()) {
    const std::optional<shell::Assignment> assignment = as_assignment(*word);
    const std::string name = assignment ? assignment->name : word->text;
    if (makes_arrays) arrays_.insert(name);
    if (!assignment || !arrays_.contains(name)) continue;
    const Word& value = assignment->value;
    if ((value.text.starts_with('(') && value.text != "()") ||
        (value.text.empty() && !value.is_known()))
      doubts.emplace_back("gives an array text, which can run commands hidden in it");
  }
}

BuiltinResult ShellState::run(const Invocation& invocation, Doubts& doubts) {
  const Reading& reading = invocation.readings().back();
  if (reading.path.empty()) return {};
  const Program& program = *reading.innermost();
  if (program.runs == programs::Runs::shell && reading.find("-i") != nullptr && has_set("ENV"))
    doubts.emplace_back("reads the script that ENV names");
  // With words, `exec` is a wrapper; without, it only redirects.
  const bool is_wrapper = program.effect == Effect::exec && invocation.words().size() > 1;
  if (program.effect == Effect::not_builtin || is_wrapper) return {};

  const Word& name = invocation.words()[0];
  BuiltinResult result{.effect = program.effect,
                       .is_harmless = name.text == invocation.key() || name.is("[")};
  for (const Flag& flag : reading.flags) {
    if (!flag.value || !is_listed(program.name_options, flag.name)) continue;
    assign_named(*flag.value, false, result, doubts);
    if (program.is(Trait::arrays)) arrays_.insert(flag.value->text);
  }
  if (changes_how_the_shell_reads(reading))
    doubts.emplace_back("has an option that changes how the shell reads commands");
  if (program.effect == Effect::needs_rule) note_hidden_names(invocation, doubts);
  if (program.effect == Effect::declare) note_array_text(reading, doubts);
  if (program.effect == Effect::declare || program.effect == Effect::sets)
    assign_operands(invocation, result, doubts);
  return result;
}

std::vector<std::pair<std::string, std::string>> ShellState::doubts_about_variables() const {
  std::vector<std::pair<std::string, std::string>> doubts;
  for (const std::string& name : possible_names_) {
    if (subscript_variables_.contains(name) || is_set_by_the_shell(name))
      doubts.emplace_back(
          name, "may be read as a name after `-v`, which can run commands hidden in its value");
  }
  for (const std::string& name : evaluated_) {
    const bool is_text = has_set(name) || is_set_by_the_shell(name) ||
                         is_listed("PWD OLDPWD", name) ||
                         is_variable_of(VariableKind::influential, name) ||
                         is_variable_of(VariableKind::steering, name);
    if (is_text)
      doubts.emplace_back(name,
                          "is evaluated as arithmetic, which can run commands hidden in its value");
  }
  return doubts;
}

}  // namespace vaultc::judge
