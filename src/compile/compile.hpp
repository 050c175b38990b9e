#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compile/site.hpp"
#include "plan/plan.hpp"
#include "policy/conditions.hpp"
#include "policy/policy.hpp"

namespace vaultc::compile {

struct Launch {
  std::vector<std::string> command;
  policy::Conditions conditions;  // from the command's verdict
  std::vector<std::uint16_t> published_ports;
  // Asked once for each `prompt` path rule. Unset, those paths stay closed.
  std::function<bool(const access::RuleInfo&)> approve;
};

// `base` is the base profile, as `load` gives it.
plan::Plan compile(const policy::Policy& policy, const policy::Policy& base, const Site& site,
                   const Launch& launch);

}  // namespace vaultc::compile
