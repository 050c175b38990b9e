#include "engine/policies/review.hpp"

#include <unordered_map>

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/log/summary.hpp"
#include "engine/policies/policy_search.hpp"
#include "lint/secrets.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {
namespace {

Options for_review(Options options) {
  options.trust = load::Trust::as_written;
  options.only_checks = true;
  options.is_under_review = true;
  return options;
}

void compare_setting(std::string name, const std::optional<std::string>& before,
                     const std::optional<std::string>& after, bool is_looser,
                     lint::Difference& difference) {
  if (before == after) return;
  difference.changes.push_back({.kind = lint::Change::Kind::configuration,
                                .subject = std::move(name),
                                .old_value = before.value_or("unset"),
                                .new_value = after.value_or("unset"),
                                .is_looser = is_looser});
}

// The log may be another machine's, so its project stands for ours.
std::string moved_here(const std::string& path, const LogRecord& record, const Engine& engine) {
  if (record.workspace.empty() || !is_within(path, record.workspace)) return path;
  return engine.context().workspace + path.substr(record.workspace.size());
}

judge::Verdict logged_verdict(const LogRecord& record, const Engine& engine) {
  const std::string folder = record.folder.empty() ? engine.context().workspace
                                                   : moved_here(record.folder, record, engine);
  if (folder == engine.context().working_folder) return engine.judge().script(record.command);
  return engine.judge().script(
      format_text("cd {} || exit\n{}", shell_quote(folder), record.command));
}

std::optional<access::Decision> decide_again(const LogRecord& record, const Engine& engine) {
  if (record.kind != EventKind::decision) {
    const access::Hosts hosts =
        hosts_under(engine.policy(), logged_verdict(record, engine).conditions);
    if (const auto endpoint = access::Endpoint::parse(record.subject))
      return hosts.decide(*endpoint).decision;
    const std::optional<std::string> name = access::normal_host(record.subject);
    return name ? std::optional(hosts.decide_name(*name).decision) : std::nullopt;
  }
  if (record.tool.empty()) return logged_verdict(record, engine).decision;
  if (const std::optional<access::Access> access = access::parse_access(record.tool))
    return engine.judge_path(moved_here(record.command, record, engine), *access).decision;
  const auto endpoint = programs::endpoint_of_url({.text = record.command});
  return endpoint ? std::optional(engine.judge_host(endpoint->text()).decision) : std::nullopt;
}

std::string logged_subject(const LogRecord& record) {
  if (record.kind != EventKind::decision)
    return format_text("host {}, during {}", record.subject, record.command);
  return record.tool.empty() ? record.command : record.tool + " " + record.command;
}

}  // namespace

std::unique_ptr<Engine> policy_on_disk(Options options) {
  vet_named_files(options, options.policies);
  return std::make_unique<Engine>(for_review(std::move(options)));
}

std::unique_ptr<Engine> policy_at_commit(Options options, const std::string& revision) {
  options.revision = revision;
  return std::make_unique<Engine>(for_review(std::move(options)));
}

lint::Difference compare(const Engine& before, const Engine& after) {
  lint::Difference difference = lint::diff(before.policy(), after.policy(), after.context());
  const load::Discovered& old_files = before.discovered();
  const load::Discovered& new_files = after.discovered();
  compare_setting("workspace", old_files.workspace, new_files.workspace,
                  !is_within(after.context().workspace, before.context().workspace), difference);
  compare_setting("audit_log", old_files.audit_log, new_files.audit_log,
                  old_files.audit_log.has_value(), difference);
  std::ranges::stable_sort(difference.changes, std::greater{}, &lint::Change::is_looser);
  return difference;
}

Replay replay(LogReader& log, const Engine* before, const Engine& after) {
  Replay result;
  RepeatedDecisions repeats;
  // By hash, with its place among the changes if it is one.
  std::unordered_map<std::size_t, std::optional<std::size_t>> seen;
  log.read([&](const LogRecord& record) {
    const bool is_connection =
        record.kind == EventKind::connection || record.kind == EventKind::refused_connection;
    const bool counts = record.kind == EventKind::decision || (is_connection && before != nullptr);
    if (!counts || repeats.is_repeat(record)) return;
    const std::string subject = logged_subject(record);
    const std::string key = subject + '\0' + record.folder + (before ? "" : record.decision);
    const auto [known, is_new] = seen.try_emplace(std::hash<std::string>()(key));
    if (is_new) {
      const auto was = before ? decide_again(record, *before) : record.decided();
      const auto now = decide_again(record, after);
      if (!was || !now) return;
      ++result.compared;
      if (was == now) return;
      known->second = result.changes.size();
      result.changes.push_back(
          {.subject = lint::with_secrets_masked(subject), .before = *was, .after = *now});
    }
    if (const std::optional<std::size_t> index = known->second) ++result.changes[*index].count;
  });
  std::ranges::stable_sort(result.changes, std::greater{}, [](const LoggedChange& change) {
    return std::pair(change.is_looser(), change.count);
  });
  result.damaged_lines = log.damaged_lines();
  return result;
}

}  // namespace vaultc::engine
