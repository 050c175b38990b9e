#pragma once

// The kinds of event in a log. A kind's name and fields never change, and a reader passes over
// those that it does not know, so more can be added within one version of the format.

#include <cstdint>
#include <optional>
#include <string_view>

namespace vaultc::engine {

inline constexpr int log_version = 1;

enum class EventKind : std::uint8_t {
  decision,
  approval,
  exit,
  connection,
  credential,
  unconfined,
  grant,
  checkpoint,
  file,
  refused_connection,
  refused_request,
  refused_program,
  refused_read,
  refused_write,
  refused_socket,
  refused_call,
  limit,
  omitted,
  unknown,  // a later release's
};

struct EventSpelling {
  std::string_view name;
  std::string_view subject_field;  // what it is about; empty if only about the command
  bool is_refusal = false;
};

const EventSpelling& spelling_of(EventKind kind);
EventKind event_kind_named(std::string_view name);

// The `answer` of an `approval` event.
enum class Approval : std::uint8_t {
  no,
  once,
  always,
  no_terminal,
  yes_flag,
  approved_flag,
  in_agent,    // a hook had the agent ask, and the person agreed
  checkpoint,  // the rule is `undoable`, and one was taken
};

std::string_view spelling_of(Approval answer);
// Nothing for a later release's.
std::optional<Approval> answer_named(std::string_view name);

}  // namespace vaultc::engine
