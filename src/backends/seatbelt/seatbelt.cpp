#include "backends/seatbelt/seatbelt.hpp"

#include <map>
#include <set>
#include <utility>

#include "backends/seatbelt/preamble.hpp"
#include "base/format.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::seatbelt {
namespace {

using access::Access;
using access::Decision;
using access::PathEntry;
using access::PathPattern;
using access::Standing;

constexpr std::string_view private_folders[] = {"/etc", "/tmp", "/var"};

// A literal of more than about 1,000 bytes makes the whole profile invalid.
std::string string_literal(std::string_view text) {
  constexpr std::size_t piece_size = 200;
  if (text.size() > piece_size) {
    const std::size_t cut = std::max<std::size_t>(character_start(text, piece_size), 1);
    return "(string-append " + string_literal(text.substr(0, cut)) + " " +
           string_literal(text.substr(cut)) + ")";
  }
  return '"' +
         replace_all(
             replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"),
             "\r", "\\r") +
         '"';
}

// The kernel matches one name for each file, whichever link or firmlink led there.
std::string real_name(std::string_view path) {
  constexpr std::string_view data_volume = "/System/Volumes/Data";
  if (is_within(parent_path(path), data_volume)) path.remove_prefix(data_volume.size());
  const auto is_around = [&](std::string_view folder) { return is_within(path, folder); };
  return (std::ranges::any_of(private_folders, is_around) ? "/private" : "") + std::string(path);
}

std::string literal_filter(std::string_view path) {
  return "(literal " + string_literal(real_name(path)) + ")";
}

std::string regex_of(const PathPattern& pattern, std::size_t glob_count) {
  std::string regex = "^" + (pattern.root == "/" ? "" : regex_escape(real_name(pattern.root)));
  for (const std::string& glob : std::span(pattern.globs).first(glob_count))
    regex += glob == "**" ? "(/[^/]+)*" : "/" + component_regex(glob);
  return regex;
}

std::string filter_of(const PathPattern& pattern) {
  if (pattern.is_glob()) {
    std::string filter =
        "(regex " + string_literal(regex_of(pattern, pattern.globs.size()) + "(/|$)") + ")";
    for (const std::string_view folder : private_folders) {
      const std::string& first = pattern.globs[0];
      if (pattern.root != "/" || first == "**" || !glob_matches(first, base_name(folder))) continue;
      const PathPattern inside{std::string(folder),
                               {pattern.globs.begin() + 1, pattern.globs.end()}};
      filter = format_text("(require-any {} {})", filter, filter_of(inside));
    }
    return filter;
  }
  const std::string path = string_literal(real_name(pattern.root));
  return "(require-any (literal " + path + ") (subpath " + path + "))";
}

std::string filter_of(const PathEntry& entry, std::vector<std::string> exceptions = {}) {
  for (const PathPattern& exception : entry.unless) exceptions.push_back(filter_of(exception));
  if (exceptions.empty()) return filter_of(entry.pattern);
  return "(require-all " + filter_of(entry.pattern) + "\n  (require-not " +
         join(exceptions, ")\n  (require-not ") + "))";
}

std::string clause(std::string_view verb, Access access, const std::string& filter) {
  constexpr std::string_view operations[] = {
      "file-read*", "file-write*", "process-exec file-map-executable", "network-outbound"};
  return format_text("({} {} {})\n", verb, operations[static_cast<int>(access)], filter);
}

std::string heading(const access::RuleInfo& rule) {
  return "\n; " + printable(rule.place() + ": " + shorten(rule.summary, 300)) + "\n";
}

// A link put in a grant's place would lead the next launch elsewhere.
std::string anchor(const plan::Plan& plan, const PathPattern& grant) {
  if (grant.is_glob() || is_within(grant.root, "/dev") ||
      plan.files.allowed(parent_path(grant.root)).has(Access::write))
    return {};
  return format_text(
      "(deny file-write-unlink {0})\n(deny file-write-create (require-all {0} (vnode-type "
      "SYMLINK)))\n",
      literal_filter(grant.root));
}

bool holds_in_every_version(const PathEntry& entry) {
  return entry.standing == Standing::base || entry.standing == Standing::trusted;
}

// The other grants open only what every version of the policy opens, and an untrusted one can only
// give back what an untrusted default took. Nothing if they open nothing.
std::optional<std::string> agreed_filter(const plan::Plan& plan, Access access) {
  constexpr Standing own_standings[] = {Standing::accepted_only, Standing::edited_only};
  const access::Fallback fallback = access == Access::read
                                        ? plan.files.read_fallback()
                                        : access::Fallback::of(Decision::forbidden);
  std::vector<std::string> conditions;
  for (std::size_t version = 0; version < access::version_count; ++version) {
    if (fallback.versions[version].joined == Decision::allow) continue;
    const bool untrusted_counts = fallback.versions[version].trusted == Decision::allow;
    std::vector<std::string> filters;
    for (const PathEntry& entry : plan.files.entries()) {
      const bool counts = entry.standing == own_standings[version] ||
                          (entry.standing == Standing::raise_only && untrusted_counts);
      if (counts && entry.decision == Decision::allow && entry.grants(access))
        filters.push_back(filter_of(entry));
    }
    if (filters.empty()) return std::nullopt;
    conditions.push_back("(require-any " + join(filters, "\n  ") + ")");
  }
  if (conditions.empty()) return std::nullopt;
  return "(require-all " + join(conditions, "\n  ") + ")";
}

std::string agreed_grants(const plan::Plan& plan) {
  std::string text;
  for (const Access access : {Access::read, Access::write, Access::connect}) {
    const std::optional<std::string> filter = agreed_filter(plan, access);
    if (!filter) continue;
    text += clause("allow", access, *filter);
    if (access == Access::read) text += clause("allow", Access::execute, *filter);
  }
  return text.empty() ? text : "\n; grants that are not trusted as they stand\n" + text;
}

std::string grants(const plan::Plan& plan) {
  const access::Fallback reading = plan.files.read_fallback();
  std::string text;
  if (access::Join().result(reading) == Decision::allow) {
    text += "\n; base profile: read everywhere\n" +
            clause("allow", Access::read, "(subpath \"/\")") +
            clause("allow", Access::execute, "(subpath \"/\")");
  }
  text += devices;
  for (const PathEntry& entry : plan.files.entries()) {
    if (entry.decision != Decision::allow || !holds_in_every_version(entry)) continue;
    text += heading(*entry.rule);
    if (entry.grants(Access::read))
      text += clause("allow", Access::read, filter_of(entry)) +
              clause("allow", Access::execute, filter_of(entry));
    if (entry.grants(Access::write)) text += clause("allow", Access::write, filter_of(entry));
    if (entry.grants(Access::connect)) text += clause("allow", Access::connect, filter_of(entry));
  }
  text += agreed_grants(plan);
  text += "\n; base profile: the command's own Unix sockets\n";
  for (const std::string& folder : {plan.temporary_folder, plan.workspace}) {
    if (plan.files.allowed(folder).has(Access::write))
      text += "(allow network-bind network-inbound network-outbound (subpath " +
              string_literal(real_name(folder)) + "))\n";
  }
  return text;
}

// Renaming a folder above a restricted path would move that path out from under its rule.
class Pins {
 public:
  explicit Pins(const plan::Plan& plan) : plan_(plan) {
    for (const plan::Place& place : plan.places) {
      for (const access::RuleRef& rule : place.rules) places_.emplace(rule.get(), place.path);
    }
  }

