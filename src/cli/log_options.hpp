#pragma once

// How `diff --log` and `learn --log` are told which log to read.

#include "cli/command.hpp"
#include "engine/log/reading.hpp"

namespace vaultc::cli {

inline constexpr Option log_file_option = {"log-file", "FILE", "--log, from this file"};
inline constexpr Option log_session_option = {"session", "NAME", "--log, for this session only"};

bool wants_log(const Arguments& arguments);
engine::LogChoice log_choice(const Arguments& arguments);

// After it has been read: mentions any damage, and throws if it held nothing, since an answer
// would then seem to rest on something.
void require_events(const engine::LogReader& log);

}  // namespace vaultc::cli
