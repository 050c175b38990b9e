#pragma once

// What a session's keeper and those who connect to it say to each other.
//
// `welcome`, `describe`, `description` and `end` keep their numbers and fields in every release, so
// that any vaultc can list and end another's sessions. The rest is spoken only within one version.

#include <cstdint>
#include <string>
#include <vector>

#include "access/hosts.hpp"
#include "base/json_fwd.hpp"
#include "exec/common/shared_space.hpp"
#include "plan/events.hpp"

namespace vaultc::supervisor {

inline constexpr int talk_version = 3;

enum class Talk : std::int32_t {
  welcome = 0,  // the keeper's first word: `version`, `name`, `workspace`, and a `Welcome`
  describe = 1,
  description = 2,
  end = 3,      // the keeper hangs up when every process has gone
  refused = 4,  // `complaint`; instead of `welcome` or `admitted`

  set_up,    // the first word to a new keeper: a `SetUp`
  enter,     // an `Entry`
  admitted,  // `ports`, all that the session publishes
  host_refused,
  gateway_event,  // `packed`: a question, or what became of a request
  answer,         // `question`, `approved`
  catch_up,       // is echoed after the events so far
  leave,          // the command has no process left
  host_reached,
  no_command,  // the sender only widens the session, whose first command may still be to come
  serve,       // `process`: an agent, with whose exit the session ends
};

struct SessionName {
  std::string name;
  std::string workspace;

  bool operator==(const SessionName&) const = default;
};

struct SetUp {
  SessionName session;
  std::string home;
  recipe::Abilities abilities;
  std::int64_t idle_seconds = 0;
};

struct Welcome {
  gateway::ClientId client = 0;
  bool is_first = false;
  std::string layer_store;  // empty if it has none
};

struct Entry {
  std::string command;  // for people
  access::Hosts hosts;
  std::vector<access::Hosts> host_scopes;
  std::vector<std::uint16_t> ports;
  std::optional<std::string> getent;
  exec::NetworkAccess own_network;  // where the session shares none
  Descriptor identity;
  gateway::InspectorDoor inspector;
};

struct Description {
  SessionName session;
  pid_t keeper = 0;
  std::vector<std::string> commands;  // those that still have a process
  std::vector<exec::RunningProcess> processes;
  std::vector<std::uint16_t> ports;
};

void send_set_up(const exec::Channel& channel, const SetUp& set_up);
SetUp set_up_in(const exec::Message& message);

void send_welcome(const exec::Channel& channel, const SessionName& session, const Welcome& welcome,
                  const exec::Entrance& entrance);
Welcome welcome_in(const exec::Message& message);
exec::Entrance entrance_in(exec::Message& welcome);

bool send_entry(const exec::Channel& channel, const Entry& entry);
Entry entry_in(exec::Message& message);

void send_description(const exec::Channel& channel, const Description& description);
Description description_in(const exec::Message& message);

void send_event(const exec::Channel& channel, const gateway::Event& event);
// For a message that `send_event` sent.
plan::Event event_in(const exec::Message& message);

void send_refusal(const exec::Channel& channel, const std::string& complaint);

}  // namespace vaultc::supervisor
