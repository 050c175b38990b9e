#include "engine/policies/trust_review.hpp"

#include "engine/policies/policy_search.hpp"
#include "engine/workspace.hpp"

namespace vaultc::engine {
namespace {

load::Discovered accepted_version(Options options, const compile::ProjectContext& context) {
  options.load.print = load::print_nothing;
  try {
    options.trust = load::Trust::as_accepted;
    return find_policy(options, context);
  } catch (const Error&) {
    // Trusting again is the remedy for a record that is damaged, so everything is shown as new.
    options.trust = load::Trust::left_out;
    return find_policy(options, context);
  }
}

std::vector<FileChange> file_changes(const load::Snapshot& before, const load::Snapshot& after) {
  std::vector<FileChange> changes;
  for (const auto& [path, content] : after.files) {
    const auto old = before.files.find(path);
    if (old == before.files.end()) {
      changes.push_back({.kind = FileChange::Kind::added, .path = path});
    } else if (old->second != content) {
      changes.push_back({.kind = FileChange::Kind::changed, .path = path});
    }
  }
  for (const auto& [path, content] : before.files) {
    if (!after.files.contains(path))
      changes.push_back({.kind = FileChange::Kind::removed, .path = path});
  }
  return changes;
}

}  // namespace

TrustReview review_trust(Options options) {
  const compile::ProjectContext context = find_context(options);
  options.trust = load::Trust::under_review;
  load::Discovered after = find_policy(options, context);
  const load::Discovered before = accepted_version(options, context);

  TrustReview review{
      .project = context.workspace,
      .home = context.home,
      .has_record = load::TrustRecord(context.workspace, context.home).exists(),
      .files = file_changes(before.snapshot, after.snapshot),
      .decisions = lint::diff(before.loader->policy(), after.loader->policy(), context),
      .snapshot = std::move(after.snapshot)};
  if (after.workspace != before.workspace)
    review.settings.push_back({.name = "workspace", .value = after.workspace});
  if (after.audit_log != before.audit_log)
    review.settings.push_back({.name = "audit_log", .value = after.audit_log});
  return review;
}

void grant_trust(const TrustReview& review) {
  const load::TrustRecord record(review.project, review.home);
  if (review.has_policy()) {
    record.write(review.snapshot);
  } else {
    record.remove();
  }
}

bool revoke_trust(const compile::ProjectContext& context) {
  return load::TrustRecord(context.workspace, context.home).remove();
}

}  // namespace vaultc::engine
