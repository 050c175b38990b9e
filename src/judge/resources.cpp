#include "base/path.hpp"
#include "base/text.hpp"
#include "judge/trial.hpp"
#include "programs/remotes.hpp"

namespace vaultc::judge {
namespace {

bool is_stream(std::string_view path) {
  return is_listed("/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero", path) ||
         (parent_path(path) == "/dev/fd" && std::ranges::all_of(base_name(path), is_digit));
}

bool is_temporary(std::string_view path) {
  return std::ranges::any_of(split_words("/tmp /var/tmp /dev/shm /private/tmp"),
                             [&](std::string_view folder) { return is_within(path, folder); });
}

}  // namespace

void Trial::note_resources(std::size_t index, const Invocation& invocation,
                           const Folders& folders) {
  for (auto& remote : remotes_of(invocation.readings().back()))
    remotes_.emplace_back(index, std::move(remote));
  if (!court_.surroundings.unconfined) return;
  for (const Word& word : invocation.words().subspan(1)) {
    // A path may follow `=` or `@`, as in `--file=PATH` and `curl -d @PATH`.
    const std::size_t mark = word.text.find_last_of("=@");
    for (const std::string& text :
         {word.text, mark == std::string::npos ? "" : word.text.substr(mark + 1)}) {
      if (!text.empty())
        paths_.push_back(
            {.index = index, .path = {.text = text}, .folders = folders, .is_operand = true});
    }
  }
}

void Trial::check_known_path(const PathUse& use, const std::string& path) {
  const std::string normal = normal_path(path, "/");
  if (is_stream(normal)) return;
  const bool writes = use.access == access::Access::write;
  const access::Ruling ruling = court_.surroundings.paths(path, use.access, verdict_.conditions);
  const std::string action = (use.is_operand ? "names "
                              : writes       ? "writes "
                                             : "reads ") +
                             shorten(normal);
  if (ruling.decision != Decision::allow && !ruling.rules.empty()) {
    return add_reason(use.index, {.kind = Reason::Kind::path,
                                  .decision = use.is_operand ? Decision::prompt : ruling.decision,
                                  .message = action,
                                  .access_rule = ruling.rules[0]});
  }
  const bool is_outside =
      writes && !is_within(normal, court_.surroundings.workspace) && !is_temporary(normal);
  const bool is_operand_hidden = ruling.decision != Decision::allow &&
                                 (!use.is_operand || use.path.text.find_first_of("/.") == 0);
  if (is_outside || is_operand_hidden) {
    add_reason(use.index, {.kind = Reason::Kind::path,
                           .decision = Decision::prompt,
                           .message = action + (is_outside ? ", outside the workspace"
                                                           : ", which the policy does not grant")});
  }
}

void Trial::check_paths() {
  // Writing to `/dev/stdin` opens afresh whatever file was given for reading.
  const bool reopens_input = std::ranges::any_of(paths_, [](const PathUse& use) {
    if (use.access != access::Access::write) return false;
    const std::string path = normal_path(use.path.text, "/dev");  // the script may have moved there
    return path == "/dev/stdin" ||
           (parent_path(path) == "/dev/fd" && !is_listed("1 2", base_name(path)));
  });
  for (PathUse& use : paths_) {
    if (reopens_input && !use.is_operand) use.access = access::Access::write;
    check_path(use);
  }
}

void Trial::check_path(const PathUse& use) {
  const std::string& text = use.path.text;
  if (!use.is_operand && (text.starts_with("/dev/tcp/") || text.starts_with("/dev/udp/"))) {
    remotes_.emplace_back(use.index,
                          access::Endpoint::parse(replace_all(text.substr(9), "/", ":")));
    return add_reason(use.index, {.kind = Reason::Kind::host,
                                  .decision = Decision::prompt,
                                  .message = "opens a connection"});
  }
  if (!court_.surroundings.paths) return;
  if (!use.path.is_known() ||
      (use.folders.may_be_elsewhere && !is_absolute(text) && !use.is_operand)) {
    add_reason(use.index, {.kind = Reason::Kind::path,
                           .decision = Decision::prompt,
                           .message = "redirects to a path that is not known until run time"});
    if (!use.path.is_known()) return;
  }
  if (is_absolute(text)) return check_known_path(use, text);
  for (const std::string& folder : use.folders.known)
    check_known_path(use, child_path(folder, text));
}

void Trial::check_remotes() {
  if (remotes_.empty()) return;
  const access::Hosts hosts = hosts_under(court_.policy, verdict_.conditions);
  const auto is_restriction = [](const access::HostEntry& entry) {
    return entry.decision != Decision::allow;
  };
  const bool has_rules = !hosts.entries.empty() || !hosts.catch_alls.empty();
  const bool allows_all = hosts.fallback.joined() == Decision::allow &&
                          std::ranges::none_of(hosts.entries, is_restriction);
  for (const auto& [index, remote] : remotes_) {
    const std::string action =
        "connects to " + (remote ? remote->text() : "a host that is not known until run time");
    if (!has_rules) {
      add_reason(index,
                 {.kind = Reason::Kind::note,
                  .message = action + ", but no host rule applies, so the sandbox has no network"});
    } else if (!remote) {
      if (!allows_all)
        add_reason(index,
                   {.kind = Reason::Kind::host, .decision = Decision::prompt, .message = action});
    } else if (const access::Ruling ruling = hosts.decide(*remote); ruling.rules.empty()) {
      // The sandbox's own loopback is free.
      if (!access::is_localhost(remote->host))
        add_reason(index, {.kind = Reason::Kind::host,
                           .decision = ruling.decision,
                           .message = action + ", which no rule allows"});
    } else {
      add_reason(index, {.kind = Reason::Kind::host,
                         .decision = ruling.decision,
                         .message = action,
                         .access_rule = ruling.rules[0]});
    }
  }
}

}  // namespace vaultc::judge
