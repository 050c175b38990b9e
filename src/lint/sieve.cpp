#include "lint/sieve.hpp"

#include <re2/filtered_re2.h>

#include <numeric>
#include <unordered_map>

#include "base/text.hpp"
#include "programs/only_reading.hpp"
#include "programs/program.hpp"
#include "programs/pushes.hpp"

namespace vaultc::lint {
namespace {

// Texts of which at least one must occur.
using Clue = std::vector<std::string>;
// For each of an element's literals and wildcards, every clue that it has.
using ElementClues = std::vector<std::vector<Clue>>;
using Frequencies = std::unordered_map<std::string, std::size_t>;

constexpr std::size_t longest_clue = 48;
// Stands for the end of a run, so that the word `s1` is not found in `s12`. A start is not marked,
// since a value may follow its option's letter.
constexpr std::string_view end_of_run = " ";

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

// The stretches of `text` whose characters all `belong`.
template <typename Test>
std::vector<std::string_view> runs_of(std::string_view text, const Test& belongs) {
  std::vector<std::string_view> runs;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && belongs(text[at])) continue;
    if (at > start) runs.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return runs;
}

// `text` must occur, and so must each of its runs, with `ending` after it.
void add_runs(std::vector<Clue>& clues, std::string_view text, std::string_view ending = "") {
  const std::string folded = is_ascii(text) ? ascii_lower(text) : fold_case(text);
  for (const std::string_view run : runs_of(folded, is_name_character))
    clues.push_back({std::string(run).append(ending).substr(0, longest_clue)});
}

std::vector<Clue> literal_clues(std::string_view word, bool is_loose, bool is_program) {
  std::vector<Clue> clues;
  if (!is_loose) {
    add_runs(clues, word, end_of_run);
  } else if (is_program) {
    add_runs(clues, programs::program_key(word));
  } else if (word.starts_with("--")) {
    add_runs(clues, word);  // it may be cut short
  } else if (!word.starts_with('-') && !has_text(word, "..")) {
    add_runs(clues, replace_all(word, "$HOME", "~"), end_of_run);
  }
  return clues;
}

std::vector<Clue> glob_clues(std::string_view glob) {
  std::vector<Clue> clues;
  if (!is_ascii(glob)) return clues;
  add_runs(clues, glob.substr(0, glob.find('[')));
  if (contains(glob, ']')) add_runs(clues, glob.substr(glob.rfind(']')));
  return clues;
}

// RE2 gives the texts, or atoms, that an expression is made of, and tells which sets of them are
// enough for it to have a chance.
std::vector<Clue> regex_clues(const std::string& expression) {
  re2::RE2::Options options;
  options.set_log_errors(false);
  re2::FilteredRE2 filter(1);
  int id = 0;
  if (filter.Add(expression, options, &id) != re2::RE2::NoError) return {};
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  const auto has_chance_with = [&](const std::vector<int>& present) {
    std::vector<int> passing;
    filter.AllPotentials(present, &passing);
    return !passing.empty();
  };
  if (has_chance_with({}) || !std::ranges::all_of(atoms, is_ascii)) return {};

  std::vector<Clue> clues;
  Clue any_atom;
  for (std::size_t at = 0; at < atoms.size(); ++at) {
    std::vector<int> others(atoms.size());
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, static_cast<int>(at));
    if (!has_chance_with(others)) add_runs(clues, atoms[at]);
    const std::vector<std::string_view> runs = runs_of(atoms[at], is_name_character);
    if (!runs.empty()) any_atom.emplace_back(runs.back().substr(0, longest_clue));
  }
  if (any_atom.size() == atoms.size()) clues.push_back(std::move(any_atom));
  return clues;
}

std::vector<ElementClues> clues_of(const Sieve::Entry& entry) {
  std::vector<ElementClues> all;
  for (const policy::Element& element : entry.pattern->elements) {
    const bool is_program = all.empty();
    ElementClues& clues = all.emplace_back();
    // No command has a mark, and a push need not name its branch.
    const bool is_about_pushes = all.size() > 2 && programs::asks_what_is_updated(*entry.pattern);
    if (programs::is_only_reading_mark(element) || is_about_pushes) continue;
    for (const std::string& word : element.literals)
      clues.push_back(literal_clues(word, entry.is_loose, is_program));
    for (const policy::Wildcard& wildcard : element.wildcards) {
      const bool is_glob = wildcard.kind() == policy::Wildcard::Kind::glob;
      clues.push_back(is_glob ? glob_clues(wildcard.text()) : regex_clues(wildcard.text()));
    }
  }
  return all;
}

void count_texts(const std::vector<ElementClues>& pattern, Frequencies& frequencies) {
  for (const ElementClues& element : pattern) {
    for (const std::vector<Clue>& alternative : element) {
      for (const Clue& clue : alternative) {
        for (const std::string& text : clue) ++frequencies[text];
      }
    }
  }
}

