#pragma once

// The Needs of one launch, from its events.

#include <map>
#include <optional>

#include "engine/advice/advice.hpp"
#include "engine/engine.hpp"
#include "engine/learn/needs.hpp"

namespace vaultc::engine {

class Watcher {
 public:
  // `can_ask` says whether a host that was not approved was declined by a person.
  Watcher(const Engine& engine, std::string script, bool can_ask);

  // True if the event is now the proposal's to speak of. `plan` must outlive this.
  bool take(const plan::Event& event, const plan::Plan& plan);

  // These are for a command that has ended.
  Needs needs(bool has_failed) const;
  // If not, a write there may have stopped the command.
  bool had_scratch_home() const { return had_scratch_home_; }

 private:
  void take_path(const PathNeed& need);
  void take_refusal(const plan::PathRefused& refused);
  void take_refusal(const plan::CallRefused& refused);
  void take_refusal(const plan::HostRefused& refused);

  const Engine& engine_;
  bool can_ask_;
  bool had_scratch_home_ = false;
  std::optional<Adviser> adviser_;
  std::map<std::pair<std::string, access::Access>, FileKind> paths_;
  CommandNeeds certain_;
  CommandNeeds if_it_fails_;  // programs mostly try these in passing
  Withheld withheld_;
};

}  // namespace vaultc::engine