  // Those that no earlier restriction needed.
  std::string clauses_for(const PathPattern& pattern, const access::RuleRef& rule) {
    pin_upwards(pattern.is_glob() ? pattern.root : parent_path(pattern.root));
    for (std::size_t count = 1; count < pattern.globs.size(); ++count) {
      if (pattern.globs[count - 1] != "**")
        pin("(regex " + string_literal(regex_of(pattern, count) + "$") + ")");
    }
    // `**` matches every folder, so only those that hold a match now are pinned.
    for (auto [at, end] = places_.equal_range(rule.get()); at != end; ++at) {
      if (pattern.is_glob() && pattern.covers(at->second)) pin_upwards(parent_path(at->second));
    }
    return std::exchange(text_, {});
  }

 private:
  void pin(const std::string& filter) {
    if (pinned_.insert(filter).second) text_ += "(deny file-write-unlink " + filter + ")\n";
  }

  void pin_upwards(std::string_view folder) {
    for (; folder != "/"; folder = parent_path(folder)) {
      if (plan_.files.allowed(folder).has(Access::write)) pin(literal_filter(folder));
    }
  }

  const plan::Plan& plan_;
  std::multimap<const access::RuleInfo*, std::string_view> places_;
  std::set<std::string> pinned_;
  std::string text_;
};

// Neither a grant nor what its `unless` leaves out may be moved.
std::string keep_in_place(const plan::Plan& plan, const PathEntry& grant, Pins& pins) {
  std::string text;
  if (grant.standing == Standing::raise_only) return text;
  if (grant.grants(Access::write)) text += anchor(plan, grant.pattern);
  if (!grant.rule->is_written()) return text;
  for (const PathPattern& exception : grant.unless) text += pins.clauses_for(exception, grant.rule);
  return text;
}

std::string restrictions(const plan::Plan& plan) {
  std::string text;
  Pins pins(plan);
  for (const PathEntry& entry : plan.files.entries()) {
    if (entry.decision == Decision::allow) {
      const std::string clauses = keep_in_place(plan, entry, pins);
      if (!clauses.empty()) text += heading(*entry.rule) + clauses;
      continue;
    }
    text += heading(*entry.rule);
    for (const Access access : access::every_access) {
      if (!entry.restricts(access)) continue;
      std::vector<std::string> lifted;
      for (const PathEntry& grant : entry.standing == Standing::protection
                                        ? std::span(plan.files.entries())
                                        : std::span<const PathEntry>()) {
        if (grant.grants(access) && lifts(grant, entry, PathStyle::posix))
          lifted.push_back(filter_of(grant));
      }
      text += clause("deny", access, filter_of(entry, std::move(lifted)));
    }
    text += pins.clauses_for(entry.pattern, entry.rule);
  }
  return text;
}

// Whether a folder that is not pinned can be moved to or from where `pattern` applies.
bool depends_on_loose_folder(const plan::Plan& plan, const PathPattern& pattern) {
  if (pattern.globs.size() < 2) return false;
  return std::ranges::any_of(plan.places, [&](const plan::Place& place) {
    return place.can(Access::write) && pattern.may_reach_into(place.path);
  });
}

plan::Grade grade_entry(const plan::Plan& plan, const PathEntry& entry) {
  using plan::Fidelity;
  const bool is_grant = entry.decision == Decision::allow;
  const auto is_loose = [&](const PathPattern& pattern) {
    return depends_on_loose_folder(plan, pattern);
  };
  if (is_grant ? std::ranges::any_of(entry.unless, is_loose) : is_loose(entry.pattern))
    return {Fidelity::at_launch,
            "it covers later matches too, but not moving a folder that holds one"};
  if (entry.links == access::Links::replaceable && is_grant)
    return {Fidelity::stricter, "a grant follows no link that a command could have made"};
  if (entry.links == access::Links::replaceable)
    return {Fidelity::at_launch, "it covers where its link leads when the command starts"};
  if (entry.decision == Decision::prompt)
    return {Fidelity::stricter, "it was not approved, so it stays closed"};
  return {};
}

}  // namespace

