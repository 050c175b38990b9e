#include "host/terminal.hpp"

#include <fcntl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/text.hpp"
#include "host/environment.hpp"

namespace vaultc::host {

std::optional<Terminal> Terminal::open() {
  Descriptor device(::open("/dev/tty", O_RDWR | O_CLOEXEC));
  if (!device) return std::nullopt;
  return Terminal(std::move(device));
}

void Terminal::say(std::string_view text) const { write_all(device_.get(), text); }

std::string Terminal::ask(std::string_view question) const {
  return OpenQuestion(*this, question).answer();
}

bool Terminal::confirm(std::string_view question) const {
  return is_yes(ask(std::string(question).append(yes_or_no)));
}

OpenQuestion::OpenQuestion(const Terminal& terminal, std::string_view question)
    : device_(terminal.device_.get()) {
  termios mode{};
  if (tcgetattr(device_, &mode) != 0) return;
  saved_ = mode;
  mode.c_lflag |= ICANON | ECHO | ISIG;
  mode.c_iflag |= ICRNL;
  mode.c_oflag |= OPOST | ONLCR;
  tcsetattr(device_, TCSAFLUSH, &mode);
  write_all(device_, question);
}

OpenQuestion::~OpenQuestion() {
  if (!saved_) return;
  if (!has_line_) write_all(device_, "\n");
  tcsetattr(device_, TCSANOW, &*saved_);
}

// Not `poll`, which macOS lacks for terminals.
bool OpenQuestion::is_answered() const {
  fd_set ready;
  FD_ZERO(&ready);
  FD_SET(device_, &ready);
  timeval no_time{};
  return !saved_ || select(device_ + 1, &ready, nullptr, nullptr, &no_time) > 0;
}

std::string OpenQuestion::answer() {
  std::array<char, 256> line{};
  ssize_t size = 0;
  while (saved_ && (size = read(device_, line.data(), line.size())) < 0 && errno == EINTR) continue;
  has_line_ = size > 0;
  return has_line_ ? ascii_lower(trim({line.data(), static_cast<std::size_t>(size)})) : "";
}

bool is_yes(std::string_view answer) { return is_listed("y yes", answer); }

bool wants_colour(int descriptor) { return !variable("NO_COLOR") && isatty(descriptor) != 0; }

}  // namespace vaultc::host
