#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace vaultc::host {

// The controlling terminal. Questions go here, never to the standard streams, which belong to
// the command and could be fed an answer.
class Terminal {
 public:
  static std::optional<Terminal> open();

  void say(std::string_view text) const;
  // Drops what was typed ahead, shows `question`, and gives the trimmed answer in lower case.
  // Gives up, with no answer, if the descriptor `cancel` becomes readable.
  std::string ask(std::string_view question, int cancel = -1) const;
  bool confirm(std::string_view question, int cancel = -1) const;

 private:
  explicit Terminal(Descriptor device) : device_(std::move(device)) {}

  Descriptor device_;
};

// True on a terminal, unless `NO_COLOR` is set.
bool wants_colour(int descriptor);

}  // namespace vaultc::host
