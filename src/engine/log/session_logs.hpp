#pragma once

// Where sessions keep their logs: in the state folder, one folder for each project.
//
// A session writes to one file, which is set aside when it is full or the day changes. So a file's
// time says how old all its events are, and the caps are kept by deleting whole files. That is done
// only when a file is begun, which keeps it off the path of nearly every command.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::engine {

struct LogCaps {
  std::uint64_t file_size = std::uint64_t{4} << 20;
  std::uint64_t session_size = std::uint64_t{32} << 20;
  std::uint64_t total_size = std::uint64_t{256} << 20;
  std::chrono::days age{30};
};

class SessionLogs {
 public:
  SessionLogs(const std::string& home, std::string_view project, LogCaps caps = {});

  // Throws if it cannot. `line` ends in a line break.
  void append(std::string_view session, std::string_view line) const;
  // One session's files, or those of all the project's sessions, oldest first.
  std::vector<std::string> files(const std::optional<std::string>& session) const;

 private:
  void keep_within_caps() const;

  std::string root_;
  std::string folder_;
  LogCaps caps_;
};

}  // namespace vaultc::engine
