#pragma once

// Finds the logs that a subcommand means, and reads them a line at a time, in constant memory.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/log/records.hpp"
#include "engine/log/session_logs.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

struct LogChoice {
  std::vector<std::string> files;  // with none: the audit log, or else the project's sessions'
  std::optional<std::string> session;
  bool only_this_project = false;  // of an audit log, which several may share
  bool follows = false;            // a last line with no end is still being written
};

class LogReader {
 public:
  using Visit = std::function<void(const LogRecord&)>;

  // `options` say which project. Its own policy is found, for its settings, only if that is needed.
  LogReader(Options options, LogChoice choice);

  // Visits each event that no earlier call has, oldest file first. Throws if a file cannot be read.
  void read(const Visit& visit);

  std::uint64_t events() const { return events_; }
  std::uint64_t damaged_lines() const { return damaged_lines_; }

 private:
  using FileId = std::pair<std::uint64_t, std::uint64_t>;

  // Gives how many bytes were dealt with.
  std::uint64_t read_lines(int file, const std::string& path, const Visit& visit);
  void take_line(std::string_view line, const Visit& visit);

  LogChoice choice_;
  std::optional<SessionLogs> sessions_;
  std::optional<std::string> audit_log_;
  std::optional<std::string> workspace_;     // the only one whose events count
  std::map<FileId, std::uint64_t> offsets_;  // by identity, since a full file is renamed
  LogRecord record_;
  std::uint64_t events_ = 0;
  std::uint64_t damaged_lines_ = 0;
};

}  // namespace vaultc::engine
