#include "engine/advice/advice.hpp"

#include "base/format.hpp"
#include "base/rough_words.hpp"
#include "base/text.hpp"
#include "engine/advice/registries.hpp"
#include "engine/advice/toolchain_caches.hpp"
#include "host/disk.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {
namespace {

using Weight = Advice::Weight;

constexpr std::uint16_t usual_ssh_port = 22;
constexpr std::uint16_t usual_https_port = 443;

constexpr std::string_view git_signing_verbs =
    "commit tag merge rebase cherry-pick revert am pull commit-tree";
constexpr std::string_view git_writing_verbs =
    "branch checkout switch push pull remote submodule worktree merge rebase reset restore stash";

constexpr std::string_view tracing_calls = "ptrace process_vm_readv process_vm_writev";
// Libraries try these to learn what the kernel can do. A refused `clone` asks for a namespace.
constexpr std::string_view probed_calls =
    "clone kcmp keyctl request_key userfaultfd memfd_secret move_pages migrate_pages statmount "
    "listmount open_tree open_tree_attr fsopen pidfd_getfd process_madvise process_mrelease "
    "adjtimex clock_adjtime sysfs ustat _sysctl lsm_get_self_attr lsm_list_modules file_setattr "
    "mount_setattr";
constexpr std::string_view privileged_calls =
    "mount umount2 pivot_root chroot move_mount fsopen fsconfig fsmount fspick mount_setattr "
    "swapon swapoff reboot acct settimeofday clock_settime sethostname setdomainname iopl ioperm "
    "vhangup init_module finit_module delete_module kexec_load kexec_file_load open_by_handle_at";

std::string with_justification(const std::string& reason, const access::RuleInfo& rule) {
  std::string_view why = rule.justification;
  if (why.ends_with('.')) why.remove_suffix(1);
  return why.empty() ? reason : format_text("{} ({})", reason, why);
}

std::string_view reason_for_default(const plan::Plan& plan, const std::string& path) {
  return plan.read_only_rule && is_within(path, plan.workspace)
             ? "the policy makes the workspace read-only"
             : "no rule grants it";
}

}  // namespace

Advice for_agent_itself(Advice advice, const std::string& name) {
  advice.allowance.reset();
  if (advice.remedy.starts_with("network_rule(") || advice.remedy.starts_with("path_rule("))
    advice.remedy = with_condition(std::move(advice.remedy), {name});
  if (advice.weight == Advice::Weight::refusal) advice.weight = Advice::Weight::doubtful;
  return advice;
}

std::string with_condition(std::string call, const std::vector<std::string>& words) {
  call.insert(call.size() - 1, ", when = " + starlark_list(words));
  return call;
}

