#include "backends/seatbelt/seatbelt.hpp"

#include <set>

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

// The kernel sees these folders by their real names.
std::string real_name(const std::string& path) {
  return is_within(path, "/tmp") || is_within(path, "/var") || is_within(path, "/etc")
             ? "/private" + path
             : path;
}

std::string regex_of(const PathPattern& pattern, std::size_t glob_count) {
  std::string regex = "^" + (pattern.root == "/" ? "" : regex_escape(real_name(pattern.root)));
  for (const std::string& glob : std::span(pattern.globs).first(glob_count))
    regex += glob == "**" ? "(/[^/]+)*" : "/" + component_regex(glob);
  return regex;
}

std::string filter_of(const PathPattern& pattern) {
  if (pattern.is_glob())
    return "(regex " + string_literal(regex_of(pattern, pattern.globs.size()) + "(/|$)") + ")";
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

std::string grants(const plan::Plan& plan) {
  const access::Fallback reading = plan.files.read_fallback();
  std::string text;
  if (access::Join().result(reading) == Decision::allow) {
    text += "\n; base profile: read everywhere\n" +
            clause("allow", Access::read, "(subpath \"/\")") +
            clause("allow", Access::execute, "(subpath \"/\")");
  }
  for (const PathEntry& entry : plan.files.entries()) {
    // An untrusted grant can only give back what an untrusted default took.
    const bool is_trusted = entry.standing != Standing::raise_only;
    if (entry.decision != Decision::allow || (!is_trusted && reading.trusted != Decision::allow))
      continue;
    text += heading(*entry.rule);
    if (entry.grants(Access::read))
      text += clause("allow", Access::read, filter_of(entry)) +
              clause("allow", Access::execute, filter_of(entry));
    if (is_trusted && entry.grants(Access::write))
      text += clause("allow", Access::write, filter_of(entry));
    if (is_trusted && entry.grants(Access::connect))
      text += clause("allow", Access::connect, filter_of(entry));
  }
  text += "\n; base profile: the command's own Unix sockets\n";
  for (const std::string& folder : {plan.temporary_folder, plan.workspace}) {
    if (plan.files.allowed(folder).has(Access::write))
      text += "(allow network-bind network-outbound (subpath " + string_literal(real_name(folder)) +
              "))\n";
  }
  return text;
}

// Renaming a folder above a restricted path would move that path out from under its rule.
std::string pins(const plan::Plan& plan, const PathPattern& pattern,
                 std::set<std::string>& pinned) {
  std::string text;
  const auto pin = [&](const std::string& filter) {
    if (pinned.insert(filter).second) text += "(deny file-write-unlink " + filter + ")\n";
  };
  for (std::string_view path = pattern.is_glob() ? pattern.root : parent_path(pattern.root);
       path != "/"; path = parent_path(path)) {
    if (plan.files.allowed(path).has(Access::write))
      pin("(literal " + string_literal(real_name(std::string(path))) + ")");
  }
  for (std::size_t count = 1; count < pattern.globs.size(); ++count) {
    if (pattern.globs[count - 1] != "**")
      pin("(regex " + string_literal(regex_of(pattern, count) + "$") + ")");
  }
  return text;
}

std::string restrictions(const plan::Plan& plan) {
  std::string text;
  std::set<std::string> pinned;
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
    text += pins(plan, entry.pattern, pinned);
  }
  return text;
}

}  // namespace

std::string compile(const plan::Plan& plan, std::uint16_t gateway_port) {
  std::string text = std::string(preamble) + grants(plan) + restrictions(plan);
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