std::string compile(const plan::Plan& plan, std::uint16_t gateway_port) {
  std::string text = std::string(preamble) + grants(plan) + restrictions(plan);
  // To Seatbelt `localhost` is every address of the machine, so no other port may listen.
  for (const std::uint16_t port : plan.published_ports)
    text += format_text(
        "\n; --publish\n(allow network-bind network-inbound (local ip \"localhost:{}\"))\n", port);
  if (plan.hosts.is_closed()) return text;
  text += format_text(
      "\n; host rules: the gateway is the only way out\n(allow network-outbound (remote ip "
      "\"localhost:{}\"))\n",
      gateway_port);
  return text.append(network_services);
}

plan::FidelityReport fidelity(const plan::Plan& plan, bool with_gateway, plan::Graded graded) {
  using plan::Fidelity;
  return grade_rules(plan, graded, [&](const plan::PlannedRule& rule) -> plan::Grade {
    const Decision decision = rule.rule->decision;
    switch (rule.kind) {
      case plan::RuleKind::path: {
        plan::Grade grade;
        for (const PathEntry* entry : rule.paths) grade = worse(grade, grade_entry(plan, *entry));
        return grade;
      }
      case plan::RuleKind::host:
        if (decision == Decision::forbidden) return {};
        return {Fidelity::stricter,
                with_gateway ? "only clients that use the proxy variables reach it"
                             : "without the gateway that `run` starts, the network is off"};
      case plan::RuleKind::request:
      case plan::RuleKind::credential:
        return {Fidelity::stricter, "vault-gateway is for Linux, so its host stays closed"};
      case plan::RuleKind::variable:
        return {Fidelity::not_enforced, "`run` filters the environment; a profile cannot"};
      case plan::RuleKind::limit: return {Fidelity::not_enforced, "a profile cannot hold a limit"};
      case plan::RuleKind::syscall: break;
    }
    return {decision == Decision::allow ? Fidelity::stricter : Fidelity::not_enforced,
            "system call rules are for Linux"};
  });
}

}  // namespace vaultc::seatbelt
