#pragma once

// The command that an agent runs in place of its own:
//
//   /usr/bin/vaultc judged 'ls -la' --ticket 5f0c2e9a71d4b836
//   /usr/bin/vaultc asked 'npm ci' --ticket 0b7e44c1a9f3d205
//
// Each agent's rules can match only one plain command, so it is always that. The first word after
// the program is what those rules go by: both are let out of the agent's sandbox, and `asked` is
// asked about. The text is a label for the person. What runs is in the ticket, so the label can be
// shortened, and can do without the quotes that would hide it.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "agents/hook_protocol.hpp"

namespace vaultc::agents {

enum class Verb : std::uint8_t { judged, asked };

inline constexpr std::size_t ticket_id_size = 16;  // hexadecimal digits

std::string_view name_of(Verb verb);

struct Rewriting {
  Verb verb = Verb::judged;
  std::string label;
  std::string because;  // empty where the agent shows the hook's reason by itself

  bool operator==(const Rewriting&) const = default;
};

// `reason` is that of a question; it may be empty.
Rewriting rewriting_of(Agent sender, Verb verb, std::string_view script, std::string_view reason);

std::string command_line(const std::string& program, const Rewriting& rewriting,
                         std::string_view ticket);

bool is_ticket_id(std::string_view text);
// The ticket that a script names, if it looks like such a command.
std::optional<std::string> ticket_named_in(std::string_view script);

// For a question: the script as far as it can be shown, with nothing that a terminal would act on.
std::string shown_script(std::string_view script);

}  // namespace vaultc::agents
