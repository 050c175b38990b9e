#include "engine/hooks/own_tools.hpp"

#include <set>

#include "access/requests.hpp"
#include "agents/searches.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/launch/execution.hpp"
#include "host/git.hpp"
#include "host/process.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {
namespace {

using access::Access;
using access::Decision;
using agents::Agent;
using agents::Event;

// A tool tidies a path before it opens it, each in its own way, so every reading counts.
std::set<std::string> readings_of(const Engine& engine, const Event& event,
                                  const std::string& written) {
  std::set<std::string> spellings = {written, std::string(trim(written))};
  if (event.sender == Agent::gemini) {
    if (written.starts_with("file://")) spellings.insert(written.substr(written.find(':') + 3));
    if (const std::size_t rest = written.find_first_not_of("/\\", 1);
        written.starts_with('@') && rest != std::string::npos)
      spellings.insert(written.substr(rest));
    for (const std::string& spelling : std::set(spellings)) {
      // It decodes once for each time that it resolves a path.
      for (std::string text = spelling; (text = access::percent_decoded(text)) != spelling;) {
        if (!spellings.insert(text).second) break;
      }
    }
  }
  std::set<std::string> paths;
  for (const std::string& spelling : spellings) {
    const std::string whole = is_absolute(spelling) ? spelling : child_path(event.folder, spelling);
    paths.insert({whole, normal_path(whole, "/")});
    if (is_within(spelling, "~")) paths.insert(engine.context().home + spelling.substr(1));
  }
  return paths;
}

// Nothing where the policy leaves it to the agent.
using Restriction = std::optional<access::Ruling>;

Restriction unless_left_open(access::Ruling ruling, bool default_restricts) {
  const bool is_open =
      ruling.decision == Decision::allow || (ruling.rules.empty() && !default_restricts);
  return is_open ? std::nullopt : Restriction(std::move(ruling));
}

void keep_stricter(Restriction& kept, Restriction other) {
  if (other && (!kept || other->decision > kept->decision)) kept = std::move(other);
}

Restriction restriction_on_url(const Engine& engine, const std::string& url) {
  const access::Hosts hosts = hosts_under(engine.policy(), {});
  const std::optional<access::Endpoint> endpoint = programs::endpoint_of_url({.text = url});
  return unless_left_open(
      endpoint ? hosts.decide(*endpoint) : access::Ruling{.decision = Decision::prompt},
      !hosts.entries.empty() || !hosts.catch_alls.empty());
}

Restriction restriction_on_path(const Engine& engine, const Event& event,
                                const std::string& written) {
  const bool is_read_only =
      std::ranges::any_of(engine.policy().defaults,
                          [](const policy::Defaults& call) { return call.read_only == true; });
  Restriction found;
  for (const std::string& path : readings_of(engine, event, written)) {
    const access::Ruling reading = engine.judge_path(path, Access::read);
    keep_stricter(found, unless_left_open(event.kind == Event::Kind::write
                                              ? engine.judge_path(path, Access::write)
                                              : reading,
                                          reading.decision != Decision::allow || is_read_only));
  }
  return found;
}

// The tool runs in the agent's process, whose variables hold what the policy hides from commands.
bool reads_variables(const Engine& engine, const Event& event, const std::string& written) {
  if (event.kind != Event::Kind::read && event.kind != Event::Kind::search) return false;
  return std::ranges::any_of(readings_of(engine, event, written), [&](const std::string& path) {
    const host::Resolved real = host::locate(path);
    if (event.kind == Event::Kind::search && real.kind == FileKind::folder)
      return is_within(real.path, "/proc") || real.path == "/";
    return is_within(real.path, "/proc") && base_name(real.path) == "environ";
  });
}

std::vector<Allowance> allowances_for(const Engine& engine, const Event& event,
                                      const std::string& target) {
  Allowance wanted{
      .kind = event.kind == Event::Kind::write ? Allowance::Kind::write : Allowance::Kind::read,
      .subject = host::locate(normal_path(target, event.folder)).path};
  if (event.kind == Event::Kind::fetch) {
    const std::optional<access::Endpoint> endpoint = programs::endpoint_of_url({.text = target});
    if (!endpoint) return {};
    wanted = {.kind = Allowance::Kind::host, .subject = endpoint->text()};
  } else if (readings_of(engine, event, target).size() > 1) {
    return {};  // it is not certain which file is meant
  }
  return obstacle_to(wanted, engine).empty() ? std::vector{wanted} : std::vector<Allowance>{};
}

// What a command could not read beneath the folders that are searched.
std::vector<agents::HiddenPath> hidden_beneath(const Engine& engine, const Event& event) {
  std::set<std::string> folders;
  for (const std::string& target : event.targets) {
    for (const std::string& path : readings_of(engine, event, target)) {
      host::Resolved real = host::locate(path);
      if (real.kind == FileKind::folder) folders.insert(std::move(real.path));
    }
  }
  if (folders.empty()) return {};
  std::vector<agents::HiddenPath> hidden;
  const plan::Plan plan = make_plan(engine.policy(), engine.context(), {});
  for (const plan::Place& place : plan.places) {
    const plan::Place* parent = plan.parent_of(place);
    if (place.can(Access::read) || place.kind == FileKind::missing) continue;
    for (const std::string& folder : folders) {
      if (place.path == folder || !is_within(place.path, folder)) continue;
      const bool is_covered = parent != nullptr && !parent->can(Access::read) &&
                              parent->path != folder && is_within(parent->path, folder);
      if (is_covered) continue;
      hidden.push_back({.path = place.path.substr(child_path(folder, "").size()),
                        .is_folder = place.kind == FileKind::folder});
    }
  }
  return hidden;
}

// Gemini has no ripgrep of its own, and takes only the system's.
agents::Searcher searcher_of(const Event& event) {
  if (event.sender != Agent::gemini || host::find_program("rg", host::system_path))
    return agents::Searcher::ripgrep;
  const std::string start = normal_path(event.targets[0], event.folder);
  return host::find_work_tree(host::real_disk(), start) ? agents::Searcher::git
                                                        : agents::Searcher::other;
}

void narrow_search(const Engine& engine, const Event& event, agents::Reply& reply) {
  const std::vector<agents::HiddenPath> hidden = hidden_beneath(engine, event);
  if (hidden.empty()) return;
  if (std::optional<std::string> filter = filter_without(event, hidden, searcher_of(event))) {
    reply.filter = std::move(*filter);
    return;
  }
  reply = {.decision = Decision::forbidden,
           .reason = printable(format_text(
               "this search could read {}, which the policy hides. Search another folder or other "
               "files, or run `grep -r` in the shell, where what is hidden cannot be read.",
               shorten(hidden[0].path)))};
}

}  // namespace

