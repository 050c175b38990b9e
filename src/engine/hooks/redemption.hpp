#pragma once

// From a rewritten command to its launch, and what the conversation keeps of it afterwards.

#include <optional>
#include <string>

#include "engine/hooks/tickets.hpp"
#include "engine/launch/launch.hpp"

namespace vaultc::engine {

// Throws unless the ticket is there, unspent, and for exactly this command.
Ticket ticket_for(const Tickets& tickets, const std::string& id, const agents::Rewriting& given);

// Nothing if this process has spent it and should go on. Otherwise the command has run elsewhere,
// and this is its exit code. Throws if it cannot run at all.
std::optional<int> spend_or_relay(const Tickets& tickets, const Ticket& ticket);

// Changes to the ticket's folder. Of `given`, only a served agent counts.
Options options_to_redeem(const Ticket& ticket, const Options& given);

LaunchRequest request_to_redeem(const Engine& engine, const Ticket& ticket);
// Answers for the paths that the question spoke of. Throws if it would have had to say more.
void apply_answer(const Ticket& ticket, Launch& launch);

// After the command. Gives what the model should be told; empty if nothing.
std::string keep_folder(const Engine& engine, const Ticket& ticket, const Launch& launch,
                        bool has_succeeded);

}  // namespace vaultc::engine
