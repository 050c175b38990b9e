#pragma once

// The way forward from a refusal.

#include <string>

#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

struct Advice {
  bool is_worth_saying = true;  // not for a harmless probe
  std::string remedy;           // what to add to the policy; empty if nothing should be
};

Advice advice_on(const plan::PathRefused& refused, const plan::Plan& plan);
Advice advice_on(const plan::CallRefused& refused);

}  // namespace vaultc::engine
