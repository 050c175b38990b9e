#include "programs/respellings.hpp"

#include "base/text.hpp"

namespace vaultc::programs {
namespace {

using Command = std::vector<Word>;

void append_words(Command& command, std::string_view list) {
  for (const std::string_view word : split_words(list))
    command.push_back({.text = std::string(word)});
}

// `Deploy.apps/web` is `deployments/web`.
std::string plain_kind(const Program& program, std::string_view operand) {
  const std::size_t slash = std::min(operand.find('/'), operand.size());
  const std::string kind = ascii_lower(operand.substr(0, std::min(operand.find('.'), slash)));
  for (const Rewrite& entry : program.kinds) {
    if (is_listed(entry.from, kind)) return std::string(entry.to).append(operand.substr(slash));
  }
  return std::string(operand);
}

// The part of a refspec after the colon, which names what changes on the remote.
Word destination_of(const Word& refspec) {
  const std::size_t colon = refspec.text.rfind(':');
  if (!refspec.is_known()) {
    if (refspec.kind == Word::Kind::any) return refspec;
    // With no colon in sight, the part that is not known may bring one.
    const std::string start = colon == std::string::npos ? "" : refspec.text.substr(colon + 1);
    const std::size_t later_colon = refspec.suffix.rfind(':');
    if (later_colon != std::string::npos) return {.text = refspec.suffix.substr(later_colon + 1)};
    return {.kind = Word::Kind::one, .text = start, .suffix = refspec.suffix};
  }
  const std::size_t after_plus = refspec.text.starts_with('+') ? 1 : 0;
  const std::string name = refspec.text.substr(colon == std::string::npos ? after_plus : colon + 1);
  const std::size_t star = name.find('*');
  if (star == std::string::npos) return {.text = name};
  return {.kind = Word::Kind::one, .text = name.substr(0, star), .suffix = name.substr(star + 1)};
}

Word short_ref(Word ref) {
  for (const std::string_view start : {"refs/heads/", "refs/tags/", "heads/", "tags/"}) {
    if (ref.text.starts_with(start)) return {ref.kind, ref.text.substr(start.size()), ref.suffix};
    if (!ref.is_known() && start.starts_with(ref.text)) ref.text.clear();
  }
  return ref;
}

class Respeller {
 public:
  Respeller(Words words, const Reading& reading)
      : words_(words), reading_(reading), operands_(reading.plain_operands()) {
    for (const Operand& operand : reading.operands) {
      if (operand.parent != nullptr) subcommands_.push_back(&operand);
    }
  }

  std::vector<Command> run() && {
    const Program& innermost = *reading_.innermost();
    for (const Rewrite& rewrite : reading_.path[0]->also_runs) swap_subcommands(rewrite);
    const std::string implied = implied_options(innermost);
    if (!implied.empty()) made_.push_back(with_options(implied, {}));
    if (innermost.is(Trait::refspecs) && operands_.size() > 1) spell_out_refspecs(implied);
    if (innermost.is(Trait::pathspecs) && operands_.size() > 1) mark_off_paths();
    if (!reading_.path[0]->kinds.empty()) split_kinds();
    return std::move(made_);
  }

 private:
  static bool is_called(const Operand& subcommand, std::string_view name) {
    if (!subcommand.word->is_known()) return false;
    const Program* entry = subcommand.parent->command(subcommand.word->text);
    return subcommand.word->text == name || (entry != nullptr && is_listed(entry->names, name));
  }

  void swap_subcommands(const Rewrite& rewrite) {
    const std::vector<std::string_view> names = split_words(rewrite.from);
    if (names.size() > subcommands_.size()) return;
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (!is_called(*subcommands_[at], names[at])) return;
    }
    // With no names, it is what the program does when it is given no subcommand.
    const bool is_idle = reading_.find(reading_.path[0]->idle_options) != nullptr;
    if (names.empty() && (!reading_.operands.empty() || is_idle)) return;
    const Word* place = names.empty() ? &words_.back() : subcommands_[names.size() - 1]->word;
    const auto swapped = std::span(subcommands_).first(names.size());
    Command& command = made_.emplace_back();
    for (const Word& word : words_) {
      if (std::ranges::find(swapped, &word, &Operand::word) == swapped.end())
        command.push_back(word);
      if (&word == place) append_words(command, rewrite.to);
    }
  }

