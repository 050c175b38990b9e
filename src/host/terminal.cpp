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

std::string Terminal::ask(std::string_view question, int cancel) const {
  // A running command may have put the terminal in raw mode; it gets that mode back.
  termios saved{};
  if (tcgetattr(device_.get(), &saved) != 0) return {};
  termios cooked = saved;
  cooked.c_lflag |= ICANON | ECHO | ISIG;
  cooked.c_iflag |= ICRNL;
  cooked.c_oflag |= OPOST | ONLCR;
  tcsetattr(device_.get(), TCSAFLUSH, &cooked);
  say(question);

  fd_set ready;
  int count = 0;
  do {  // not `poll`, which macOS lacks for terminals
    FD_ZERO(&ready);
    FD_SET(device_.get(), &ready);
    if (cancel >= 0) FD_SET(cancel, &ready);
    count = select(std::max(device_.get(), cancel) + 1, &ready, nullptr, nullptr, nullptr);
  } while (count < 0 && errno == EINTR);
  std::array<char, 256> line{};
  const ssize_t size = count > 0 && FD_ISSET(device_.get(), &ready)
                           ? read(device_.get(), line.data(), line.size())
                           : 0;
  if (size <= 0) say("\n");
  tcsetattr(device_.get(), TCSANOW, &saved);
  return ascii_lower(trim({line.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))}));
}

bool Terminal::confirm(std::string_view question, int cancel) const {
  return is_listed("y yes", ask(std::string(question) + " [y/N] ", cancel));
}

bool wants_colour(int descriptor) { return !variable("NO_COLOR") && isatty(descriptor) != 0; }

}  // namespace vaultc::host
