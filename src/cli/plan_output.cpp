#include "cli/plan_output.hpp"

#include <algorithm>
#include <map>
#include <vector>
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::cli {
namespace {

using access::Access;
using access::Decision;

std::string list_line(std::string_view label, std::vector<std::string> items, bool in_full,
                      std::string_view if_none) {
  constexpr std::size_t brief_count = 4;
  constexpr std::size_t full_count = 100;
  const std::size_t shown = in_full ? full_count : brief_count;
  if (items.size() > shown + 1) {
    items[shown] = format_text("and {} more", items.size() - shown);
    items.resize(shown + 1);
  }
  std::ranges::transform(items, items.begin(), printable);
  return format_text("  {:<11}{}\n", label,
                     items.empty() ? std::string(if_none)
                                   : join(items, in_full ? "\n" + std::string(13, ' ') : ", "));
}

}  // namespace

std::string to_text(const plan::FidelityReport& report) {
  std::string text;
  std::map<plan::Fidelity, std::map<std::string, int>> base;
  for (const plan::RuleFidelity& line : report) {
    if (!line.rule->is_written()) {
      ++base[line.fidelity][line.reason];
      continue;
    }
    text += printable(format_text("{:<13}{}: {}{}", name_of(line.fidelity), line.rule->place(),
                                  shorten(line.rule->summary, 160),
                                  line.reason.empty() ? "" : ": " + line.reason)) +
            "\n";
  }
  for (const auto& [fidelity, reasons] : base) {
    for (const auto& [reason, count] : reasons)
      text += format_text("{:<13}base profile, {} of its rules{}\n", name_of(fidelity), count,
                          reason.empty() ? "" : ": " + reason);
  }
  return text;
}

std::string describe_reach(const plan::Plan& plan, bool in_full) {
  const auto because = [&](const access::RuleRef& rule) {
    return in_full ? "  (" + rule->place() + ")" : "";
  };
  std::vector<std::string> readable, hidden, writable, read_only, sockets, hosts;
  for (const plan::Place& place : plan.places) {
    const plan::Place* parent = plan.parent_of(place);
    const auto gains = [&](Access access) {
      return place.can(access) && (parent == nullptr || !parent->can(access));
    };
    const auto loses = [&](Access access) {
      return !place.can(access) && parent != nullptr && parent->can(access);
    };
    if (place.rules.empty() || (is_within(place.path, "/dev") && !place.rules.back()->is_written()))
      continue;
    const std::string name =
        (is_within(parent_path(place.path), plan.home) ? "~" + place.path.substr(plan.home.size())
                                                       : place.path) +
        (place.backing == plan::Backing::temporary ? " (private)" : "") +
        (place.backing == plan::Backing::scratch ? " (scratch: dropped afterwards)" : "") +
        because(place.rules.back());
    if (gains(Access::read)) readable.push_back(name);
    if (gains(Access::write) || (place.can(Access::write) && parent != nullptr &&
                                 parent->backing == plan::Backing::temporary))
      writable.push_back(name);
    if (gains(Access::connect)) sockets.push_back(name);
    if (loses(Access::read) || loses(Access::write))
      (place.can(Access::read) ? read_only : hidden).push_back(name);
  }
  if (plan.files.allowed("/").has(Access::read)) readable = {"everywhere"};
  for (const access::HostEntry& entry : plan.hosts.entries) {
    if (entry.decision == Decision::forbidden || entry.standing != access::Standing::trusted)
      continue;
    hosts.push_back(entry.host.text() + ":" + entry.ports.text() +
                    (entry.decision == Decision::prompt ? " if you agree" : "") +
                    because(entry.rule));
  }
  const Decision others = access::Join().result(plan.hosts.fallback);
  if (others != Decision::forbidden)
    hosts.emplace_back(others == Decision::allow ? "any host" : "any host that you agree to");
  std::vector<std::string> tokens;
  for (const access::CredentialEntry& entry : plan.hosts.credentials)
    tokens.push_back(entry.variable + " at " + entry.site.host.text() + because(entry.rule));
  hosts.insert(hosts.end(), sockets.begin(), sockets.end());
  return list_line("may read", readable, in_full, "nothing") +
         (hidden.empty() ? "" : list_line("  but not", hidden, in_full, "")) +
         list_line("may write", writable, in_full, "nothing") +
         (read_only.empty() || !in_full ? "" : list_line("  but not", read_only, in_full, "")) +
         list_line("may reach", hosts, in_full, "no host") +
         (tokens.empty() ? "" : list_line("may use", tokens, in_full, ""));
}

}  // namespace vaultc::cli
