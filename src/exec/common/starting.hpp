#pragma once

// What an `execve` or `execveat` is about to run, as far as it can be seen from outside.

#include <cstdint>
#include <string>
#include <vector>

namespace vaultc::exec {

// A process's tag is a number below this, which its children inherit and only we can change.
inline constexpr std::uint32_t tag_limit = 4096;

// What a quick look at the path shows.
enum class Glance : std::uint8_t {
  binary,  // with no other name: its path does not end in a link, and it has no `#!` line
  missing,
  other,
};

struct Starting {
  enum class Outlook : std::uint8_t {
    runs,
    missing,     // as most tries along PATH are
    cannot_run,  // it is a folder, or nobody may execute it
    too_long,    // its arguments, for any kernel
    unreadable,
  };

  struct File {
    std::vector<std::string> names;  // the path as given, each link on its way, and the file itself
    std::vector<std::string> arguments;
  };

  Outlook outlook = Outlook::unreadable;
  std::vector<File> files;  // the program, and then the interpreter of each `#!` line
  std::string folder;       // that holds the path as given; it has no link in it
};

}  // namespace vaultc::exec
