// Grants that do what they say, but give away most of what the sandbox is for. Paths are taken by
// their text, so that a policy gets the same notes on every machine.

#include "base/format.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"
#include "lint/path_tables.hpp"
#include "lint/samples.hpp"
#include "lint/start_up_files.hpp"

namespace vaultc::lint {
namespace {

using access::Access;
using access::PathEntry;

struct Danger {
  std::string message;
  std::string fix;
};

constexpr std::string_view container_sockets =
    "/var/run/docker.sock /run/docker.sock /run/podman/podman.sock /run/containerd/containerd.sock";
constexpr std::string_view system_start_up_files =
    "/etc/profile /etc/profile.d /etc/bash.bashrc /etc/cron.d /etc/systemd /usr/local/bin /usr/bin";
// These lie among credentials, and are none.
constexpr std::string_view public_files =
    "*.pub known_hosts* allowed_signers pubring.* trustdb.gpg gpg.conf common.conf";

bool overlaps(const PathEntry& grant, const std::string& path) {
  return grant.pattern.covers(path) || is_within(grant.pattern.root, path);
}

bool opens_container_socket(const PathEntry& grant) {
  const std::string text = grant.pattern.text();
  return std::ranges::any_of(split_words(container_sockets), [&](std::string_view socket) {
    return base_name(text) == base_name(socket) ||
           (grant.grants(Access::connect) && grant.pattern.covers(socket));
  });
}

bool is_public(const PathEntry& grant) {
  const std::string text = grant.pattern.text();
  return !grant.grants(Access::write) &&
         (text.ends_with("/.ssh/config") ||
          std::ranges::any_of(split_words(public_files), [&](std::string_view glob) {
            return glob_matches(glob, base_name(text));
          }));
}

class PathDangers {
 public:
  PathDangers(const access::Files& files, std::string home)
      : files_(files), home_(std::move(home)) {}

  std::optional<Danger> of(const PathEntry& grant) const {
    if (opens_container_socket(grant))
      return Danger{.message = "whoever can use this socket controls the whole machine",
                    .fix = "let single commands out with unconfined_rule(), which asks first"};
    if (std::optional<Danger> danger = of_lifting(grant)) return danger;
    if (grant.is_scratch) return std::nullopt;
    // A glob's pattern covers what is in the folder, and not the folder itself.
    if (grant.pattern.covers(child_path(home_, "any-name/any-file")))
      return Danger{.message = "this grants the whole home folder",
                    .fix = "grant the folders that are needed; `vaultc learn` finds them"};
    if (const std::optional<std::string> file = start_up_file_in(grant)) return runs_later(*file);
    return std::nullopt;
  }

 private:
  std::string shown(const std::string& path) const {
    return shorten(is_within(path, home_) ? "~" + path.substr(home_.size()) : path);
  }

  Danger runs_later(const std::string& path) const {
    return {.message = format_text("this lets commands change `{}`, which runs outside the sandbox",
                                   shown(path)),
            .fix = "grant a narrower path, or make the grant `scratch = True`"};
  }

  std::optional<Danger> of_lifting(const PathEntry& grant) const {
    // A protection that a grant lifts covers the grant's root, unless both are the same glob.
    std::vector<const PathEntry*> around = files_.covering(grant.pattern.root);
    std::ranges::copy(files_.covering(sample_path(grant.pattern)), std::back_inserter(around));
    for (const PathEntry* protection : around) {
      if (!lifts(grant, *protection, files_.style())) continue;
      if (protection->restricts(Access::read) && !is_public(grant))
        return Danger{.message = format_text("this opens `{}`, which is hidden for its secrets",
                                             shown(protection->pattern.text())),
                      .fix = "use credential_rule(), with which no command sees the secret"};
      if (grant.grants(Access::write))
        return Danger{
            .message = format_text("this lets commands change `{}`, which decides what runs later",
                                   shown(protection->pattern.text())),
            .fix = "have a person make such changes"};
    }
    return std::nullopt;
  }

  std::optional<std::string> start_up_file_in(const PathEntry& grant) const {
    if (!grant.grants(Access::write)) return std::nullopt;
    for (const std::string_view name : split_words(start_up_files)) {
      if (const std::string path = home_ + std::string(name); overlaps(grant, path)) return path;
    }
    for (const std::string_view name : split_words(system_start_up_files)) {
      if (const std::string path(name); overlaps(grant, path)) return path;
    }
    return std::nullopt;
  }

  const access::Files& files_;
  std::string home_;
};

void check_path_grants(Inspection& inspection) {
  policy::Policy grants{.conditions = inspection.policy.conditions};
  std::map<access::RuleId, Span> unreported;
  for (const policy::PathRule& rule : inspection.policy.paths) {
    if (rule.decision != policy::Decision::allow || rule.call.source->is_embedded()) continue;
    policy::PathRule& copy = grants.paths.emplace_back(rule);
    if (is_within(copy.path, "$HOME")) copy.path.replace(0, std::string_view("$HOME").size(), "~");
    unreported.emplace(rule.id, rule.call);
  }
  if (unreported.empty()) return;
  // The workspace is granted anyway, wherever it is, so it must not seem to be the home folder.
  compile::ProjectContext context = inspection.settings.context;
  if (is_within(context.home, context.workspace))
    context.working_folder = context.workspace = child_path(context.home, "project");
  const access::Files files = PathTables::by_text(context).table(grants, load::base_profile());
  const PathDangers dangers(files, context.home);
  for (const PathEntry& entry : files.entries()) {
    if (entry.standing != access::Standing::trusted || !unreported.contains(entry.rule->id))
      continue;
    if (std::optional<Danger> danger = dangers.of(entry)) {
      inspection.report(unreported.extract(entry.rule->id).mapped(), ErrorCode::dangerous_grant,
                        std::move(danger->message), std::move(danger->fix));
    }
  }
}

bool is_every_host(const access::HostPattern& host) {
  return host.kind == access::HostPattern::Kind::any ||
         (host.kind == access::HostPattern::Kind::block && host.text().ends_with("/0"));
}

}  // namespace

void check_dangerous_grants(Inspection& inspection) {
  check_path_grants(inspection);
  for (const policy::HostRule& rule : inspection.policy.hosts) {
    if (rule.decision == policy::Decision::allow && is_every_host(rule.host))
      inspection.report(rule.call, ErrorCode::dangerous_grant,
                        "this lets commands send whatever they can read to any host",
                        "name the hosts, or use \"prompt\"");
  }
  for (const policy::CommandRule& rule : inspection.policy.unconfined) {
    if (rule.decision == policy::Decision::allow)
      inspection.report(rule.call, ErrorCode::dangerous_grant,
                        "this runs a command outside the sandbox, and asks nobody",
                        "use \"prompt\"");
  }
}

}  // namespace vaultc::lint
