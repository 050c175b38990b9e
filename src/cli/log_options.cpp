#include "cli/log_options.hpp"

#include "cli/log_output.hpp"
#include "cli/output.hpp"

namespace vaultc::cli {

bool wants_log(const Arguments& arguments) {
  return arguments.has("log") || arguments.has(log_file_option.name) ||
         arguments.has(log_session_option.name);
}

engine::LogChoice log_choice(const Arguments& arguments) {
  return {.files = arguments.values(log_file_option.name),
          .session = arguments.value(log_session_option.name),
          .only_this_project = true};
}

void require_events(const engine::LogReader& log) {
  if (log.damaged_lines() > 0) notify(damage_remark(log.damaged_lines()));
  if (log.events() == 0)
    throw_usage("nothing is logged here",
                "sessions keep a log, and `audit_log` in vault.toml adds every other command");
}

}  // namespace vaultc::cli
