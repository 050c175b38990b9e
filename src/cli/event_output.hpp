#pragma once

// A launch's events, as lines on standard error.

#include <set>
#include <string>

#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::cli {

// Refusals with the same way forward are said once, and only the first few ways are.
class EventOutput {
 public:
  EventOutput(const plan::Plan& plan, bool says_all) : plan_(plan), says_all_(says_all) {}

  void say(const plan::PathRefused& refused);
  void say(const plan::CallRefused& refused);
  void say(const plan::HostRefused& refused) const;
  void say(const plan::FileNews& news) const;
  void say(const plan::CommandEnded& ended) const;

 private:
  void say_if_new(const std::string& subject, const std::string& reason, const std::string& remedy);

  const plan::Plan& plan_;
  bool says_all_;
  std::set<std::string> groups_;
};

}  // namespace vaultc::cli
