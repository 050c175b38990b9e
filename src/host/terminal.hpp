#pragma once

#include <termios.h>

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
  // Shows `question`, and waits for the answer.
  std::string ask(std::string_view question) const;
  bool confirm(std::string_view question) const;

 private:
  friend class OpenQuestion;

  explicit Terminal(Descriptor device) : device_(std::move(device)) {}

  Descriptor device_;
};

// A question that waits on the terminal. What was typed ahead is dropped. A running command may
// have put the terminal in raw mode; it gets that mode back afterwards.
class OpenQuestion {
 public:
  OpenQuestion(const Terminal& terminal, std::string_view question);
  OpenQuestion(const OpenQuestion&) = delete;
  ~OpenQuestion();

  int input() const { return device_; }
  // Whether `answer` would return at once.
  bool is_answered() const;
  // Trimmed, and in lower case.
  std::string answer();

 private:
  int device_;
  std::optional<termios> saved_;
  bool has_line_ = false;
};

inline constexpr std::string_view yes_or_no = " [y/N] ";
bool is_yes(std::string_view answer);

// True on a terminal, unless `NO_COLOR` is set.
bool wants_colour(int descriptor);

}  // namespace vaultc::host
