#pragma once

// One program with its arguments, and the two ways in which a pattern can meet it.

#include <optional>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "programs/pushes.hpp"
#include "programs/reading.hpp"
#include "programs/respellings.hpp"
#include "programs/restriction.hpp"

namespace vaultc::programs {

using policy::Policy;

class Invocation {
 public:
  // `words` is not empty, starts with a known word, and outlives this.
  Invocation(Words words, const policy::Executables& executables);

  Words words() const { return words_; }
  const std::string& key() const { return key_; }
  const std::vector<Reading>& readings() const { return readings_; }
  // The first argument that is not a harmless global option.
  std::size_t first_argument() const { return first_argument_; }
  // Whether the program is what its name says: bare, in a system folder or a `host_executable`.
  bool is_genuine() const { return is_genuine_; }

  // For allows and `unless`: what is certain to run.
  bool is_written_as(const Pattern& pattern) const;
  // For restrictions. `checkout` is where a `git push` runs, if that is known.
  Match may_read_as(const Pattern& pattern, std::string_view home,
                    const Checkout* checkout = nullptr) const;

 private:
  // What the program does when it is given no argument; empty if that has no name.
  std::string_view implied_verb() const;
  bool is_program(const Element& element, bool ignore_case) const;
  bool spells_unsafe_options(const Pattern& pattern) const;
  bool only_reads() const;

  Words words_;
  std::string key_;
  std::vector<Reading> readings_;
  std::vector<Respelling> respellings_;
  std::size_t first_argument_ = 1;
  bool is_genuine_ = false;
};

// The words with each glob as two paths that start as it does; nothing if that changes nothing.
std::optional<std::vector<Word>> with_globs_as_paths(const Invocation& invocation);

// Word for word. An unknown word fits only `any_args`, or `any_arg` if it is a single word.
bool matches_literally(const Pattern& pattern, Words words);

}  // namespace vaultc::programs
