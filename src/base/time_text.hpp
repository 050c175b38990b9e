#pragma once

// Each is empty for a time that the calendar cannot hold.

#include <ctime>
#include <string>

namespace vaultc {

// Such as "2000-01-31T23:59:00Z".
std::string utc_time_text(std::time_t time);
// Such as "2000-01-31 23:59:00".
std::string local_time_text(std::time_t time);

}  // namespace vaultc
