#pragma once

#include "engine/engine.hpp"
#include "engine/learn/needs.hpp"
#include "engine/log/reading.hpp"

namespace vaultc::engine {

// What was approved in a log. What was only tried, or was declined, is no need.
Needs approved_in(LogReader& log, const Engine& engine);

}  // namespace vaultc::engine
