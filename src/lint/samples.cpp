#include "lint/samples.hpp"

#include "base/glob.hpp"

namespace vaultc::lint {
namespace {

access::Address stepped(access::Address address, int step) {
  for (auto byte = address.bytes.rbegin(); byte != address.bytes.rend(); ++byte) {
    *byte = static_cast<std::uint8_t>(*byte + step);
    if (*byte != (step > 0 ? 0 : 0xFF)) break;
  }
  return address;
}

}  // namespace

std::vector<std::string> sample_hosts(const access::HostPattern& pattern, bool and_neighbours) {
  switch (pattern.kind) {
    case access::HostPattern::Kind::any: return {"any-other.example", "192.0.2.77", "2001:db8::77"};
    case access::HostPattern::Kind::name: return {pattern.name};
    case access::HostPattern::Kind::subdomains: return {"any-other." + pattern.name};
    case access::HostPattern::Kind::block: break;
  }
  std::vector<std::string> hosts = {pattern.block.first.text(), pattern.block.last().text()};
  if (and_neighbours)
    hosts.insert(hosts.end(), {stepped(pattern.block.first, -1).text(),
                               stepped(pattern.block.last(), 1).text()});
  return hosts;
}

std::string sample_path(const access::PathPattern& pattern) {
  std::string path = pattern.root;
  for (const std::string& glob : pattern.globs)
    path = child_path(path, glob == "**" ? "any-folder" : glob_sample(glob));
  return path;
}

}  // namespace vaultc::lint