  std::string implied_options(const Program& program) const {
    const auto is_given = [&](std::string_view name) { return reading_.find(name) != nullptr; };
    std::string implied;
    for (const Rewrite& rewrite : program.implies) {
      if (std::ranges::all_of(split_words(rewrite.from), is_given))
        implied.append(" ").append(rewrite.to);
    }
    if (program.default_option.empty()) return implied;
    const bool may_be_negated = std::ranges::any_of(
        reading_.flags, [](const Flag& flag) { return flag.name.starts_with("--no"); });
    const bool is_bare = last_subcommand() == &words_.back();
    if (!is_bare && (may_be_negated || !is_given(program.default_unless)))
      implied.append(" ").append(program.default_option);
    return implied;
  }

  const Word* last_subcommand() const {
    return subcommands_.empty() ? words_.data() : subcommands_.back()->word;
  }

  // `dropped` is in the order of the words.
  Command with_options(std::string_view options, std::span<const Word* const> dropped) const {
    Command command;
    for (const Word& word : words_) {
      if (!std::ranges::binary_search(dropped, &word)) command.push_back(word);
      if (&word == last_subcommand()) append_words(command, options);
    }
    return command;
  }

  void spell_out_refspecs(std::string options) {
    const auto refspecs = std::span(operands_).subspan(1);
    const auto some_starts_with = [&](std::string_view start) {
      return std::ranges::any_of(refspecs, [&](const Word* refspec) {
        return refspec->text.starts_with(start) && !refspec->is(":") && !refspec->is("+:");
      });
    };
    const auto is_forced = [](const Word* refspec) { return refspec->text.starts_with('+'); };
    if (std::ranges::any_of(refspecs, is_forced)) options += " --force";
    if (some_starts_with(":") || some_starts_with("+:")) options += " --delete";
    for (const std::string_view prefix : {"", "refs/heads/"}) {
      Command command = with_options(options, refspecs);
      command.push_back({.text = "--"});  // so that an unknown name is not taken for an option
      for (const Word* refspec : refspecs) {
        const Word destination = destination_of(*refspec);
        Word name = short_ref(destination);
        const bool is_tag = has_text(destination.text, "tags/");
        name.text.insert(0, is_tag && !prefix.empty() ? "refs/tags/" : prefix);
        command.push_back(std::move(name));
      }
      made_.push_back(std::move(command));
    }
  }

  // `git checkout HEAD file` is `git checkout HEAD -- file`.
  void mark_off_paths() {
    Command& command = made_.emplace_back(words_.begin(), words_.end());
    command.insert(command.begin() + (operands_.back() - words_.data()), {.text = "--"});
  }

  // `ns/old` is `ns old` and the reverse, and `pod,ns` is both kinds.
  void split_kinds() {
    if (operands_.empty()) return;
    Command apart = with_options("", operands_);
    Command joined = apart;
    for (const Word* operand : operands_) {
      std::string text = replace_all(operand->text, ",", " ");
      const std::size_t last_start = text.find_last_of("/ ") + 1;
      append_words(apart, replace_all(text.substr(0, last_start), "/", " "));
      apart.push_back({operand->kind, text.substr(last_start), operand->suffix});
      if (operand != operands_[0] && operands_[0]->is_known())
        joined.push_back(
            {operand->kind, shorten(operands_[0]->text) + "/" + text, operand->suffix});
    }
    if (apart.size() > words_.size()) {
      made_.push_back(std::move(apart));
    } else if (operands_.size() > 1) {
      made_.push_back(std::move(joined));
    }
  }

  Words words_;
  const Reading& reading_;
  std::vector<const Word*> operands_;
  std::vector<const Operand*> subcommands_;
  std::vector<Command> made_;
};

bool has_respellings(const Reading& reading) {
  return std::ranges::any_of(reading.path, [](const Program* program) {
    return !program->also_runs.empty() || !program->implies.empty() || !program->kinds.empty() ||
           !program->default_option.empty() || program->is(Trait::refspecs) ||
           program->is(Trait::pathspecs);
  });
}

}  // namespace

std::vector<Respelling> respellings_of(Words words, const std::vector<Reading>& readings) {
  std::vector<Respelling> respellings;
  for (const Reading& reading : readings) {
    if (!has_respellings(reading)) continue;
    for (Command& command : Respeller(words, reading).run()) {
      Respelling& made = respellings.emplace_back();
      made.words = std::make_shared<const Command>(std::move(command));
      made.readings = read(*made.words, reading.path[0]);
      for (Reading& other : made.readings) other.is_far_fetched |= reading.is_far_fetched;
    }
  }
  return respellings;
}

bool is_same_kind(const Program& program, std::string_view a, std::string_view b) {
  return !program.kinds.empty() && plain_kind(program, a) == plain_kind(program, b);
}

}  // namespace vaultc::programs
