#include "engine/hooks/tickets.hpp"

#include <unistd.h>

#include <chrono>

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"
#include "engine/hooks/hook_store.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"
#include "host/random.hpp"

namespace vaultc::engine {
namespace {

constexpr int ticket_version = 1;
constexpr std::size_t ticket_size_limit = std::size_t{64} << 20;
constexpr std::chrono::days ticket_life{1};

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Value>
std::optional<Value> if_given(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<Value>());
}

std::string encode(const Ticket& ticket) {
  Json hosts = Json::array();
  for (const access::Endpoint& host : ticket.hosts) hosts.push_back(host.text());
  Json allowances = Json::array();
  for (const supervisor::Allowance& allowance : ticket.allowances)
    allowances.push_back(Json::array({name_of(allowance.kind), allowance.subject}));
  const Options& options = ticket.options;
  return dump_json({{"version", ticket_version},
                    {"verb", ticket.rewriting.verb},
                    {"label", ticket.rewriting.label},
                    {"because", ticket.rewriting.because},
                    {"decision", or_null(ticket.decision)},
                    {"reason", ticket.reason},
                    {"script", ticket.script},
                    {"call", ticket.call},
                    {"policies", options.policies},
                    {"workspace", or_null(options.workspace)},
                    {"home", or_null(options.home)},
                    {"project", or_null(options.project)},
                    {"session", or_null(options.session)},
                    {"agents_start", options.agents_start},
                    {"folder", ticket.folder},
                    {"agents_folder", ticket.agents_folder},
                    {"agent_process", or_null(ticket.agent_process)},
                    {"hosts", hosts},
                    {"allowances", allowances},
                    {"unconfined", ticket.is_unconfined}});
}

Ticket decode(const std::string& id, const Json& stored) {
  Ticket ticket{.id = id,
                .rewriting = {.verb = stored.at("verb"),
                              .label = stored.at("label"),
                              .because = stored.at("because")},
                .decision = if_given<access::Decision>(stored.at("decision")),
                .reason = stored.at("reason"),
                .script = stored.at("script"),
                .call = stored.at("call"),
                .options = {.policies = stored.at("policies"),
                            .workspace = if_given<std::string>(stored.at("workspace")),
                            .home = if_given<std::string>(stored.at("home")),
                            .project = if_given<std::string>(stored.at("project")),
                            .session = if_given<std::string>(stored.at("session")),
                            .agents_start = stored.value("agents_start", "")},
                .folder = stored.at("folder"),
                .agents_folder = stored.at("agents_folder"),
                .agent_process = if_given<pid_t>(stored.at("agent_process")),
                .is_unconfined = stored.at("unconfined")};
  for (const Json& host : stored.at("hosts"))
    ticket.hosts.push_back(access::Endpoint::parse(host.get<std::string>()).value());
  for (const Json& allowance : stored.at("allowances"))
    ticket.allowances.push_back(
        {.kind = supervisor::allowance_kind_named(allowance.at(0).get<std::string>()).value(),
         .subject = allowance.at(1)});
  return ticket;
}

}  // namespace

Tickets::Tickets(const host::Environment& environment) : home_(environment.home_folder()) {}

std::string Tickets::path_of(const std::string& id) const {
  return child_path(hook_store(home_), id);
}

std::string Tickets::claim_of(const std::string& call) const {
  return path_of(format_text("call-{:016x}", stable_hash(call)));
}

// A claim is a link to the ticket, and the ticket has one back, so that both go when it is spent.
bool Tickets::issue(Ticket& ticket, const std::string& call) const {
  const std::string text = encode(ticket);
  do {
    ticket.id = host::random_digits(agents::ticket_id_size);
  } while (!add_to_store(path_of(ticket.id), text));
  if (ticket.id.starts_with("00")) sweep_store(home_);  // one time in 256
  if (call.empty()) return true;

  const std::string claim = claim_of(call);
  if (symlink(ticket.id.c_str(), claim.c_str()) == 0) {
    if (symlink(claim.c_str(), (path_of(ticket.id) + ".claim").c_str()) != 0) unlink(claim.c_str());
    return true;
  }
  const std::optional<Ticket> earlier = find(host::real_disk().link_target(claim));
  if (!earlier || encode(*earlier) != text) return true;
  unlink(path_of(ticket.id).c_str());
  ticket.id = earlier->id;
  return false;
}

bool Tickets::is_first_to_answer(const std::string& call) const {
  return call.empty() || add_to_store(claim_of(call) + ".answered", "");
}

std::optional<Ticket> Tickets::find(const std::string& id, Clock::time_point now) const {
  if (!agents::is_ticket_id(id)) return std::nullopt;
  const std::string path = path_of(id);
  if (now.time_since_epoch() - host::real_disk().status(path).changed > ticket_life)
    return std::nullopt;
  const Json stored =
      Json::parse(host::read_file_if_present(path, ticket_size_limit).value_or(""), nullptr, false);
  if (!stored.is_object() || stored.value("version", Json()) != ticket_version) return std::nullopt;
  return decode(id, stored);
}

Tickets::Spending Tickets::spend(const std::string& id) const {
  const std::string path = path_of(id);
  if (unlink(path.c_str()) != 0) return errno == ENOENT ? Spending::gone : Spending::read_only;
  const std::string way_back = path + ".claim";
  if (const std::string claim = host::real_disk().link_target(way_back); !claim.empty()) {
    unlink(claim.c_str());
    unlink(way_back.c_str());
  }
  return Spending::spent;
}

}  // namespace vaultc::engine
