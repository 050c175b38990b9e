#include "engine/log/event_kinds.hpp"

#include <algorithm>
#include <iterator>

namespace vaultc::engine {
namespace {

// In the order of `EventKind`.
constexpr EventSpelling event_spellings[] = {
    {.name = "decision"},
    {.name = "approval"},
    {.name = "exit"},
    {.name = "connection", .subject_field = "host"},
    {.name = "credential", .subject_field = "host"},
    {.name = "unconfined"},
    {.name = "grant", .subject_field = "grant"},
    {.name = "checkpoint", .subject_field = "checkpoint"},
    {.name = "file", .subject_field = "path"},
    {.name = "refused-connection", .subject_field = "host", .is_refusal = true},
    {.name = "refused-request", .subject_field = "request", .is_refusal = true},
    {.name = "refused-program", .subject_field = "program", .is_refusal = true},
    {.name = "refused-read", .subject_field = "path", .is_refusal = true},
    {.name = "refused-write", .subject_field = "path", .is_refusal = true},
    {.name = "refused-socket", .subject_field = "path", .is_refusal = true},
    {.name = "refused-call", .subject_field = "call", .is_refusal = true},
    {.name = "limit", .subject_field = "limit", .is_refusal = true},
    {.name = "omitted", .is_refusal = true},
    {.name = ""}};
static_assert(std::size(event_spellings) == static_cast<std::size_t>(EventKind::unknown) + 1);

// In the order of `Approval`.
constexpr std::string_view answer_spellings[] = {
    "no", "once", "always", "no terminal", "--yes", "--approved", "in the agent", "checkpoint"};
static_assert(std::size(answer_spellings) == static_cast<std::size_t>(Approval::checkpoint) + 1);

}  // namespace

const EventSpelling& spelling_of(EventKind kind) {
  return event_spellings[static_cast<std::size_t>(kind)];
}

EventKind event_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(event_spellings, name, &EventSpelling::name);
  return found == std::end(event_spellings) ? EventKind::unknown
                                            : static_cast<EventKind>(found - event_spellings);
}

std::string_view spelling_of(Approval answer) {
  return answer_spellings[static_cast<std::size_t>(answer)];
}

std::optional<Approval> answer_named(std::string_view name) {
  const auto* found = std::ranges::find(answer_spellings, name);
  if (found == std::end(answer_spellings)) return std::nullopt;
  return static_cast<Approval>(found - answer_spellings);
}

}  // namespace vaultc::engine
