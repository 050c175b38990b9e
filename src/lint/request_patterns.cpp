#include "lint/request_patterns.hpp"

#include "access/requests.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "lint/samples.hpp"

namespace vaultc::lint {
namespace {

using access::RequestPattern;
using Segments = std::vector<std::string>;

constexpr std::string_view any_segments = "**";

Segments segments_of(const RequestPattern& pattern) {
  Segments segments;
  for (const std::string_view segment : split(pattern.path, '/')) {
    if (!segment.empty()) segments.push_back(ascii_lower(access::percent_decoded(segment)));
  }
  return segments;
}

bool segment_includes(const std::string& outer, const std::string& inner) {
  if (inner == any_segments) return false;
  return outer == "*" || outer == inner || (!has_wildcard(inner) && glob_matches(outer, inner));
}

bool pattern_includes(const RequestPattern& outer, const RequestPattern& inner) {
  const auto is_outer_method = [&](const std::string& method) {
    return contains(outer.methods, method);
  };
  if (!outer.methods.empty() &&
      (inner.methods.empty() || !std::ranges::all_of(inner.methods, is_outer_method)))
    return false;
  Segments wide = segments_of(outer);
  Segments narrow = segments_of(inner);
  if (wide == narrow) return true;
  if (!wide.empty() && wide.back() == any_segments) {
    wide.pop_back();
    if (narrow.size() > wide.size()) narrow.resize(wide.size());
  }
  return !contains(wide, any_segments) && std::ranges::equal(wide, narrow, segment_includes);
}

}  // namespace

std::vector<access::Endpoint> sample_endpoints(const access::HostAndPorts& site) {
  const access::Hosts table{.entries = {{.ports = site.ports}}};
  std::vector<access::Endpoint> endpoints;
  for (const std::string& host : sample_hosts(site.host)) {
    for (const std::uint16_t port : table.telling_ports()) {
      if (site.matches({host, port})) endpoints.push_back({host, port});
    }
  }
  return endpoints;
}

std::vector<std::string> sample_paths(const RequestPattern& pattern) {
  std::vector<std::string> paths;
  for (const std::string_view for_stars : {"/x", "", "/x/y"}) {
    std::string path;
    for (const std::string_view segment : split(pattern.path, '/')) {
      if (!segment.empty())
        path += segment == any_segments ? std::string(for_stars) : "/" + glob_sample(segment);
    }
    if (path.empty()) path = "/";
    if (!contains(paths, path)) paths.push_back(std::move(path));
  }
  return paths;
}

bool surely_includes(const access::HostAndPorts& outer, const access::HostAndPorts& inner) {
  const auto has_range = [&](const access::PortRange& range) {
    return std::ranges::any_of(outer.ports.ranges, [&](const access::PortRange& wide) {
      return wide.first <= range.first && range.last <= wide.last;
    });
  };
  const bool has_ports =
      outer.ports.is_any() ||
      (!inner.ports.is_any() && std::ranges::all_of(inner.ports.ranges, has_range));
  const bool is_under = outer.host.kind == access::HostPattern::Kind::subdomains &&
                        outer.host.matches(inner.host.name);
  return has_ports && (outer.host == inner.host || is_under);
}

bool surely_includes(const policy::RequestRule& outer, const policy::RequestRule& inner) {
  return surely_includes(outer.site, inner.site) &&
         pattern_includes(outer.pattern, inner.pattern) &&
         std::ranges::all_of(outer.unless, [&](const RequestPattern& exception) {
           return contains(inner.unless, exception) || !may_meet(exception, inner.pattern);
         });
}

bool may_meet(const RequestPattern& first, const RequestPattern& second) {
  if (!first.methods.empty() && !second.methods.empty() &&
      std::ranges::find_first_of(first.methods, second.methods) == first.methods.end())
    return false;
  // An escape can be read as several segments.
  if (contains(first.path, '%') || contains(second.path, '%')) return true;
  const Segments left = segments_of(first);
  const Segments right = segments_of(second);
  for (std::size_t at = 0; at < std::max(left.size(), right.size()); ++at) {
    const std::string one = at < left.size() ? left[at] : "";
    const std::string other = at < right.size() ? right[at] : "";
    if (one == any_segments || other == any_segments) return true;
    if (one.empty() || other.empty()) return false;
    const bool are_both_globs = has_wildcard(one) && has_wildcard(other);
    if (!are_both_globs && !glob_matches(one, other) && !glob_matches(other, one)) return false;
  }
  return true;
}

}  // namespace vaultc::lint
