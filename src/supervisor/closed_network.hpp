#pragma once

// The network of a command that may reach no host, and so has no gateway. Its empty namespace does
// the refusing; this only learns what was refused, and costs nothing until the first `connect`.

#include <set>

#include "supervisor/network.hpp"

namespace vaultc::supervisor {

class ClosedNetwork final : public Network {
 public:
  explicit ClosedNetwork(const access::Hosts& hosts) : hosts_(hosts) {}

  int news() const override { return stand_ins_ ? stand_ins_->descriptor() : -1; }
  std::vector<plan::Event> take_events() override;
  std::optional<plan::Event> answer_connection(const exec::Call& call,
                                               exec::Listener& listener) override;

 private:
  bool is_name_server(const exec::Call& call);
  bool is_worth_reporting(const std::string& name) const;
  std::optional<plan::Event> refusal_if_new(const access::Endpoint& subject);

  const access::Hosts& hosts_;
  std::unique_ptr<exec::StandIns> stand_ins_;
  std::optional<std::set<access::Address>> name_servers_;
  std::set<access::Endpoint> reported_;
};

}  // namespace vaultc::supervisor
