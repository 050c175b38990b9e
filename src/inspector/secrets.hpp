#pragma once

// The secrets that requests have needed so far. Each is asked of vaultc once.

#include <map>

#include "gateway/inspection.hpp"

namespace vaultc::inspector {

struct Secret {
  std::string text;
  std::string fault;  // why there is none
};

class Secrets {
 public:
  Secrets(gateway::Loop& loop, Descriptor wire);

  // By its rule's number. Null while it is on its way; `arrived` is then called later.
  const Secret* find(std::uint32_t rule, gateway::Task arrived);

 private:
  void listen();
  void settle(std::uint32_t rule, Secret secret);

  gateway::Wire wire_;
  std::map<std::uint32_t, Secret> known_;
  std::map<std::uint32_t, std::vector<gateway::Task>> waiting_;
};

}  // namespace vaultc::inspector
