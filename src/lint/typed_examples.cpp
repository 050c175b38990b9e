#include "lint/typed_examples.hpp"

#include "base/text.hpp"
#include "lint/witness.hpp"
#include "programs/only_reading.hpp"

namespace vaultc::lint {
namespace {

// What people put where a rule has a glob or a regular expression.
constexpr std::string_view usual_words =
    "file.txt other.txt 1 1p 1,20p 10 main origin v1.0 --verbose -v src/main.c example.com "
    "https://example.com/ NAME=value";

// What they type to have a program only read.
constexpr std::string_view reading_arguments[] = {
    "--dry-run", "s/old/new/ file.txt", "{print} file.txt", "--list", "HEAD", "file.txt"};

// The wildcard that `word` was made up for, if it was.
const policy::Wildcard* sampled_by(const std::string& word, const policy::Pattern& pattern) {
  for (const policy::Element& element : pattern.elements) {
    for (const policy::Wildcard& wildcard : element.wildcards) {
      if (wildcard.sample() == word && !pattern.spells(word)) return &wildcard;
    }
  }
  return nullptr;
}

const policy::Wildcard* sampled_by(const std::string& word, const policy::CommandRule& rule) {
  if (const policy::Wildcard* own = sampled_by(word, rule.pattern)) return own;
  for (const policy::Pattern& exception : rule.unless) {
    if (const policy::Wildcard* found = sampled_by(word, exception)) return found;
  }
  return nullptr;
}

bool is_bare_dashes(const std::string& word) { return word == "-" || word == "--"; }

// With a usual word for each that was made up, as far as there is one. None is used twice.
Command with_usual_words(Command command, const policy::CommandRule& rule) {
  for (std::string& word : command) {
    const policy::Wildcard* wildcard = sampled_by(word, rule);
    if (wildcard == nullptr && !is_bare_dashes(word)) continue;
    for (const std::string_view usual : split_words(usual_words)) {
      if (contains(command, usual) || (wildcard != nullptr && !wildcard->matches(usual))) continue;
      word = usual;
      break;
    }
  }
  return command;
}

}  // namespace

bool is_contrived(const Command& command, const policy::CommandRule& rule) {
  return is_bare_dashes(command.back()) || command.back() == programs::only_reading_mark ||
         std::ranges::any_of(
             command, [&](const std::string& word) { return sampled_by(word, rule) != nullptr; });
}

std::vector<Command> typed_forms(const Command& command, const policy::CommandRule& rule) {
  constexpr std::size_t instances_of_each = 4;
  std::vector<Command> forms;
  if (command.back() == programs::only_reading_mark) {
    for (const std::string_view arguments : reading_arguments) {
      Command& form = forms.emplace_back(command.begin(), command.end() - 1);
      for (const std::string_view word : split_words(arguments)) form.emplace_back(word);
    }
    return forms;
  }
  forms.push_back(with_usual_words(command, rule));
  // What an exception leaves to the rest of the policy shows that difference too.
  for (const policy::Pattern& exception : rule.unless) {
    for (Command instance : instances_of(exception, instances_of_each)) {
      if (instance[0] != command[0]) continue;
      forms.push_back(with_usual_words(instance, rule));
    }
  }
  std::erase_if(forms, [&](const Command& form) { return is_contrived(form, rule); });
  return forms;
}

}  // namespace vaultc::lint
