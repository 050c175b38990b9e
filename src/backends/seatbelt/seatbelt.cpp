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
    // An untrusted grant can only give back what an untrusted default took.
    const bool is_trusted = entry.standing != Standing::raise_only;
    if (entry.decision != Decision::allow || (!is_trusted && reading.trusted() != Decision::allow))
      continue;
    text += heading(*entry.rule);
    if (entry.grants(Access::read))
      text += clause("allow", Access::read, filter_of(entry)) +
              clause("allow", Access::execute, filter_of(entry));
    if (is_trusted && entry.grants(Access::write))
      text += clause("allow", Access::write, filter_of(entry)) + anchor(plan, entry.pattern);
    if (is_trusted && entry.grants(Access::connect))
      text += clause("allow", Access::connect, filter_of(entry));
  }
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
  std::string clauses_for(const PathEntry& entry) {
    const PathPattern& pattern = entry.pattern;
    pin_upwards(pattern.is_glob() ? pattern.root : parent_path(pattern.root));
    for (std::size_t count = 1; count < pattern.globs.size(); ++count) {
      if (pattern.globs[count - 1] != "**")
        pin("(regex " + string_literal(regex_of(pattern, count) + "$") + ")");
    }
    // `**` matches every folder, so only those that hold a match now are pinned.
    for (auto [at, end] = places_.equal_range(entry.rule.get()); at != end; ++at) {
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

std::string restrictions(const plan::Plan& plan) {
  std::string text;
  Pins pins(plan);
  for (const PathEntry& entry : plan.files.entries()) {
    if (entry.decision == Decision::allow) continue;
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
    text += pins.clauses_for(entry);
  }
  return text;
}

// Whether a folder that is not pinned can be moved to or from where `entry` applies.
bool depends_on_loose_folder(const plan::Plan& plan, const PathEntry& entry) {
  const PathPattern& pattern = entry.pattern;
  if (entry.decision == Decision::allow || pattern.globs.size() < 2) return false;
  return std::ranges::any_of(plan.places, [&](const plan::Place& place) {
    return place.can(Access::write) && pattern.may_reach_into(place.path);
  });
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

plan::FidelityReport fidelity(const plan::Plan& plan, bool with_gateway) {
  using plan::Fidelity;
  return grade_rules(plan, [&](const plan::PlannedRule& rule) -> plan::Grade {
    const Decision decision = rule.rule->decision;
    switch (rule.kind) {
      case plan::RuleKind::path:
        if (!rule.paths.empty() && rule.paths[0]->decision == Decision::prompt)
          return {Fidelity::stricter, "it was not approved, so it stays closed"};
        if (!rule.paths.empty() && depends_on_loose_folder(plan, *rule.paths[0]))
          return {Fidelity::at_launch,
                  "it covers later matches too, but not moving a folder that holds one"};
        return {};
      case plan::RuleKind::host:
        if (decision == Decision::forbidden) return {};
        return {Fidelity::stricter,
                with_gateway ? "only clients that use the proxy variables reach it"
                             : "without the gateway that `run` starts, the network is off"};
      case plan::RuleKind::variable:
        return {Fidelity::not_enforced, "`run` filters the environment; a profile cannot"};
      case plan::RuleKind::syscall: break;
    }
    return {decision == Decision::allow ? Fidelity::stricter : Fidelity::not_enforced,
            "system call rules are for Linux"};
  });
}

}  // namespace vaultc::seatbelt
