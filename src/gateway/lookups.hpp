#pragma once

#include <chrono>
#include <map>

#include "gateway/loop.hpp"
#include "gateway/outside.hpp"

namespace vaultc::gateway {

using Addresses = std::vector<access::Address>;

// The addresses of hosts. A name is looked up once, however many connections wait for it.
class Lookups {
 public:
  using Found = std::function<void(const Addresses&)>;

  Lookups(Loop& loop, const Outside& outside) : loop_(loop), outside_(outside) {}

  void find(const std::string& host, Found done);

 private:
  struct Entry {
    Addresses addresses;
    std::chrono::steady_clock::time_point found_at;
    std::vector<Found> waiting;
  };

  void settle(const std::string& host, const Addresses& addresses);

  Loop& loop_;
  const Outside& outside_;
  std::map<std::string, Entry> entries_;
};

}  // namespace vaultc::gateway
