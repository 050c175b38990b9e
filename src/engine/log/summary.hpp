#pragma once

// Counts a log's events, in constant memory.

#include <array>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/log/records.hpp"

namespace vaultc::engine {

// A confining hook decides a command, and so does the launch that it leads to.
class RepeatedDecisions {
 public:
  // Whether this is the second of such a pair. Give it every record, in order.
  bool is_repeat(const LogRecord& record);

 private:
  std::unordered_set<std::size_t> awaited_;
};

// How often each subject came up. Past `most_subjects` different ones, new ones are not counted.
class Tally {
 public:
  struct Row {
    EventKind kind = EventKind::unknown;
    std::string subject;  // masked and shortened
    std::uint64_t count = 0;
  };

  static constexpr std::size_t most_subjects = 10'000;

  void add(EventKind kind, const std::string& subject);
  std::vector<Row> commonest(std::size_t count) const;
  std::size_t size() const { return rows_.size(); }

 private:
  std::unordered_map<std::size_t, Row> rows_;  // by hash
};

struct LogSummary {
  void add(const LogRecord& record);
  std::uint64_t count_of(EventKind kind) const { return by_kind[static_cast<std::size_t>(kind)]; }
  std::uint64_t decisions() const { return allowed + asked + forbidden + left_to_agent; }

  std::uint64_t events = 0;
  std::array<std::uint64_t, static_cast<std::size_t>(EventKind::unknown) + 1> by_kind{};
  std::string first_time;
  std::string last_time;

  std::uint64_t allowed = 0;
  std::uint64_t asked = 0;
  std::uint64_t forbidden = 0;
  std::uint64_t left_to_agent = 0;
  std::uint64_t approved = 0;
  std::uint64_t declined = 0;
  std::uint64_t failed = 0;  // commands that ran

  Tally refused;  // a `decision` here is a command that did not run
  Tally reached;
  RepeatedDecisions repeats;
};

}  // namespace vaultc::engine
