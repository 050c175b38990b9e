#pragma once

// Deals with protected files that appear or are replaced during a run, which no mount can prevent.

#include <chrono>
#include <map>
#include <set>
#include <string>

#include "exec/common/executor.hpp"

namespace vaultc::exec {

class Watcher {
 public:
  Watcher(const plan::Plan& plan, const LaunchOptions& options);

  static constexpr std::chrono::milliseconds interval{200};

  // Cheap enough to repeat at that interval while the command runs.
  void check_names();
  // Once nothing can change any more.
  void check_everything();

 private:
  std::set<std::string> pattern_matches() const;
  void set_aside(const std::string& path);
  void report_replaced_files();
  void report_nested_repositories() const;

  const plan::Plan& plan_;
  const LaunchOptions& options_;
  std::set<std::string> matched_at_launch_;
  std::map<std::string, std::uint64_t> guarded_inodes_;
  std::set<std::string> reported_;
  std::chrono::nanoseconds started_ = std::chrono::system_clock::now().time_since_epoch();
};

}  // namespace vaultc::exec
