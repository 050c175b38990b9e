#include "exec/linux/namespaces.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <unistd.h>

#include <set>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/linux/channel.hpp"
#include "exec/linux/netlink.hpp"
#include "gateway/sockets.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::exec {
namespace {

void write_setting(const char* path, std::string_view value) {
  const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  if (!file || !write_all(file.get(), value)) throw_system_error(std::string("write ") + path);
}

bool change_mount(const std::string& path, std::uint64_t set, std::uint64_t clear,
                  unsigned flags = AT_RECURSIVE) {
  mount_attr change{.attr_set = set, .attr_clr = clear};
  return mount_setattr(AT_FDCWD, path.c_str(), flags, &change, sizeof change) == 0;
}

void stage(const bwrap::Mount& wanted) {
  using Kind = bwrap::Mount::Kind;
  const char* path = wanted.path.c_str();
  const int failed = wanted.kind == Kind::hidden_folder ? mount("tmpfs", path, "tmpfs", 0, "mode=0")
                     : wanted.path == "/"
                         ? 0
                         : mount(wanted.kind == Kind::hidden_file ? "/dev/null" : path, path,
                                 nullptr, MS_BIND | MS_REC, nullptr);
  if (failed != 0) throw_system_error("mount " + wanted.path);
  if (wanted.kind != Kind::writable) {
    if (!change_mount(wanted.path,
                      MOUNT_ATTR_RDONLY | (wanted.kind == Kind::hidden_file ? MOUNT_ATTR_NODEV : 0),
                      0))
      throw_system_error("protect " + wanted.path);
  } else if (!change_mount(wanted.path, 0, MOUNT_ATTR_RDONLY)) {
    change_mount(wanted.path, 0, MOUNT_ATTR_RDONLY, 0);  // what the host has read-only stays so
  }
}

}  // namespace

void enter_namespaces(int flags) {
  const std::string user = format_text("{0} {0} 1", geteuid());
  const std::string group = format_text("{0} {0} 1", getegid());
  if (unshare(CLONE_NEWUSER | flags) != 0) throw_system_error("make a user namespace");
  write_setting("/proc/self/setgroups", "deny");
  write_setting("/proc/self/uid_map", user);
  write_setting("/proc/self/gid_map", group);
}

bool open_gateway_doors(const plan::Plan& plan, bool may_redirect, int channel) {
  const auto send_listener = [&](Message::Kind kind, const access::Address& address,
                                 std::uint16_t port, int type = SOCK_STREAM) {
    const Descriptor listener = gateway::listen_on(address, port, type);
    if (!listener && address.is_v4()) throw_system_error("listen in the sandbox's network");
    // Nothing is congested here, and a default such as BBR spends the relay's time on pacing.
    if (listener && type == SOCK_STREAM)
      setsockopt(listener.get(), IPPROTO_TCP, TCP_CONGESTION, "reno", 4);
    if (listener) send_message(channel, kind, 0, listener.get());
  };
  route_everything_to_loopback();
  if (!may_redirect ||
      !install_redirects(nftables::redirects(plan.hosts, plan.published_ports), redirect_port)) {
    send_listener(Message::Kind::proxy_listener, gateway::loopback_v4, proxy_port);
    return false;
  }
  send_listener(Message::Kind::redirected_listener, gateway::loopback_v4, redirect_port);
  send_listener(Message::Kind::redirected_listener, gateway::loopback_v6, redirect_port);
  send_listener(Message::Kind::name_server, gateway::loopback_v4, nftables::name_server_port,
                SOCK_DGRAM);
  send_listener(Message::Kind::name_server_stream, gateway::loopback_v4,
                nftables::name_server_port);
  return true;
}

int inherited_file(std::string_view content) {
  const int file = memfd_create("vaultc", 0);
  if (file < 0 || !write_all(file, content) || lseek(file, 0, SEEK_SET) != 0)
    throw_system_error("make a file in memory");
  return file;
}

std::vector<std::string> private_name_files() {
  std::array<char, 256> own_name{};
  gethostname(own_name.data(), own_name.size() - 1);
  const std::pair<std::string, std::string> files[] = {
      {"/etc/hosts", format_text("127.0.0.1 localhost {}\n::1 localhost\n", own_name.data())},
      {"/etc/resolv.conf", "nameserver 127.0.0.1\nsearch .\n"}};
  std::vector<std::string> arguments;
  for (const auto& [path, content] : files) {
    const host::Resolved found = host::locate(path);
    if (found.kind == FileKind::file)
      arguments.insert(arguments.end(),
                       {"--ro-bind-data", std::to_string(inherited_file(content)), found.path});
  }
  return arguments;
}

void stage_mounts(std::span<const bwrap::Mount> mounts) {
  using Kind = bwrap::Mount::Kind;
  if (mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0)
    throw_system_error("detach the mounts");
  for (const bwrap::Mount& wanted : mounts) {
    if (is_stageable(wanted) || wanted.kind == Kind::read_only || wanted.kind == Kind::writable)
      stage(wanted);
  }
  change_mount("/proc", 0, MOUNT_ATTR_RDONLY, 0);  // bubblewrap writes its own id maps there
}

std::vector<std::string> host_sockets() {
  std::set<std::string> found;
  const std::string table = host::read_file_if_present("/proc/net/unix").value_or("");
  for (const std::string_view line : split(table, '\n')) {
    const std::size_t start = line.find(" /");
    const host::Resolved bound = start == std::string_view::npos
                                     ? host::Resolved{}
                                     : host::locate(std::string(line.substr(start + 1)));
    if (bound.kind == FileKind::socket) found.insert(bound.path);
  }
  // Those of another network namespace, such as a container's Docker socket, are not listed.
  host::walk(
      host::real_disk(), "/run", [&](const std::string& folder, const host::FolderEntry& entry) {
        const std::string path = child_path(folder, entry.name);
        if (entry.kind != FileKind::folder &&
            host::real_disk().status(path).kind == FileKind::socket)
          found.insert(path);
        return std::ranges::count(folder, '/') < 4 && !is_listed("udev media gvfs doc", entry.name);
      });
  return {found.begin(), found.end()};
}

}  // namespace vaultc::exec
