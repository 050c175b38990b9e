#pragma once

// Learning runs one way, with plain data between its stages:
//
//   a launch's events, or a log > Needs > Proposal > text
//
// Needs are what commands used or tried. Which of them the policy lacks is the next stage's to say.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "access/hosts.hpp"

namespace vaultc::engine {

struct PathNeed {
  access::Access access = access::Access::write;
  std::string path;                   // holds no link
  FileKind kind = FileKind::missing;  // of what the command made, or found
  bool is_as_granted = false;         // a person chose this very path, so it is not widened
};

struct HostNeed {
  bool was_approved = false;  // otherwise it was never contacted
  std::string address;        // that the name led to, if that was refused
};

struct CommandNeeds {
  std::string script;  // empty for what a person granted to no one command
  bool may_need_a_rule = false;
  std::vector<PathNeed> paths;
  std::map<access::Endpoint, HostNeed> hosts;  // the port is 0 where only a name was asked for
  std::set<std::string> system_calls;
  bool traces_processes = false;
};

// What is not proposed: from the reason to its subjects, such as "reading ~/.ssh/config".
using Withheld = std::map<std::string, std::set<std::string>>;

struct Needs {
  std::vector<CommandNeeds> commands;
  std::set<std::string> declined_scripts;  // no prefix may cover one of these
  Withheld withheld;
};

// "reading ~/.ssh/config".
std::string use_of_path(access::Access access, const std::string& path, const std::string& home);

}  // namespace vaultc::engine
