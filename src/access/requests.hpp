#pragma once

// Which HTTP requests may be sent to a host that may be reached. `check` and the gateway ask this
// one table.
//
// Servers differ in how they read a path: whether `%2F` or `\` ends a segment, whether `;x` is part
// of one, whether case matters. So a restriction holds if it covers any of those readings, and an
// exception only for the reading that it covers. A path in which some reading finds a `..` that the
// others do not is not judged at all.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/hosts.hpp"

namespace vaultc::access {

inline constexpr std::size_t request_path_size_limit = 8 << 10;

// A `%` that starts no escape stays as it is.
std::string percent_decoded(std::string_view text);

struct RequestPath {
  using Reading = std::vector<std::string>;  // decoded segments, none empty

  std::string normal;  // as it was written, less its `.` and `..` segments; this is what is sent
  std::vector<Reading> readings;

  // `path` has no query. Nothing if it is malformed or too long, or servers could disagree about
  // where it leads.
  static std::optional<RequestPath> parse(std::string_view path);
};

// Capital letters, `-` and `_`.
bool is_method(std::string_view text);

// Whether `pattern` covers one reading. As an exception, case matters.
enum class PatternUse : std::uint8_t { restriction, exception };
bool covers(const RequestPattern& pattern, std::string_view method,
            const RequestPath::Reading& reading, PatternUse use);

// `entries` are those for the request's host. Where none matches, the request is allowed.
Ruling decide_request(std::span<const RequestEntry> entries, std::string_view method,
                      const RequestPath& path);

// A request as a person writes it: "DELETE https://example.com/a?b".
struct WrittenRequest {
  std::string method;
  Endpoint endpoint;
  std::string path;  // without the query

  static std::optional<WrittenRequest> parse(std::string_view text);
};

// What the gateway judges a connection to `asked` as. A `localhost` rule covers the addresses that
// the name stands for, unless they have a rule of their own.
Endpoint as_judged(const Hosts& hosts, const Endpoint& asked);

// By the rules on its host and on requests together, as the gateway decides.
Ruling decide_request(const Hosts& hosts, const WrittenRequest& request);

}  // namespace vaultc::access
