#include "gateway/lookups.hpp"

#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::size_t remembered_lookup_limit = 10'000;
constexpr std::chrono::seconds lookup_lifetime(30);

}  // namespace

void Lookups::find(const std::string& host, Found done) {
  if (const auto address = access::Address::parse(host)) return done({*address});
  if (host == "localhost") return done({loopback_v4, loopback_v6});
  if (entries_.size() >= remembered_lookup_limit)
    std::erase_if(entries_, [](const auto& entry) { return entry.second.waiting.empty(); });
  Entry& entry = entries_[host];
  const bool is_fresh = std::chrono::steady_clock::now() - entry.found_at < lookup_lifetime;
  // A copy, since `done` may look up another name and so forget this one.
  if (!entry.addresses.empty() && is_fresh) return done(Addresses(entry.addresses));
  entry.waiting.push_back(std::move(done));
  if (entry.waiting.size() > 1) return;
  loop_.offload([this, resolve = outside_.resolve, host] {
    return [this, host, addresses = resolve(host)] { settle(host, addresses); };
  });
}

void Lookups::settle(const std::string& host, const Addresses& addresses) {
  Entry& entry = entries_.at(host);
  entry.addresses = addresses;
  entry.found_at = std::chrono::steady_clock::now();
  for (const Found& done : std::exchange(entry.waiting, {})) done(addresses);
}

}  // namespace vaultc::gateway
