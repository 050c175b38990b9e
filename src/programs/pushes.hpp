#pragma once

// Which branches a `git push` changes on its remote. Its words may say so, or leave it to the
// branch that is checked out and to Git's settings. A pattern asks with a mark that no command has:
// ["git", "push", "--updating", BRANCHES].

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "programs/restriction.hpp"

namespace vaultc::programs {

// What a push takes from the repository that it runs in.
struct Checkout {
  std::string branch;  // empty where none is checked out
  // By full name, such as "push.default". Of two, the later holds.
  std::vector<std::pair<std::string, std::string>> settings;
};

bool is_updating_mark(const Element& element);
// Whether the pattern has that form.
bool asks_what_is_updated(const Pattern& pattern);

// For such a pattern. With no `checkout`, a push that names no branch may change any.
Match match_push(const Pattern& pattern, const Reading& reading, const Checkout* checkout);

}  // namespace vaultc::programs
