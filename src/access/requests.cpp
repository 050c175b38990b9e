#include "access/requests.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::access {
namespace {

// The ways in which some servers depart from RFC 3986.
enum Habit : unsigned {
  splits_after_decoding = 1,
  splits_at_backslash = 2,
  drops_parameters = 4,
  decodes_twice = 8,
  every_habit = 15,
};

constexpr std::size_t escape_size = 3;

std::optional<std::uint8_t> escape_at_start(std::string_view text) {
  constexpr int hexadecimal = 16;
  if (text.size() < escape_size || text[0] != '%') return std::nullopt;
  return parse_number<std::uint8_t>(text.substr(1, escape_size - 1), hexadecimal);
}

bool has_broken_escape(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%' && !escape_at_start(text.substr(at))) return true;
  }
  return false;
}

bool is_plain_text(std::string_view text) {
  return is_utf8(text) &&
         std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == '\x7F'; });
}

bool is_dot_segment(std::string_view segment) { return segment == "." || segment == ".."; }

// Nothing if it finds a dot segment or a control character.
std::optional<RequestPath::Reading> read_with(unsigned habits,
                                              std::span<const std::string> decoded_segments) {
  RequestPath::Reading reading;
  for (std::string segment : decoded_segments) {
    if ((habits & decodes_twice) != 0) segment = percent_decoded(segment);
    if (contains(segment, '\0')) return std::nullopt;
    if ((habits & splits_at_backslash) != 0) std::ranges::replace(segment, '\\', '/');
    const bool splits = (habits & (splits_after_decoding | splits_at_backslash)) != 0;
    for (std::string_view part :
         splits ? split(segment, '/') : std::vector<std::string_view>{segment}) {
      if ((habits & drops_parameters) != 0) part = part.substr(0, part.find(';'));
      if (is_dot_segment(part)) return std::nullopt;
      if (!part.empty()) reading.emplace_back(part);
    }
  }
  return reading;
}

bool segment_matches(std::string_view glob, const std::string& segment, PatternUse use) {
  const std::string decoded = percent_decoded(glob);
  return use == PatternUse::exception ? glob_matches(decoded, segment)
                                      : glob_matches(ascii_lower(decoded), ascii_lower(segment));
}

bool path_matches(std::string_view pattern, const RequestPath::Reading& segments, PatternUse use) {
  std::vector<std::string_view> globs = split(pattern, '/');
  std::erase(globs, "");
  // On a mismatch only the latest `**` need take one more segment.
  std::optional<std::size_t> after_stars;
  std::size_t taken_by_stars = 0;
  std::size_t glob = 0;
  for (std::size_t at = 0; at < segments.size();) {
    if (glob < globs.size() && globs[glob] == "**") {
      after_stars = ++glob;
      taken_by_stars = at;
    } else if (glob < globs.size() && segment_matches(globs[glob], segments[at], use)) {
      ++glob;
      ++at;
    } else if (after_stars) {
      glob = *after_stars;
      at = ++taken_by_stars;
    } else {
      return false;
    }
  }
  while (glob < globs.size() && globs[glob] == "**") ++glob;
  return glob == globs.size();
}

bool entry_covers(const RequestEntry& entry, std::string_view method, const RequestPath& path) {
  return std::ranges::any_of(path.readings, [&](const RequestPath::Reading& reading) {
    return covers(entry.pattern, method, reading, PatternUse::restriction) &&
           std::ranges::none_of(entry.unless, [&](const RequestPattern& exception) {
             return covers(exception, method, reading, PatternUse::exception);
           });
  });
}

}  // namespace

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const std::optional<std::uint8_t> byte = escape_at_start(text);
    bytes += byte ? static_cast<char>(*byte) : text[0];
    text.remove_prefix(byte ? escape_size : 1);
  }
  return bytes;
}

bool HostAndPorts::matches(const Endpoint& endpoint) const {
  if (!ports.contains(endpoint.port)) return false;
  if (host.matches(endpoint.host)) return true;
  const std::optional<Address> address = Address::parse(endpoint.host);
  const std::string destination = address ? address->destination().text() : endpoint.host;
  return host.matches(destination) || (is_localhost(destination) && is_localhost(host.text()));
}

std::vector<HostAndPorts> Hosts::inspected_sites() const {
  std::vector<HostAndPorts> sites;
  for (const RequestEntry& entry : requests) sites.push_back(entry.site);
  for (const CredentialEntry& entry : credentials) sites.push_back(entry.site);
  return sites;
}

bool Hosts::inspects(const Endpoint& endpoint) const {
  const auto is_for_it = [&](const auto& entry) { return entry.site.matches(endpoint); };
  return std::ranges::any_of(requests, is_for_it) || std::ranges::any_of(credentials, is_for_it);
}

