#pragma once

// What the Judge is told of the files that `when` grants name, which it cannot find out for itself.

#include <set>
#include <span>
#include <string>

#include "access/lattice.hpp"
#include "policy/conditions.hpp"

namespace vaultc::engine {

class Engine;

// Whether a `when` grant under these conditions covers one of the absolute `paths`.
bool names_a_granted_path(const Engine& engine, const policy::Conditions& conditions,
                          std::span<const std::string> paths);

// The standard library lets each tool read its settings. This gives those grants that make no
// difference here, since the file is missing, any command may read it, or it changes nothing.
std::set<access::RuleId> idle_grants(const Engine& engine, const policy::Conditions& conditions);

}  // namespace vaultc::engine
