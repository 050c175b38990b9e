#pragma once

// A log, for a person to read. Tokens are masked, and all text is made safe for a terminal.

#include <cstdint>
#include <string>

#include "engine/log/summary.hpp"

namespace vaultc::cli {

// Each command, with its events beneath it, under a heading for its day and its session.
class LogView {
 public:
  explicit LogView(bool only_refusals) : only_refusals_(only_refusals) {}

  // The lines that this record adds; often one, or none.
  std::string lines_for(const engine::LogRecord& record);

 private:
  std::string heading_for(const engine::LogRecord& record);

  bool only_refusals_;
  engine::RepeatedDecisions repeats_;
  // Of the last lines that were given.
  std::string day_;
  std::string session_;
  std::string workspace_;
  std::string command_;
};

std::string to_text(const engine::LogSummary& summary, std::uint64_t damaged_lines);
std::string to_json_line(const engine::LogSummary& summary, std::uint64_t damaged_lines);

// Such as "2 damaged lines were skipped"; empty for none.
std::string damage_remark(std::uint64_t damaged_lines);

}  // namespace vaultc::cli
