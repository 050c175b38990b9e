#include "host/random.hpp"

#include <sys/random.h>
#include <unistd.h>
#include <string_view>
#include "base/diagnostic.hpp"

namespace vaultc::host {

std::string random_digits(std::size_t count) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(count, '\0');
  if (getentropy(text.data(), count) != 0) throw_system_error("get random bytes");
  for (char& c : text) c = digits[static_cast<unsigned char>(c) % digits.size()];
  return text;
}

}  // namespace vaultc::host
