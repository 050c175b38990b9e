#pragma once

// A checkpoint as plain data, and the bounds on checkpoints.

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/sizes.hpp"
#include "checkpoint/entry.hpp"

namespace vaultc::checkpoint {

// They count up from 1 in each workspace.
using Id = std::uint64_t;
using Time = std::chrono::sys_seconds;

// The workspace, or a Git folder outside it.
struct Root {
  std::string path;  // holds no link
  std::optional<Entry> entry;
};

struct Checkpoint {
  Id id = 0;
  Time time;
  std::string cause;  // such as "before `make clean`"; not yet safe for a terminal
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::vector<Root> roots;  // none if its record is damaged

  bool is_damaged() const { return roots.empty(); }
  // Null if it has none there.
  const Entry* root_at(const std::string& path) const;
};

struct Quota {
  std::uint64_t bytes = 4 * gibibyte;  // in one checkpoint, before compression
  std::uint64_t files = 1'000'000;     // and folders
  std::chrono::days age{14};

  // Of all of one workspace's checkpoints together, on disk.
  std::uint64_t stored_bytes() const { return 2 * bytes; }
};

struct Progress {
  enum class Stage : std::uint8_t { waiting, recording, verifying, restoring };

  Stage stage = Stage::recording;
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

// Is called very often.
using ProgressReport = std::function<void(const Progress&)>;

// Whose checkpoints are meant. The paths hold no link.
struct Subject {
  std::string workspace;
  std::string state_folder;
  Quota quota;
  ProgressReport report = [](const Progress&) {};
};

}  // namespace vaultc::checkpoint
