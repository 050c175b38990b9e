#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json_fwd.hpp"
#include "engine/engine.hpp"

namespace vaultc::engine {

// One versioned JSON line for each event, if `audit_log` is set.
class Audit {
 public:
  Audit(const Engine& engine, std::string source, std::string_view command);

  // Throws if the line cannot be written.
  void record(std::string_view event,
              const std::vector<std::pair<std::string, std::string>>& fields) const;
  void record_exit(int status) const;

 private:
  void write(const Json& details, std::string_view event) const;
  std::string redacted(std::string text) const;

  const Engine& engine_;
  std::string source_;
  std::vector<std::string> secrets_;
  std::string command_;
};

}  // namespace vaultc::engine
