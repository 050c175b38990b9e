#pragma once

#include <string>
#include <vector>

#include "programs/reading.hpp"

namespace vaultc::judge {

using namespace programs;

// Where a script may be at one point, given the `cd`s that may have run.
struct Folders {
  std::vector<std::string> known;
  bool may_be_elsewhere = false;

  void merge(const Folders& other);
  // After `cd` succeeds.
  Folders entered(const Reading& cd, const std::string& home) const;

  bool operator==(const Folders&) const = default;
};

}  // namespace vaultc::judge
