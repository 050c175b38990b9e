#include "exec/windows/console.hpp"

#include <array>

namespace vaultc::win {
namespace {

HANDLE our_input() { return GetStdHandle(STD_INPUT_HANDLE); }
HANDLE our_output() { return GetStdHandle(STD_OUTPUT_HANDLE); }

COORD window_size() {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (GetConsoleScreenBufferInfo(our_output(), &info) == 0) return {80, 25};
  return {static_cast<SHORT>(info.srWindow.Right - info.srWindow.Left + 1),
          static_cast<SHORT>(info.srWindow.Bottom - info.srWindow.Top + 1)};
}

// Its reading end, then its writing end.
std::pair<Handle, Handle> make_pipe() {
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  require(CreatePipe(&reading, &writing, nullptr, 0) != 0, "make a pipe");
  return {Handle(reading), Handle(writing)};
}

// Keeps reading even if `to` has gone, so that the writer never blocks.
void relay(HANDLE from, HANDLE to) {
  std::array<char, 4096> chunk{};
  for (DWORD size = 0; ReadFile(from, chunk.data(), chunk.size(), &size, nullptr) != 0 && size > 0;)
    WriteFile(to, chunk.data(), size, &size, nullptr);
}

}  // namespace

PseudoConsole::PseudoConsole() : size_(window_size()) {
  auto [its_input, keys] = make_pipe();
  auto [screen, its_output] = make_pipe();
  require_success(CreatePseudoConsole(size_, its_input.get(), its_output.get(), 0, &console_),
                  "make a pseudo console");
  if (GetConsoleMode(our_input(), &input_mode_) != 0)
    SetConsoleMode(our_input(), ENABLE_VIRTUAL_TERMINAL_INPUT);
  if (GetConsoleMode(our_output(), &output_mode_) != 0)
    SetConsoleMode(our_output(), output_mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  output_ = std::thread([from = std::move(screen)] { relay(from.get(), our_output()); });
  std::thread([to = std::move(keys)]() mutable {
    relay(our_input(), to.get());
    static_cast<void>(
        to.release());  // closing it would end the command, which may still be writing
  }).detach();
}

PseudoConsole::~PseudoConsole() {
  ClosePseudoConsole(console_);
  output_.join();
  SetConsoleMode(our_input(), input_mode_);
  SetConsoleMode(our_output(), output_mode_);
  SetConsoleCP(input_page_);
  SetConsoleOutputCP(output_page_);
}

void PseudoConsole::follow_window_size() {
  const COORD now = window_size();
  if (now.X != size_.X || now.Y != size_.Y) ResizePseudoConsole(console_, size_ = now);
}

bool streams_are_a_console() {
  DWORD mode = 0;
  return GetConsoleMode(our_input(), &mode) != 0 && GetConsoleMode(our_output(), &mode) != 0 &&
         GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

}  // namespace vaultc::win
