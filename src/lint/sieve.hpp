#pragma once

// Finds, among many patterns, the few that a command could meet. Lint and diff ask about a command
// for every rule, so looking at every rule for each would cost the square of the policy's size.
//
// To match, each element of a pattern needs some run of letters and digits to occur in the command:
// `["git", regex("fix-[a-z]+")]` needs `git` and `fix`. Each pattern is filed under its rarest such
// clue, and a pattern that has none is always a candidate. A restriction also matches other
// spellings, so a command counts as holding every name that vaultc knows for its programs'
// subcommands and options.
//
// The answer may hold patterns that do not match. It misses none, unless a word of the command is
// not known until run time.

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/pattern.hpp"

namespace vaultc::lint {

class Sieve {
 public:
  struct Entry {
    const policy::Pattern* pattern = nullptr;
    bool is_loose = false;  // matched by any reading, as a restriction is
  };

  // `home` is what `~` means.
  Sieve(const std::vector<Entry>& entries, std::string home);

  // Indices into the entries, in order.
  std::vector<std::size_t> candidates(std::span<const std::string> words);

 private:
  using Indices = std::vector<std::size_t>;

  void find_clues(std::string_view text, Indices& found) const;
  void find_longer_options(std::string_view word, Indices& found) const;
  const Indices& found_by_aliases(const std::string& program);

  std::string home_;
  bool has_loose_entries_ = false;
  Indices without_clue_;
  std::map<std::string, Indices, std::less<>> by_clue_;
  std::set<std::size_t> clue_lengths_;
  std::map<std::string, Indices> by_long_option_;  // a command may cut one short
  std::map<std::string, Indices> by_aliases_;      // remembered for each program
};

}  // namespace vaultc::lint
