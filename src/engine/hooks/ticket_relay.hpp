#pragma once

// Takes an approved command out of Codex's sandbox.
//
// A rule of Codex's either asks or lets a command out, never both. So after a yes, `vaultc asked`
// starts inside that sandbox, where it can neither spend its ticket nor make a sandbox of its own.
// The hook therefore leaves a process waiting outside, which can do one thing: run that ticket.
// The two talk through named pipes beside the ticket, since Codex lets no socket connect.

#include <optional>
#include <string>

#include "engine/hooks/tickets.hpp"

namespace vaultc::engine {

// The process ends with the ticket or the agent, or after an hour with no answer.
void start_relay(const Tickets& tickets, const Ticket& ticket, const std::string& program);

// Passes the standard streams on, and gives the command's exit code. Nothing if no process waits.
std::optional<int> run_through_relay(const Tickets& tickets, const Ticket& ticket);

}  // namespace vaultc::engine
