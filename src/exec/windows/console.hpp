#pragma once

#include <thread>

#include "exec/windows/system.hpp"

namespace vaultc::win {

// A pseudo console, relayed to our own streams, so that the command never holds the user's.
// Each pipe has a thread of its own, or closing could deadlock.
class PseudoConsole {
 public:
  PseudoConsole();
  PseudoConsole(const PseudoConsole&) = delete;
  ~PseudoConsole();

  HPCON handle() const { return console_; }
  void follow_window_size();

 private:
  HPCON console_ = nullptr;
  COORD size_{};
  DWORD input_mode_ = 0;
  DWORD output_mode_ = 0;
  UINT input_page_ = GetConsoleCP();
  UINT output_page_ = GetConsoleOutputCP();
  std::thread output_;
};

bool streams_are_a_console();

}  // namespace vaultc::win