// How many patterns share a clue. Of two that as many share, the longer is met less by chance.
std::pair<std::size_t, std::size_t> commonness(const Clue& clue, const Frequencies& frequencies) {
  std::size_t sharers = 0;
  std::size_t shortest = longest_clue;
  for (const std::string& text : clue) {
    sharers += frequencies.at(text);
    shortest = std::min(shortest, text.size());
  }
  return {sharers, longest_clue - shortest};
}

// Empty unless each alternative has a clue.
Clue rarest_clue(const ElementClues& element, const Frequencies& frequencies) {
  Clue joined;
  for (const std::vector<Clue>& alternative : element) {
    if (alternative.empty()) return {};
    const Clue& rarest = *std::ranges::min_element(
        alternative, {}, [&](const Clue& clue) { return commonness(clue, frequencies); });
    joined.insert(joined.end(), rarest.begin(), rarest.end());
  }
  return joined;
}

std::string known_names(const programs::Program& program) {
  std::string names;
  const auto add = [&](std::string_view words) { names.append(words).append(" "); };
  add(program.names);
  add(program.options);
  add(program.default_option);
  if (program.is(programs::Trait::refspecs)) add("--force --delete refs/heads refs/tags");
  for (const auto& rewrites : {program.also_runs, program.implies, program.kinds}) {
    for (const programs::Rewrite& rewrite : rewrites) {
      add(rewrite.from);
      add(rewrite.to);
    }
  }
  for (const programs::Program& command : program.commands) add(known_names(command));
  return names;
}

bool may_be_in_program_name(char c) {
  return is_name_character(c) || contains(std::string_view("-+./["), c);
}

}  // namespace

Sieve::Sieve(const std::vector<Entry>& entries, std::string home) : home_(std::move(home)) {
  std::vector<std::vector<ElementClues>> clues;
  Frequencies frequencies;
  for (const Entry& entry : entries) {
    count_texts(clues.emplace_back(clues_of(entry)), frequencies);
    has_loose_entries_ |= entry.is_loose;
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    Clue best;
    const policy::Element* best_element = nullptr;
    for (std::size_t at = 0; at < clues[index].size(); ++at) {
      Clue clue = rarest_clue(clues[index][at], frequencies);
      if (clue.empty()) continue;
      if (best.empty() || commonness(clue, frequencies) <= commonness(best, frequencies)) {
        best = std::move(clue);
        best_element = &entries[index].pattern->elements[at];
      }
    }
    if (best_element == nullptr) {
      without_clue_.push_back(index);
      continue;
    }
    for (const std::string& text : best) {
      by_clue_[text].push_back(index);
      clue_lengths_.insert(text.size());
    }
    for (const std::string& word : best_element->literals) {
      if (entries[index].is_loose && word.starts_with("--"))
        by_long_option_[ascii_lower(word)].push_back(index);
    }
  }
}

void Sieve::find_clues(std::string_view text, Indices& found) const {
  std::string folded = ascii_lower(text);
  if (!is_ascii(text)) folded += " " + fold_case(text);
  std::set<const Indices*> met;
  for (const std::string_view letters : runs_of(folded, is_name_character)) {
    const std::string marked = std::string(letters).append(end_of_run);
    const std::string_view run = marked;
    for (const std::size_t length : clue_lengths_) {
      for (std::size_t start = 0; start + length <= run.size(); ++start) {
        const auto filed = by_clue_.find(run.substr(start, length));
        if (filed != by_clue_.end() && met.insert(&filed->second).second)
          found.insert(found.end(), filed->second.begin(), filed->second.end());
      }
    }
  }
}

void Sieve::find_longer_options(std::string_view word, Indices& found) const {
  if (!word.starts_with("--") || word == "--") return;
  const std::string start = ascii_lower(word);
  for (auto at = by_long_option_.lower_bound(start);
       at != by_long_option_.end() && at->first.starts_with(start); ++at)
    found.insert(found.end(), at->second.begin(), at->second.end());
}

const Sieve::Indices& Sieve::found_by_aliases(const std::string& program) {
  const auto [entry, is_new] = by_aliases_.try_emplace(program);
  if (!is_new) return entry->second;
  find_clues(program, entry->second);
  if (const programs::Program* known = programs::find_program(program))
    find_clues(known_names(*known), entry->second);
  return entry->second;
}

std::vector<std::size_t> Sieve::candidates(std::span<const std::string> words) {
  // A word may be a script, whose quotes a shell takes out.
  const std::string written = join(words, " ");
  std::string unquoted = written;
  std::erase_if(unquoted, [](char c) { return contains(std::string_view("'\"\\"), c); });
  std::string text = unquoted == written ? written : written + " " + unquoted;
  if (contains(text, '~') || has_text(text, "HOME")) text += " " + home_;

  Indices found = without_clue_;
  find_clues(text, found);
  if (has_loose_entries_) {
    for (const std::string_view word : runs_of(text, may_be_in_program_name)) {
      find_longer_options(word, found);
      const Indices& more = found_by_aliases(programs::program_key(word));
      found.insert(found.end(), more.begin(), more.end());
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace vaultc::lint
