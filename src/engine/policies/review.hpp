#pragma once

// The versions of a policy that `diff` compares, and what they make of a log.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/log/reading.hpp"
#include "lint/diff.hpp"

namespace vaultc::engine {

// Each is the files that `options` name, alone, or else the project's policy as it is written,
// trusted or not, on top of the machine's and the user's.
std::unique_ptr<Engine> policy_on_disk(Options options);
// A named file that the commit lacks counts as empty.
std::unique_ptr<Engine> policy_at_commit(Options options, const std::string& revision);

// Their settings too.
lint::Difference compare(const Engine& before, const Engine& after);

struct LoggedChange {
  std::string subject;  // a command, or such as "host example.com:443, during npm ci"; masked
  access::Decision before = access::Decision::allow;
  access::Decision after = access::Decision::allow;
  std::uint64_t count = 0;  // how often it is in the log

  bool is_looser() const { return after < before; }
};

struct Replay {
  std::vector<LoggedChange> changes;  // the looser first, and then the more frequent
  std::uint64_t compared = 0;         // different commands and connections
  std::uint64_t damaged_lines = 0;
};

// Decides what the log holds again; it runs nothing. With no `before`, the log's own decisions
// stand in for it.
Replay replay(LogReader& log, const Engine* before, const Engine& after);

}  // namespace vaultc::engine
