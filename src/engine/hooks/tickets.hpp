#pragma once

// What a hook approved. The rewritten command only names a ticket, so nothing in it can be forged
// or changed, and spending the ticket removes it.
//
// The ticket of a question exists before the person has answered. That is safe because the command
// which names it reaches a shell only through the agent, whose hook and rules then ask again.

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "access/hosts.hpp"
#include "agents/rewriting.hpp"
#include "engine/options.hpp"
#include "supervisor/session/allowances.hpp"

namespace vaultc::engine {

struct Ticket {
  std::string id;
  agents::Rewriting rewriting;
  std::optional<access::Decision> decision;  // none where the hook left it to the agent
  std::string reason;
  std::string script;
  std::string call;  // the use of a tool that it was issued for; see `Event::call`

  // Of these, the policies, workspace, home, project, session and agent's start count.
  Options options;
  std::string folder;         // where it runs; empty for wherever the agent starts it
  std::string agents_folder;  // where the agent thinks it is, if the script's `cd` is to last
  std::optional<pid_t> agent_process;

  // What else the question spoke of.
  std::vector<access::Endpoint> hosts;
  std::vector<supervisor::Allowance> allowances;
  bool is_unconfined = false;
};

// The user's tickets. Each lasts a day.
class Tickets {
 public:
  explicit Tickets(const host::Environment& environment);

  // Gives the ticket its id. Two hooks that are told of one `call` get one ticket: false for the
  // second. `call` may be empty.
  bool issue(Ticket& ticket, const std::string& call) const;
  // The same for a call that gets no ticket.
  bool is_first_to_answer(const std::string& call) const;

  using Clock = std::chrono::system_clock;
  std::optional<Ticket> find(const std::string& id, Clock::time_point now = Clock::now()) const;

  enum class Spending : std::uint8_t { spent, gone, read_only };
  Spending spend(const std::string& id) const;

  std::string path_of(const std::string& id) const;

 private:
  std::string claim_of(const std::string& call) const;

  std::string home_;
};

}  // namespace vaultc::engine
