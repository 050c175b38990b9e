#include "backends/bwrap/bwrap.hpp"

#include <map>

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::bwrap {
namespace {

using access::Access;
using plan::Place;
using Kind = Mount::Kind;

bool shows_host(Kind kind) { return kind == Kind::read_only || kind == Kind::writable; }

// What `--dev` provides.
bool is_standard_device(std::string_view path) {
  return parent_path(path) == "/dev" &&
         is_listed("null zero full random urandom tty ptmx pts shm", base_name(path));
}

// The sandbox has processes of its own, whose folders do not exist until it starts.
bool is_of_a_process(std::string_view path) {
  constexpr std::string_view proc = "/proc/";
  if (!path.starts_with(proc)) return false;
  const std::string_view name = split(path.substr(proc.size()), '/').front();
  return is_digit(name.front()) || is_listed("self thread-self", name);
}

bool has_written_rule(const Place& place) {
  return std::ranges::any_of(place.rules,
                             [](const access::RuleRef& rule) { return rule->is_written(); });
}

bool has_written_restriction(const plan::Plan& plan, std::string_view path) {
  return std::ranges::any_of(plan.files.covering(path), [](const access::PathEntry* entry) {
    return entry->rule->is_written() && entry->restricts(Access::write);
  });
}

Kind hidden_kind(const Place& place) {
  const bool is_folder = place.kind == FileKind::folder || place.kind == FileKind::missing;
  return is_folder ? Kind::hidden_folder : Kind::hidden_file;
}

Kind kind_for(const Place& place) {
  const Access needed = place.kind == FileKind::socket ? Access::connect : Access::read;
  if (!place.can(needed)) return hidden_kind(place);
  if (place.backing == plan::Backing::scratch) return Kind::scratch;
  return place.can(Access::write) ? Kind::writable : Kind::read_only;
}

class Layout {
 public:
  explicit Layout(const plan::Plan& plan) : plan_(plan) {
    put({.kind = kind_for(plan.places.front()), .path = "/"});
    put({.kind = Kind::devices, .path = "/dev"});
    put({.kind = Kind::processes,
         .path = "/proc",
         .is_read_only = has_written_restriction(plan, "/proc")});
  }

  void add(const Place& place) {
    if (place.path == "/") return;
    const Kind around = kind_at(place.path);
    if (plan::is_private(plan_, place.path)) return add_private(place, around);
    if (around == Kind::processes) return add_in_proc(place);

    Kind kind = kind_for(place);
    if (kind == Kind::scratch && place.kind != FileKind::folder) return;
    const bool is_reachable = shows_host(kind) || kind == Kind::scratch;
    if (around == Kind::devices && is_reachable) {
      if (is_standard_device(place.path) || !is_granted_device(place)) return;
      kind = Kind::device;
    }
    if (kind == around || (around == Kind::hidden_folder && !is_reachable)) return;
    const bool may_be_absent =
        place.kind == FileKind::missing && place.backing == plan::Backing::host;
    if (may_be_absent && !is_reachable) return;
    put({.kind = kind,
         .path = place.path,
         .may_be_absent = may_be_absent,
         .reads_as_empty = place.reads_as_empty});
  }

  void add_link(const plan::Link& link) {
    const Kind around = kind_at(link.path);
    if (around == Kind::hidden_folder || around == Kind::temporary)
      put({.kind = Kind::link, .path = link.path, .target = link.target});
  }

  void hide_socket(const std::string& path) {
    if (shows_host(kind_at(path)) && !plan_.files.allowed(path).has(Access::connect))
      put({.kind = Kind::hidden_file, .path = path});
  }

  void add_private_file(const PrivateFile& file) {
    const Kind around = kind_at(file.path);
    const bool is_visible = shows_host(around) && plan_.files.allowed(file.path).has(Access::read);
    if (is_visible || around == Kind::devices)
      put({.kind = Kind::private_file, .path = file.path, .descriptor = file.descriptor});
  }

  std::vector<Mount> finish() && {
    std::vector<std::string> guarded;
    for (const auto& [path, mount] : mounts_) {
      if (mount.kind != Kind::writable) guarded.push_back(path);
    }
    for (const std::string& inner : guarded) {
      for (std::string_view path = inner; (path = parent_path(path)) != "/";) {
        if (kind_at(path) == Kind::writable && !mounts_.contains(path))
          put({.kind = Kind::writable,
               .path = std::string(path),
               .may_be_absent = mounts_.at(inner).may_be_absent});
      }
    }
    std::vector<Mount> all;
    for (auto& [path, mount] : mounts_) {
      if (path == "/") continue;
      Mount& parent = mount_at(parent_path(path));
      parent.has_children = true;
      mount.on_host_tree = shows_host(parent.kind);
    }
    for (auto& [path, mount] : mounts_) all.push_back(std::move(mount));
    return all;
  }

 private:
  void put(const Mount& mount) { mounts_[mount.path] = mount; }

  Mount& mount_at(std::string_view path) {
    while (!mounts_.contains(path)) path = parent_path(path);
    return mounts_.find(path)->second;
  }
  Kind kind_at(std::string_view path) { return mount_at(path).kind; }

  // Nothing here is the host's, so a restricted name is held by an empty mount, even a missing one.
  void add_private(const Place& place, Kind around) {
    const bool is_writable = place.can(Access::write);
    if (place.path == plan_.temporary_folder)
      return put({.kind = is_writable ? Kind::temporary : Kind::hidden_folder, .path = place.path});
    if (is_writable || around != Kind::temporary || !has_written_rule(place)) return;
    put({.kind = hidden_kind(place), .path = place.path});
    for (std::string_view above = parent_path(place.path); !mounts_.contains(above);
         above = parent_path(above))
      put({.kind = Kind::temporary, .path = std::string(above)});
  }

  void add_in_proc(const Place& place) {
    if (place.path == "/proc" || is_of_a_process(place.path) || place.kind == FileKind::missing)
      return;
    if (!place.can(Access::read)) {
      put({.kind = hidden_kind(place), .path = place.path});
    } else if (!place.can(Access::write) && has_written_restriction(plan_, place.path)) {
      put({.kind = Kind::read_only, .path = place.path});
    }
  }

  // Being readable is not enough to bring in one of the host's devices.
  bool is_granted_device(const Place& place) const {
    return is_opened_in_each_version(
        plan_.files.covering(place.path), [](const access::PathEntry& entry) {
          const bool is_own_grant =
              entry.standing == access::Standing::base && is_standard_device(entry.pattern.root);
          return !is_own_grant && is_within(entry.pattern.root, "/dev");
        });
  }

  const plan::Plan& plan_;
  std::map<std::string, Mount, std::less<>> mounts_;
};

void add_arguments(std::vector<std::string>& out, const Mount& mount, const Options& options) {
  const std::string& path = mount.path;
  const auto bind = [&](const std::string& flag, const std::string& source) {
    out.insert(out.end(), {flag + (mount.may_be_absent ? "-try" : ""), source, path});
  };
  const auto new_folder = [&](const char* mode) {
    if (options.sets_modes) out.insert(out.end(), {"--perms", mode});
    out.insert(out.end(), {"--tmpfs", path});
  };
  switch (mount.kind) {
    case Kind::read_only: return bind("--ro-bind", path);
    case Kind::writable: return bind("--bind", path);
    case Kind::device: return bind("--dev-bind", path);
    case Kind::hidden_file:  // a device can be opened only through `--dev-bind`
      return bind(mount.reads_as_empty ? "--dev-bind" : "--ro-bind", "/dev/null");
    case Kind::hidden_folder:
      if (path != "/") new_folder(mount.has_children ? "0111" : "0000");
      return;
    case Kind::scratch: return bind("--bind", mount.source);
    case Kind::temporary:
      if (!mount.source.empty()) return bind("--bind", mount.source);
      return new_folder("1777");
    case Kind::devices: out.insert(out.end(), {"--dev", path}); return;
    case Kind::processes:
      if (!options.fresh_proc) return bind("--ro-bind", path);
      out.insert(out.end(), {"--proc", path});
      if (options.may_be_root || mount.is_read_only) out.insert(out.end(), {"--remount-ro", path});
      return;
    case Kind::link: out.insert(out.end(), {"--symlink", mount.target, path}); return;
    case Kind::private_file:
      out.insert(out.end(), {"--ro-bind-data", std::to_string(mount.descriptor), path});
      return;
  }
}

// Whether `rule` is what lets the command write the host's file at `path`.
bool lets_write(const plan::Plan& plan, const plan::PlannedRule& rule, const std::string& path) {
  const access::Ruling ruling = plan.files.decide(path, Access::write);
  return ruling.decision == access::Decision::allow && contains(ruling.rules, rule.rule);
}

bool may_cover_a_process(const access::PathPattern& pattern) {
  if (pattern.root != "/proc") return is_of_a_process(pattern.root);
  if (!pattern.is_glob()) return false;
  const std::string& first = pattern.globs.front();
  const bool starts_with_wildcard = has_wildcard(first.substr(0, 1));
  return starts_with_wildcard || is_digit(first.front()) || glob_matches(first, "self") ||
         glob_matches(first, "thread-self");
}

// What the sandbox's own `/proc`, `/dev` and temporary folder do to an entry.
plan::Grade grade_own_folders(const plan::Plan& plan, const access::PathEntry& entry) {
  using plan::Fidelity;
  const std::string& root = entry.pattern.root;
  if (entry.decision == access::Decision::allow) {
    if (is_within(root, "/proc") && entry.grants(Access::write))
      return {Fidelity::stricter, "the sandbox has a /proc of its own"};
    return {};
  }
  if (may_cover_a_process(entry.pattern))
    return {Fidelity::not_enforced, "no mount can cover the folders of processes yet to start"};
  if (root == "/proc" && !entry.pattern.is_glob() && entry.restricts(Access::read))
    return {Fidelity::not_enforced, "the sandbox needs /proc to start"};
  if (is_within(root, "/dev") && !entry.restricts(Access::read) && entry.restricts(Access::write))
    return {Fidelity::not_enforced, "a mount cannot stop writes to a device"};
  const bool has_own_exception =
      std::ranges::any_of(entry.unless, [&](const access::PathPattern& exception) {
        return plan::is_private(plan, exception.root) || is_within(exception.root, "/proc");
      });
  if (has_own_exception)
    return {Fidelity::stricter, "`unless` opens nothing in the sandbox's own folders"};
  return {};
}

plan::Grade grade_access(const plan::Plan& plan, const access::PathEntry& entry) {
  using plan::Fidelity;
  if (entry.decision == access::Decision::allow || entry.access.has(Access::read)) return {};
  if (entry.access.has(Access::execute))
    return {Fidelity::not_enforced, "a mount cannot stop execution here; Landlock does"};
  if (entry.access.has(Access::write)) return {};
  const Place* place = plan.place_of(entry.pattern.root);
  const bool is_socket = place != nullptr && place->kind == FileKind::socket;
  if (!is_socket) return {Fidelity::at_launch, "it covers the sockets that exist at launch"};
  return {};
}

}  // namespace

std::vector<Mount> mounts(const plan::Plan& plan, const Options& options) {
  Layout layout(plan);
  for (const Place& place : plan.places) layout.add(place);
  for (const plan::Link& link : plan.links) layout.add_link(link);
  for (const std::string& socket : options.hidden_sockets) layout.hide_socket(socket);
  for (const PrivateFile& file : options.private_files) layout.add_private_file(file);
  return std::move(layout).finish();
}

// `/proc` waits for the sandbox's process namespace, and a private file is in a descriptor.
bool is_staged(const Mount& mount) {
  return !is_within(mount.path, "/proc") && mount.kind != Kind::private_file;
}

std::vector<std::string> arguments(const plan::Plan& plan, std::span<const Mount> mounts,
                                   const Options& options) {
  std::vector<std::string> out = {"--unshare-user", "--unshare-pid", "--unshare-ipc",
                                  "--unshare-uts"};
  if (options.dies_with_parent) out.emplace_back("--die-with-parent");
  out.insert(out.end(), {"--cap-drop", "ALL"});
  if (options.own_network) out.emplace_back("--unshare-net");
  // This keeps each mount's own flags, and the devices usable.
  if (options.staged) out.insert(out.end(), {"--dev-bind", staged_root, "/"});
  const auto is_left_to_make = [&](const Mount& mount) {
    return !options.staged || !is_staged(mount);
  };
  for (const Mount& mount : mounts) {
    if (is_left_to_make(mount)) add_arguments(out, mount, options);
  }
  for (const Mount& mount : mounts) {
    if (mount.kind == Kind::hidden_folder && is_left_to_make(mount))
      out.insert(out.end(), {"--remount-ro", mount.path});
  }
  out.insert(out.end(), {"--chdir", plan.working_folder});
  return out;
}

plan::FidelityReport fidelity(const plan::Plan& plan, bool with_gateway,
                              std::span<const PrivateFile> private_files, plan::Graded graded) {
  using plan::Fidelity;
  std::vector<std::string> replaced;
  if (with_gateway) replaced = {"/etc/hosts", "/etc/resolv.conf"};
  for (const PrivateFile& file : private_files) replaced.push_back(file.path);
  return grade_rules(plan, graded, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (plan::is_about_network(rule.kind)) {
      return with_gateway || rule.rule->decision == access::Decision::forbidden
                 ? plan::Grade{}
                 : plan::Grade{Fidelity::stricter,
                               "without the gateway that `run` starts, the network is off"};
    }
    if (rule.kind != plan::RuleKind::path)
      return {Fidelity::not_enforced, "bubblewrap confines only files and the network"};
    plan::Grade grade;
    for (const access::PathEntry* entry : rule.paths) {
      grade = worse(grade, grade_access(plan, *entry));
      grade = worse(grade, grade_own_folders(plan, *entry));
    }
    for (const std::string& path : replaced) {
      if (lets_write(plan, rule, path))
        grade = worse(grade, {Fidelity::stricter, "the command sees a read-only copy of " + path});
    }
    return worse(grade, grade_at_launch(plan, rule));
  });
}

}  // namespace vaultc::bwrap