ToolVerdict judge_tool(const Engine& engine, const Event& event) {
  ToolVerdict verdict{.subject = event.targets.at(0), .decided = {.about = Decided::About::read}};
  if (event.kind == Event::Kind::write) verdict.decided.about = Decided::About::write;
  if (event.kind == Event::Kind::fetch) verdict.decided.about = Decided::About::fetch;
  for (const std::string& target : event.targets) {
    const Restriction found = event.kind == Event::Kind::fetch
                                  ? restriction_on_url(engine, target)
                                  : restriction_on_path(engine, event, target);
    if (!found || verdict.reply.decision >= found->decision) continue;
    std::string cause = "is not among what the policy allows.";
    if (!found->rules.empty())
      cause = format_text("is restricted by {}. {}", found->rules[0]->place(),
                          found->rules[0]->justification);
    verdict.reply = {.decision = found->decision,
                     .reason = printable(format_text("{} {}", shorten(target), trim(cause)))};
    verdict.subject = target;
    verdict.decided.rules = found->rules;
  }
  if (verdict.reply.decision == Decision::forbidden) {
    verdict.lacked = allowances_for(engine, event, verdict.subject);
    return verdict;
  }
  if (event.kind == Event::Kind::search) narrow_search(engine, event, verdict.reply);
  const auto shows_variables = [&](const std::string& target) {
    return reads_variables(engine, event, target);
  };
  if (std::ranges::any_of(event.targets, shows_variables))
    verdict.reply = {
        .decision = Decision::forbidden,
        .reason = "this could read a process's variables, which may hold secrets. Use a command."};
  if (event.guesses_path && !is_absolute(verdict.subject) &&
      host::locate(child_path(event.folder, verdict.subject)).kind == FileKind::missing)
    verdict.reply = {.decision = Decision::forbidden,
                     .reason = printable(format_text("there is no {} here. Give its whole path.",
                                                     shorten(verdict.subject)))};
  return verdict;
}

std::vector<std::string> temporary_files_in(const Engine& engine, const Event& event) {
  std::vector<std::string> files;
  for (const std::string& target : event.targets) {
    std::string path = normal_path(target, event.folder);
    const compile::ProjectContext& context = engine.context();
    const bool is_shared = context.workspace_is_writable && is_within(path, context.workspace);
    if (is_within(path, "/tmp") && !is_shared) files.push_back(std::move(path));
  }
  return files;
}

}  // namespace vaultc::engine
