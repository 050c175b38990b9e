#pragma once

// ACL and firewall changes outlast a crash, so they are written down before they are made. Each
// launch has a SID of its own, and so undoes nothing of another's. It holds its journal open; one
// that nobody holds was left by a crash.

#include <filesystem>
#include <string>

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

std::filesystem::path journal_folder();

class Journal {
 public:
  Journal(const std::filesystem::path& folder, const PlanFile& plan);
  Journal(const Journal&) = delete;
  // Undoes the changes. If that fails, the journal stays for `recover`.
  ~Journal();

  // Also the name of the launch's firewall rule.
  const std::string& sid() const { return sid_; }

 private:
  std::string sid_;
  std::filesystem::path path_;
  Handle file_;
};

// Undoes what crashed launches left, and gives how many there were.
int recover(const std::filesystem::path& folder);

}  // namespace vaultc::win
