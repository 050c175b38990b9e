#pragma once

// What a command such as `sudo`, `xargs`, `find -exec` or `sh -c` goes on to run.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "programs/invocation.hpp"

namespace vaultc::programs {

struct Launched {
  enum class Kind : std::uint8_t {
    wrapped,   // `words` is the same command, seen from further in
    separate,  // `words` is a command of its own
    script,    // `words` holds the script's text
    unknown,   // `doubt` says why
  };

  Kind kind = Kind::wrapped;
  std::vector<Word> words;
  std::vector<shell::Assignment> assignments;
  std::string doubt;
  std::string written;         // the word that holds the script, if it holds more
  bool transparent = false;    // nothing about the wrapper changes what this does
  bool in_same_shell = false;  // as with `eval` and `command`
  bool elsewhere = false;      // perhaps in another folder
  bool later = false;          // as with `trap`
  shell::Dialect dialect = shell::Dialect::posix;
};

// False only if `launched_by` gives nothing for any command with this `program_key`.
bool may_launch_others(const std::string& key);

// `input` is a here-document or here-string, which a shell would run, or null.
std::vector<Launched> launched_by(const Invocation& invocation, const Word* input);

// What a command may run because of the variables that it is given, as with `GIT_EDITOR=...`.
std::vector<Launched> launched_through(std::span<const shell::Assignment> assignments);

// The name and value, if `word` has the form NAME=value.
std::optional<shell::Assignment> as_assignment(const Word& word);

}  // namespace vaultc::programs