std::string library_call(std::string_view module, std::string_view function,
                         std::string_view arguments) {
  return format_text(R"(load("@std//{0}.star", "{1}"); {1}({2}))", module, function, arguments);
}

Adviser::Adviser(const plan::Plan& plan, const host::Environment& environment)
    : plan_(plan),
      kinds_(plan, environment),
      ssh_agent_(environment.value("SSH_AUTH_SOCK").value_or("")),
      words_(rough_words(join(plan.command, " "))) {}

bool Adviser::runs(std::string_view programs, std::string_view verbs) const {
  const auto is_program = [&](const std::string& word) {
    return is_listed(programs, std::string_view(word).substr(word.rfind('/') + 1));
  };
  const auto is_verb = [&](const std::string& word) { return is_listed(verbs, word); };
  const auto program = std::ranges::find_if(words_, is_program);
  return program != words_.end() && (verbs.empty() || std::any_of(program, words_.end(), is_verb));
}

std::string Adviser::quoted(const std::string& path) const {
  const auto beneath = [&](const std::string& folder) {
    return literal_pattern(path.substr(folder.size() + 1));
  };
  if (is_within(parent_path(path), plan_.workspace))
    return starlark_quote(beneath(plan_.workspace));
  if (plan_.home != "/" && is_within(parent_path(path), plan_.home))
    return starlark_quote("~/" + beneath(plan_.home));
  return starlark_quote(literal_pattern(path));
}

std::string Adviser::grant_of(const std::string& path, access::Access access) const {
  const std::string target = path == ssh_agent_ ? R"("$SSH_AUTH_SOCK")" : quoted(path);
  return format_text(R"(path_rule({}, "{}"))", target, name_of(access));
}

Weight Adviser::weight_of(const plan::PathRefused& refused) const {
  if (refused.access == access::Access::connect)
    return is_optional_service(refused.path) ? Weight::probe : Weight::refusal;
  if (refused.access != access::Access::write) return Weight::refusal;
  const std::string_view name = base_name(refused.path);
  // A written rule on such a file is meant, and so is a command that names it.
  const auto names_it = [&](const std::string& word) {
    const std::string whole = word.starts_with("~/") ? plan_.home + word.substr(1) : word;
    return normal_path(whole, plan_.working_folder) == refused.path;
  };
  if ((refused.rule && refused.rule->is_written()) || std::ranges::any_of(words_, names_it))
    return Weight::refusal;
  if (is_optional_file(refused.path)) return Weight::probe;
  // Commands that only read take these locks if they can.
  const bool is_optional_lock =
      name.starts_with(".package-cache") ||
      (name == "index.lock" && !runs("git", "add rm mv") && !runs("git", git_signing_verbs) &&
       !runs("git", git_writing_verbs));
  // On the way to a log or a cache, in a home folder that has none yet.
  const bool is_first_folder =
      refused.kind == FileKind::missing && is_within(refused.path, plan_.home) && !runs("mkdir") &&
      (kinds_.is_wide(refused.path) || name == ".npm" || refused.path.ends_with("/.config/go"));
  return is_optional_lock || is_first_folder ? Weight::doubtful : Weight::refusal;
}

std::string Adviser::git_remedy(const plan::PathRefused& refused) const {
  const std::string& path = refused.path;
  const bool is_config =
      has_text(path, "/.git/") && is_listed("config config.lock", base_name(path));
  const bool installs_hooks =
      (has_text(path, "/.git/hooks") && runs("pre-commit pre_commit", "install uninstall")) ||
      ((is_config || has_text(path, "/.husky/_")) &&
       (runs("husky") || runs("npm pnpm yarn bun", "install i ci prepare")));
  if (installs_hooks) return library_call("tools", "git_hooks_install");
  // Git LFS notes there how it logs in, which `git_writes` does not cover.
  if (is_config && runs("git", "lfs")) {
    const std::string config = child_path(parent_path(path), "config");
    return with_condition(grant_of(config, access::Access::write), {"git", "lfs"});
  }
  if (is_config && runs("git", git_writing_verbs)) return library_call("git", "git_writes");

  const bool is_for_signing =
      has_text(path, "/.gnupg") || base_name(path) == "S.gpg-agent" || path == ssh_agent_;
  if (is_for_signing && runs("git", git_signing_verbs) && !runs("git", "pull push fetch"))
    return library_call("tools", "git_signing");

  const bool is_new_tree = !refused.rule && refused.kind == FileKind::missing &&
                           !is_within(path, plan_.workspace) && !kinds_.is_the_systems(path);
  if (!is_new_tree || !runs("git", "worktree") || !runs("worktree", "add")) return "";
  const std::string folder = kinds_.lasting_folder(path);
  return kinds_.is_wide(folder) ? "" : library_call("tools", "worktrees", quoted(folder));
}

std::string Adviser::library_remedy(const plan::PathRefused& refused) const {
  // No grant undoes a written restriction.
  if (refused.rule && refused.rule->is_written()) return "";
  if (std::string remedy = git_remedy(refused); !remedy.empty()) return remedy;
  if (refused.rule || refused.access != access::Access::write) return "";
  if (has_text(refused.path, "/chromium-headless") ||
      has_text(refused.path, "/google-chrome-headless"))
    return library_call("tools", "browser");
  for (const CacheGrant& grant : cache_grants()) {
    const std::string folder = child_path(plan_.home, grant.folder);
    const bool is_on_the_way = refused.kind == FileKind::missing && is_within(folder, refused.path);
    if ((is_on_the_way || is_within(refused.path, folder)) && runs(grant.programs, grant.verbs))
      return library_call(grant.module, grant.module);
  }
  return "";
}

Advice Adviser::on_restricted(const plan::PathRefused& refused) const {
  const access::RuleInfo& rule = *refused.rule;
  std::string reason = "the base profile protects it";
  if (rule.is_written())
    reason = rule.decision == access::Decision::prompt ? "it needs approval under " + rule.place()
                                                       : "it is restricted by " + rule.place();
  Advice advice{.reason = with_justification(reason, rule), .group = rule.place() + rule.summary};

  const access::PathEntry* restriction = nullptr;
  bool is_hidden = false;
  bool is_granted = false;
  std::size_t restrictions = 0;
  for (const access::PathEntry* entry : plan_.files.covering(refused.path)) {
    if (entry->rule == refused.rule) restriction = entry;
    if (entry->restricts(refused.access) && entry->rule != refused.rule) ++restrictions;
    is_hidden = is_hidden || entry->restricts(access::Access::read);
    is_granted =
        is_granted || (entry->decision == access::Decision::allow && entry->grants(refused.access));
  }
  if (is_hidden || guards_the_policy(rule) || restriction == nullptr || restrictions > 0 ||
      !is_granted)
    return advice;

  const bool is_short_lived =
      has_text(refused.path, "/.git/worktrees/") || has_text(refused.path, "/rebase-merge/");
  // A file is replaced by way of its folder, which is granted already.
  if (rule.is_written() && !is_passing_name(base_name(refused.path))) {
    advice.remedy = format_text("unless = [{}], on that rule", quoted(refused.path));
  } else if (!rule.is_written() && !restriction->pattern.is_glob() && !is_short_lived) {
    advice.remedy = grant_of(restriction->pattern.root, refused.access);
  }
  return advice;
}

Advice Adviser::on_ungranted(const plan::PathRefused& refused) const {
  const std::string& path = refused.path;
  Advice advice{.reason = std::string(reason_for_default(plan_, path))};
  const auto without_remedy = [&](std::string_view why) {
    advice.reason += format_text(", and {}", why);
    advice.group = advice.reason;
    return advice;
  };
  if (refused.access != access::Access::write) {
    if (kinds_.is_wide(path)) return without_remedy("this folder is too wide to grant");
    advice.remedy = grant_of(path, refused.access);
    return advice;
  }
  if (kinds_.is_the_systems(path) && base_name(path).starts_with(".s.PGSQL."))
    return without_remedy(
        "Postgres can do without: start it with `-k /tmp`, and its clients with PGHOST=/tmp");
  if (kinds_.is_the_systems(path)) return without_remedy("it belongs to the system");
  if (kinds_.runs_later(path)) return without_remedy("what is there runs outside the sandbox");

  const std::string target = kinds_.lasting_folder(path);
  if (kinds_.is_wide(target))
    return without_remedy("this folder is too wide to grant; grant the one inside that is needed");
  const bool is_itself = target == path;
  if (is_itself && (is_passing_name(base_name(path)) || refused.kind == FileKind::folder ||
                    refused.kind == FileKind::link))
    return without_remedy("the folder that holds it is too wide to grant");
  advice.remedy = grant_of(target, refused.access);
  // A grant makes what is missing as a folder, and does not cover the name in its parent.
  if (is_itself && refused.kind == FileKind::missing && !refused.is_new_folder)
    advice.reason += " (if it is to be a file, make it first)";
  if (is_itself && refused.is_new_folder && runs("mkdir") && !runs("mkdir", "-p -pv -vp --parents"))
    advice.reason += " (a grant makes the folder, so give `mkdir` -p)";
  if (is_itself && refused.kind == FileKind::file)
    advice.reason += " (a rule can let it be changed, but not replaced or removed)";
  return advice;
}

std::optional<Allowance> Adviser::allowance_for(const plan::PathRefused& refused) const {
  const bool writes = refused.access == access::Access::write;
  if (!writes && refused.access != access::Access::read) return std::nullopt;
  return narrowest_allowance(refused.path, writes, plan_.files, kinds_);
}

// A name that is refused at its lookup has no port yet.
std::uint16_t Adviser::likely_port(const access::Endpoint& subject) const {
  if (subject.port != 0) return subject.port;
  for (const std::string& word : words_) {
    const auto named = has_text(word, "://") ? programs::endpoint_of_url({.text = word})
                                             : access::Endpoint::parse(word);
    if (named && named->host == subject.host) return named->port;
  }
  return is_git_over_ssh(subject) || runs("ssh scp sftp") ? usual_ssh_port : usual_https_port;
}

std::optional<Allowance> Adviser::allowance_for(const plan::HostRefused& refused) const {
  using Cause = plan::HostRefused::Cause;
  if (refused.cause != Cause::no_rule && refused.cause != Cause::not_approved) return std::nullopt;
  const access::Endpoint endpoint{
      .host = refused.address.empty() ? refused.subject.host : refused.address,
      .port = likely_port(refused.subject)};
  // A command chooses the names that it looks up, and not each is a host's.
  if (!access::normal_host(endpoint.host)) return std::nullopt;
  const Allowance allowance{.kind = Allowance::Kind::host, .subject = endpoint.text()};
  return obstacle_to(allowance, plan_.hosts).empty() ? std::optional(allowance) : std::nullopt;
}

Advice Adviser::on(const plan::PathRefused& refused) const {
  const Weight weight = weight_of(refused);
  if (weight == Weight::probe) return {.weight = weight};
  Advice advice = refused.rule ? on_restricted(refused) : on_ungranted(refused);
  advice.weight = weight;
  if (std::string remedy = library_remedy(refused); !remedy.empty()) {
    advice.remedy = std::move(remedy);
    advice.group.clear();
    if (!refused.rule) advice.reason = reason_for_default(plan_, refused.path);
  }
  if (advice.group.empty()) advice.group = advice.remedy;
  if (!refused.objection.empty()) {
    advice.reason =
        format_text("this change is not known to be harmless, since {}{}", refused.objection,
                    advice.remedy.empty() ? "; ask the user to make it" : "");
    advice.group += refused.objection;
  }
  advice.allowance = allowance_for(refused);
  return advice;
}

Advice Adviser::on(const plan::CallRefused& refused) const {
  const std::string& name = refused.name;
  if (refused.rule)
    return {
        .reason = with_justification("it is forbidden by " + refused.rule->place(), *refused.rule),
        .group = name};
  Advice advice{.weight = is_listed(probed_calls, name) ? Weight::doubtful : Weight::refusal,
                .reason = "the base profile leaves it out"};
  if (is_listed(privileged_calls, name)) {
    advice.reason += ", and it needs privileges that no command has";
  } else if (is_listed(tracing_calls, name)) {
    advice.remedy = library_call("tools", "debugging");
  } else {
    advice.remedy = format_text("syscall_rule({})", starlark_quote(name));
  }
  advice.group = advice.remedy.empty() ? advice.reason : advice.remedy;
  return advice;
}

bool Adviser::is_git_over_ssh(const access::Endpoint& subject) const {
  if (!runs("git", "clone fetch pull push ls-remote")) return false;
  const auto is_its_address = [&](const std::string& word) {
    return (word.starts_with("ssh://") && has_text(word, subject.host + "/")) ||
           (!has_text(word, "://") && has_text(word, "@" + subject.host + ":"));
  };
  return subject.port == usual_ssh_port ||
         (subject.port == 0 && std::ranges::any_of(words_, is_its_address));
}

// npm looks for a newer npm whatever it was asked to do, and a browser calls on its maker.
bool Adviser::is_in_passing(const std::string& host) const {
  const auto names_it = [&](const std::string& word) { return has_text(word, host); };
  if (std::ranges::any_of(words_, names_it)) return false;
  const auto fetches = [&](const CacheGrant& grant) {
    return grant.programs == "npm" && runs(grant.programs, grant.verbs);
  };
  if (runs("npm"))
    return host.starts_with("registry.") && std::ranges::none_of(cache_grants(), fetches);
  return runs("chromium chrome google-chrome") &&
         (host.ends_with(".google.com") || host.ends_with(".googleapis.com") ||
          host.ends_with(".gvt1.com") || host.ends_with(".gstatic.com"));
}

// A hidden `~/.npmrc` reads as empty, so the manager turns to its default registry instead.
std::vector<std::string> Adviser::registries_missed_for(const std::string& name) const {
  constexpr std::size_t size_limit = std::size_t{1} << 16;
  if (!name.starts_with("registry.") || !runs("npm npx pnpm yarn bun")) return {};
  const std::string settings = host::locate(child_path(plan_.home, ".npmrc")).path;
  const plan::Place* place = plan_.place_of(settings);
  if (place == nullptr || !place->reads_as_empty) return {};
  std::vector<std::string> registries =
      registries_in(host::real_disk().read_up_to(settings, size_limit), true);
  if (contains(registries, name)) registries.clear();
  return registries;
}

Advice Adviser::on(const plan::HostRefused& refused) const {
  // A plain `*` only sets the default, so a rule on the host overrides it.
  plan::HostRefused by_default = refused;
  const auto is_cited = [&](const access::RuleRef& rule) {
    return rule->place() == refused.rule.place;
  };
  if (refused.cause == plan::HostRefused::Cause::not_approved &&
      std::ranges::any_of(plan_.hosts.catch_alls, is_cited))
    by_default.rule = {};
  Advice advice{.reason = reason_of(by_default), .remedy = remedy_of(by_default)};
  if (!advice.remedy.empty() && refused.address.empty() && is_git_over_ssh(refused.subject))
    advice.remedy = library_call("git", "git_over_ssh", starlark_quote(refused.subject.host));
  if (is_in_passing(refused.subject.host)) advice.weight = Weight::doubtful;
  advice.group = subject_of(refused) + advice.reason;
  const std::vector<std::string> missed = registries_missed_for(refused.subject.host);
  if (advice.remedy.empty() || missed.empty()) {
    advice.allowance = allowance_for(refused);
  } else {
    advice.reason = "~/.npmrc names another registry, but is hidden, since it may hold a token";
    advice.remedy = library_call("node", "node", "registries = " + starlark_list(missed));
  }
  return advice;
}

}  // namespace vaultc::engine
