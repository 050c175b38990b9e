#pragma once

// One line of a log, as it is read. Its text is as stored: an older log has tokens in it, and
// nothing in it is safe for a terminal yet.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"
#include "engine/log/event_kinds.hpp"

namespace vaultc::engine {

// Each text is empty where the line lacks that field.
struct LogRecord {
  EventKind kind = EventKind::unknown;
  std::string event;
  std::string time;
  std::string session;
  std::string source;
  std::string workspace;
  std::string folder;
  std::string command;
  std::string decision;
  std::string tool;
  std::string answer;
  std::string rule;  // that an approval is about
  std::string subject;
  std::string_view subject_field;  // which field that came from
  std::string reason;
  std::string rules;
  std::string remedy;
  std::int64_t process = 0;
  std::int64_t status = 0;
  bool is_unconfined = false;
  std::string_view line;  // lasts only while the record is being visited

  // Nothing where a hook abstained, or this is no decision.
  std::optional<access::Decision> decided() const { return access::parse_decision(decision); }
  std::optional<Approval> answered() const { return answer_named(answer); }
  // An approval that was not given.
  bool is_declined() const;
  // Whatever was stopped: a forbidden command, a question that got no yes, or a refusal.
  bool is_refusal() const;
};

// Fills `record`, whose memory is used again. False if the line is damaged, or of a later format.
bool parse_record(std::string_view line, LogRecord& record);

inline constexpr std::size_t longest_shown_text = 400;

// A record's text with its tokens masked, cut to that length, and safe for a terminal.
std::string shown_text(const std::string& text);
// The same for each line of a text that has several. Empty ones are left out.
std::vector<std::string> shown_lines(const std::string& text);

// The line with its tokens masked, in printable ASCII, and with a line break.
std::string masked_line(const LogRecord& record);

}  // namespace vaultc::engine