std::optional<RequestPath> RequestPath::parse(std::string_view path) {
  if (!path.starts_with('/') || path.size() > request_path_size_limit ||
      path.find_first_of("#? ") != std::string_view::npos)
    return std::nullopt;
  std::vector<std::string> written;
  std::vector<std::string> decoded;
  bool ends_in_dots = false;
  for (const std::string_view segment : split(path.substr(1), '/')) {
    std::string bytes = percent_decoded(segment);
    if (has_broken_escape(segment) || !is_plain_text(bytes)) return std::nullopt;
    ends_in_dots = is_dot_segment(bytes);
    if (!ends_in_dots) {
      written.emplace_back(segment);
      decoded.push_back(std::move(bytes));
    } else if (bytes == ".." && !written.empty()) {
      written.pop_back();
      decoded.pop_back();
    }
  }
  if (ends_in_dots) written.emplace_back();

  RequestPath parsed{.normal = "/" + join(written, "/")};
  const bool is_simple = path.find_first_of("%\\;") == std::string_view::npos;
  for (unsigned habits = 0; habits <= (is_simple ? 0U : every_habit); ++habits) {
    std::optional<Reading> reading = read_with(habits, decoded);
    if (!reading) return std::nullopt;
    if (!contains(parsed.readings, *reading)) parsed.readings.push_back(std::move(*reading));
  }
  return parsed;
}

bool is_method(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return (c >= 'A' && c <= 'Z') || c == '-' || c == '_';
  });
}

bool covers(const RequestPattern& pattern, std::string_view method,
            const RequestPath::Reading& reading, PatternUse use) {
  return (pattern.methods.empty() || contains(pattern.methods, method)) &&
         path_matches(pattern.path, reading, use);
}

Ruling decide_request(std::span<const RequestEntry> entries, std::string_view method,
                      const RequestPath& path) {
  Join join;
  std::vector<RuleRef> matched;
  for (const RequestEntry& entry : entries) {
    if (!entry_covers(entry, method, path)) continue;
    join.add(entry.decision, entry.standing);
    matched.push_back(entry.rule);
  }
  return conclude(join, Fallback::of(Decision::allow), std::move(matched));
}

std::optional<WrittenRequest> WrittenRequest::parse(std::string_view text) {
  constexpr std::pair<std::string_view, std::uint16_t> schemes[] = {{"https://", 443},
                                                                    {"http://", 80}};
  const std::vector<std::string_view> words = split_words(text);
  if (words.size() != 2) return std::nullopt;
  const std::string method = std::string(words[0]);
  for (const auto& [scheme, port] : schemes) {
    if (!ascii_lower(words[1]).starts_with(scheme)) continue;
    const std::string_view rest =
        words[1].substr(0, words[1].find_first_of("?#")).substr(scheme.size());
    const std::size_t slash = std::min(rest.find('/'), rest.size());
    const std::optional<Endpoint> endpoint = Endpoint::parse(rest.substr(0, slash), port);
    if (!endpoint || !is_method(method)) break;
    return WrittenRequest{.method = method,
                          .endpoint = *endpoint,
                          .path = slash == rest.size() ? "/" : std::string(rest.substr(slash))};
  }
  return std::nullopt;
}

Endpoint as_judged(const Hosts& hosts, const Endpoint& asked) {
  if (!is_localhost(asked.host)) return asked;
  const bool has_own_rule = std::ranges::any_of(hosts.entries, [&](const HostEntry& entry) {
    return entry.host.kind == HostPattern::Kind::block && entry.matches(asked);
  });
  return has_own_rule ? asked : Endpoint{.host = "localhost", .port = asked.port};
}

Ruling decide_request(const Hosts& hosts, const WrittenRequest& request) {
  Ruling on_host = hosts.decide(as_judged(hosts, request.endpoint));
  std::vector<RequestEntry> entries = hosts.requests;
  std::erase_if(entries,
                [&](const RequestEntry& entry) { return !entry.site.matches(request.endpoint); });
  if (entries.empty()) return on_host;
  const std::optional<RequestPath> path = RequestPath::parse(request.path);
  if (!path) {
    const RuleInfo built_in{.summary = "a path that is malformed, or could be read in two ways",
                            .decision = Decision::forbidden};
    return {.decision = Decision::forbidden, .rules = {std::make_shared<RuleInfo>(built_in)}};
  }
  Ruling ruling = decide_request(entries, request.method, *path);
  // Where the host's default decides, no rule did.
  if (on_host.decision > ruling.decision && on_host.rules.empty()) return on_host;
  ruling.decision = strictest(ruling.decision, on_host.decision);
  ruling.rules.insert(ruling.rules.end(), on_host.rules.begin(), on_host.rules.end());
  std::ranges::stable_sort(ruling.rules, std::greater{},
                           [](const RuleRef& rule) { return rule->decision; });
  return ruling;
}

}  // namespace vaultc::access
