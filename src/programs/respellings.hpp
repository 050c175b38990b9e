#pragma once

// Other commands that do what one does, in whole or in part, and that no table of option aliases
// can express: `git push origin +a:main` forces a push to `main`, and `docker rmi` is
// `docker image rm`. A restriction that meets one of them meets the command. Allows ignore them.

#include <memory>
#include <string_view>
#include <vector>

#include "programs/reading.hpp"

namespace vaultc::programs {

struct Respelling {
  std::shared_ptr<const std::vector<Word>> words;
  std::vector<Reading> readings;  // these point into `words`
};

// `readings` are those of `words`.
std::vector<Respelling> respellings_of(Words words, const std::vector<Reading>& readings);

// Whether two operands name one kind of resource, as `ns` and `Namespace` do for kubectl.
bool is_same_kind(const Program& program, std::string_view a, std::string_view b);

}  // namespace vaultc::programs
