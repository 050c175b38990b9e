#pragma once

// What the gateway has to say about a command's connections. It is plain data, with no pointers,
// so that it can be sent to the process that has the terminal; the words are chosen there.

#include <cstdint>
#include <string>

#include "access/hosts.hpp"

namespace vaultc::plan {

// How many different refusals are reported for one command.
inline constexpr std::size_t host_report_limit = 10'000;

// All empty where a default decided.
struct CitedRule {
  std::string place;
  std::string summary;
  std::string justification;
};

struct HostRefused {
  enum class Cause : std::uint8_t {
    no_rule,
    forbidden,
    not_approved,
    unusable_proxy,  // the policy permits it, but the user's own proxy setting is in the way
    // These two are about no one host.
    too_many_to_report,
    gateway_failed,
  };

  Cause cause = Cause::no_rule;
  access::Endpoint subject;  // its port is 0 where only a name was asked for
  std::string address;       // what the name led to, if that is what was refused
  CitedRule rule;
  std::string detail;  // of `unusable_proxy` and `gateway_failed`
};

// A connection was let through. Each host is told of once, and at most `host_report_limit` are.
struct HostReached {
  access::Endpoint subject;
};

using QuestionId = std::uint64_t;

struct HostQuestion {
  QuestionId id = 0;
  access::Endpoint subject;
  std::string name;  // that led to `subject`, if that is an address which the command did not give
  CitedRule rule;
  std::string request;  // "DELETE /repos/a", if it is about that request and not the connection
};

// The parts of "refused SUBJECT: REASON; to permit it: REMEDY". The remedy may be empty.
std::string subject_of(const HostRefused& refused);
std::string reason_of(const HostRefused& refused);
std::string remedy_of(const HostRefused& refused);

// "let this command connect to HOST:PORT (PLACE)?", safe to show on a terminal.
std::string wording_of(const HostQuestion& question);

}  // namespace vaultc::plan
