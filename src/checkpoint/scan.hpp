#pragma once

// From the workspace to a checkpoint. The latest checkpoint is walked beside the disk, and a file
// whose stamp it knows is not read.

#include <cstdint>
#include <string>
#include <vector>

#include "checkpoint/store.hpp"

namespace vaultc::checkpoint {

// Each level holds a descriptor.
inline constexpr int deepest_folder = 200;

// What becomes of one file that is larger than a whole checkpoint may be.
enum class HugeFile : std::uint8_t { fails, is_left_out };

struct Scan {
  Checkpoint checkpoint;  // with no id or cause yet; its content lasts once the store adds it
  std::vector<std::string> unreadable;
  std::vector<std::string> rebuilt;
};

// Throws if the quota is passed, or the store cannot be written.
Scan scan(Store& store, const Subject& subject, const std::vector<std::string>& roots,
          HugeFile huge_file);

}  // namespace vaultc::checkpoint
