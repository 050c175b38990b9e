#include "backends/bwrap/bwrap.hpp"

#include <map>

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

class Layout {
 public:
  explicit Layout(const plan::Plan& plan) : plan_(plan) {
    const Place& root = plan.places.front();
    put({.kind = !root.can(Access::read)   ? Kind::hidden_folder
                 : root.can(Access::write) ? Kind::writable
                                           : Kind::read_only,
         .path = "/"});
    put({.kind = Kind::devices, .path = "/dev"});
    put({.kind = Kind::processes, .path = "/proc"});
  }

  void add(const Place& place) {
    if (place.path == "/") return;
    const Kind around = kind_at(place.path);
    const bool is_folder = place.kind == FileKind::folder || place.kind == FileKind::missing;
    const bool is_socket = place.kind == FileKind::socket;
    const bool is_reachable = is_socket ? place.can(Access::connect) : place.can(Access::read);
    Kind kind = !is_reachable              ? (is_folder ? Kind::hidden_folder : Kind::hidden_file)
                : place.can(Access::write) ? Kind::writable
                                           : Kind::read_only;
    if (place.backing == plan::Backing::temporary && !is_granted(place, place.path)) {
      return put({.kind = kind == Kind::writable ? Kind::temporary : Kind::hidden_folder,
                  .path = place.path});
    }

    if (around == Kind::devices && is_reachable) {
      if (is_standard_device(place.path) || !is_granted(place, "/dev")) return;
      kind = Kind::device;
    } else if (around == Kind::processes) {
      if (is_reachable || is_digit(place.path[std::min(place.path.size(), std::size("/proc"))]))
        return;
    } else if (around == Kind::temporary || around == Kind::hidden_folder) {
      if (!is_reachable ||
          (around == Kind::temporary && !is_granted(place, plan_.temporary_folder)))
        return;
    }
    if (kind == around) return;
    const bool may_be_absent =
        place.kind == FileKind::missing && place.backing == plan::Backing::host;
    if (may_be_absent && !is_reachable) return;
    put({.kind = kind, .path = place.path, .may_be_absent = may_be_absent});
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
    if (shows_host(kind_at(file.path)) && plan_.files.allowed(file.path).has(Access::read))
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

  // Being readable is not enough to bring the host's file into a folder that is private.
  bool is_granted(const Place& place, std::string_view private_folder) const {
    return std::ranges::any_of(
        plan_.files.covering(place.path), [&](const access::PathEntry* entry) {
          const bool is_own_grant = entry->standing == access::Standing::base &&
                                    entry->pattern.root != plan_.workspace &&
                                    (entry->pattern.root == plan_.temporary_folder ||
                                     is_standard_device(entry->pattern.root));
          return entry->decision == access::Decision::allow &&
                 entry->standing != access::Standing::raise_only && !is_own_grant &&
                 is_within(entry->pattern.root, private_folder);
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
  switch (mount.kind) {
    case Kind::read_only: return bind(options.staged ? "--bind" : "--ro-bind", path);
    case Kind::writable: return bind("--bind", path);
    case Kind::device: return bind("--dev-bind", path);
    case Kind::hidden_file: return bind("--ro-bind", "/dev/null");  // which cannot be opened there
    case Kind::hidden_folder:
      if (path != "/")
        out.insert(out.end(), {"--perms", mount.has_children ? "0111" : "0000", "--tmpfs", path});
      return;
    case Kind::temporary: out.insert(out.end(), {"--perms", "1777", "--tmpfs", path}); return;
    case Kind::devices: out.insert(out.end(), {"--dev", path}); return;
    case Kind::processes:
      if (!options.fresh_proc) return bind("--ro-bind", path);
      out.insert(out.end(), {"--proc", path});
      if (options.may_be_root) out.insert(out.end(), {"--remount-ro", path});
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

}  // namespace

std::vector<Mount> mounts(const plan::Plan& plan, const Options& options) {
  Layout layout(plan);
  for (const Place& place : plan.places) layout.add(place);
  for (const plan::Link& link : plan.links) layout.add_link(link);
  for (const std::string& socket : options.hidden_sockets) layout.hide_socket(socket);
  for (const PrivateFile& file : options.private_files) layout.add_private_file(file);
  return std::move(layout).finish();
}

bool is_stageable(const Mount& mount) {
  return mount.on_host_tree && (shows_host(mount.kind) || mount.kind == Kind::hidden_file ||
                                (mount.kind == Kind::hidden_folder && !mount.has_children));
}

std::vector<std::string> arguments(const plan::Plan& plan, std::span<const Mount> mounts,
                                   const Options& options) {
  std::vector<std::string> out = {"--unshare-user",
                                  "--unshare-pid",
                                  "--unshare-ipc",
                                  "--unshare-uts",
                                  "--die-with-parent",
                                  "--cap-drop",
                                  "ALL"};
  if (options.own_network) out.emplace_back("--unshare-net");
  for (const Mount& mount : mounts) {
    if (!options.staged || !is_stageable(mount)) add_arguments(out, mount, options);
  }
  for (const Mount& mount : mounts) {
    if (mount.kind == Kind::hidden_folder && !(options.staged && is_stageable(mount)))
      out.insert(out.end(), {"--remount-ro", mount.path});
  }
  out.insert(out.end(), {"--chdir", plan.working_folder});
  return out;
}

plan::FidelityReport fidelity(const plan::Plan& plan, bool with_gateway,
                              std::span<const PrivateFile> private_files) {
  using plan::Fidelity;
  std::vector<std::string> replaced;
  if (with_gateway) replaced = {"/etc/hosts", "/etc/resolv.conf"};
  for (const PrivateFile& file : private_files) replaced.push_back(file.path);
  return grade_rules(plan, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (rule.kind == plan::RuleKind::host) {
      return with_gateway || rule.rule->decision == access::Decision::forbidden
                 ? plan::Grade{}
                 : plan::Grade{Fidelity::stricter,
                               "without the gateway that `run` starts, the network is off"};
    }
    if (rule.kind != plan::RuleKind::path)
      return {Fidelity::not_enforced, "bubblewrap confines only files and the network"};
    for (const access::PathEntry* entry : rule.paths) {
      if (entry->decision == access::Decision::allow || entry->access.has(Access::read)) continue;
      if (entry->access.has(Access::execute))
        return {Fidelity::not_enforced, "a mount cannot stop execution here; Landlock does"};
      const Place* place = plan.place_of(entry->pattern.root);
      if (!entry->access.has(Access::write) &&
          (place == nullptr || place->kind != FileKind::socket))
        return {Fidelity::at_launch, "it covers the sockets that exist at launch"};
    }
    for (const std::string& path : replaced) {
      if (lets_write(plan, rule, path))
        return {Fidelity::stricter, "the command sees a read-only copy of " + path};
    }
    return grade_at_launch(plan, rule);
  });
}

}  // namespace vaultc::bwrap
