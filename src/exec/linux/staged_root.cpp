#include "exec/linux/staged_root.hpp"

#include <fcntl.h>

#include "exec/linux/mounting.hpp"
#include "exec/linux/root_builder.hpp"

namespace vaultc::exec {

void stage_root(std::span<const bwrap::Mount> mounts) {
  using Kind = bwrap::Mount::Kind;
  const PlainMask mask;
  const std::string console = terminal_name();
  const Descriptor host(open("/", O_PATH | O_CLOEXEC));
  // It is built over `/proc`, the one folder from which nothing is copied. bubblewrap needs that,
  // so it moves away at the end.
  const Descriptor building_site = must_open(host.get(), "/proc");
  RootBuilder builder(host.get(), building_site.get());
  for (const bwrap::Mount& mount : mounts) {
    // What bubblewrap mounts needs its place now: a hidden folder will be read-only by then.
    if (mount.kind == Kind::processes) make_if_missing(builder.root(), "/proc", FileKind::folder);
    if (mount.kind == Kind::private_file && !mount.on_host_tree)
      make_if_missing(builder.root(), mount.path, FileKind::file);
    if (!is_staged(mount)) continue;
    if (mount.kind == Kind::devices) {
      add_devices(builder.root(), host.get());
      add_terminals(builder.root(), host.get(), console);
    } else if (!mount.source.empty()) {
      builder.add(mount, copy_of_tree(must_open(host.get(), mount.source).get(), plain_files));
    } else if (mount.kind == Kind::temporary) {
      builder.add(mount, new_tmpfs("1777"));
    } else {
      builder.add(mount);
    }
  }
  const Descriptor place(open(bwrap::staged_root, O_PATH | O_CLOEXEC));
  attach(std::move(builder).finish(), place.get(), bwrap::staged_root);
}

}  // namespace vaultc::exec
