#pragma once

// A command's connection to its session's keeper, which is also its way to the gateway.

#include <memory>
#include <string>
#include <vector>

#include "supervisor/network.hpp"
#include "supervisor/session/talk.hpp"

namespace vaultc::supervisor {

class SessionLink final : public Network {
 public:
  // Starts the session if there is none, with these abilities.
  SessionLink(const SessionName& session, const std::string& home,
              const recipe::Abilities& abilities);
  ~SessionLink() override;

  const exec::Entrance& entrance() const { return entrance_; }
  const std::string& layer_store() const { return welcome_.layer_store; }
  // Whether this command started the session.
  bool is_first() const { return welcome_.is_first; }

  // The session ends when every agent that it serves has exited.
  void serve(pid_t agent) const;
  // Leaves being the first to a later link. True if this one started the session.
  bool bring_no_command();
  // Before the command starts. The Plan must outlive this. Throws if a port cannot be published.
  void enter(const plan::Plan& plan, std::string command, exec::NetworkAccess own_network,
             int identity, gateway::InspectorDoor inspector);

  int news() const override { return is_lost_ ? -1 : channel_.descriptor(); }
  std::vector<plan::Event> take_events() override;
  void answer(plan::QuestionId question, bool approved) override;
  std::optional<plan::Event> answer_connection(const exec::Call& call,
                                               exec::Listener& listener) override;
  bool is_lost() const override { return is_lost_; }
  void catch_up() override;
  void finish() override;

 private:
  // Takes messages until one of this kind, or the keeper's end.
  void await(Talk wanted);
  std::optional<Talk> take_message();

  exec::Channel channel_;
  Welcome welcome_;
  exec::Entrance entrance_;
  const plan::Plan* plan_ = nullptr;
  std::optional<std::vector<std::uint16_t>> ports_;  // all of the session's, once we are admitted
  std::vector<plan::Event> events_;
  bool may_have_connected_ = false;
  bool is_lost_ = false;
  bool has_finished_ = false;
};

// The user's sessions, by workspace and name. Removes the sockets of those that have gone.
std::vector<Description> list_sessions(const std::string& home);
// Returns when its processes have ended. False if there is no such session.
bool end_session(const SessionName& session, const std::string& home);

}  // namespace vaultc::supervisor
