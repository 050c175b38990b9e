#include "lint/typed_examples.hpp"

#include "base/text.hpp"
#include "lint/witness.hpp"
#include "programs/only_reading.hpp"

namespace vaultc::lint {
namespace {

// What people put where a rule has a glob or a regular expression.
constexpr std::string_view usual_words =
    "file.txt other.txt 1 1p 1,20p 10 main +main v1.0 --verbose -v src/main.c mkfs.ext4 "
    "example.com https://example.com/ NAME=value";

struct UsualArguments {
  std::string_view after;  // programs or subcommands
  std::string_view arguments;
};

// With these, each only reads.
constexpr UsualArguments usual_arguments[] = {{"sed", "s/old/new/ file.txt"},
                                              {"awk gawk mawk", "{print} file.txt"},
                                              {"clean", "--dry-run"},
                                              {"branch tag config", "--list"},
                                              {"symbolic-ref", "HEAD"}};

Command with_usual_arguments(Command command) {
  const auto* known = std::ranges::find_if(usual_arguments, [&](const UsualArguments& usual) {
    return is_listed(usual.after, command.front()) || is_listed(usual.after, command.back());
  });
  const bool is_known = known != std::end(usual_arguments);
  for (const std::string_view word : split_words(is_known ? known->arguments : "file.txt"))
    command.emplace_back(word);
  return command;
}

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
  if (command.back() == programs::only_reading_mark)
    return {with_usual_arguments({command.begin(), command.end() - 1})};
  std::vector<Command> forms = {with_usual_words(command, rule)};
  if (command.back() == "--") forms.insert(forms.begin(), with_usual_arguments(command));
  // What an exception leaves to the rest of the policy shows that difference too.
  for (const policy::Pattern& exception : rule.unless) {
    for (const Command& instance : instances_of(exception, instances_of_each)) {
      if (instance[0] != command[0]) continue;
      const bool ends_in_option =
          instance.back().starts_with('-') && !is_bare_dashes(instance.back());
      forms.push_back(ends_in_option ? with_usual_arguments(instance)
                                     : with_usual_words(instance, rule));
    }
  }
  std::erase_if(forms, [&](const Command& form) { return is_contrived(form, rule); });
  return forms;
}

}  // namespace vaultc::lint
