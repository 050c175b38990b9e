#include "base/time_text.hpp"

#include <array>

namespace vaultc {
namespace {

using TimeText = std::array<char, 32>;

}  // namespace

std::string utc_time_text(std::time_t time) {
  std::tm parts{};
  TimeText text{};
  if (gmtime_r(&time, &parts) != nullptr) std::strftime(text.data(), text.size(), "%FT%TZ", &parts);
  return text.data();
}

std::string local_time_text(std::time_t time) {
  std::tm parts{};
  TimeText text{};
  if (localtime_r(&time, &parts) != nullptr)
    std::strftime(text.data(), text.size(), "%F %T", &parts);
  return text.data();
}

}  // namespace vaultc
