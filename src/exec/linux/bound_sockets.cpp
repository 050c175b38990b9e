#include "exec/linux/bound_sockets.hpp"

#include <fcntl.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <array>
#include <cstring>

#include "base/path.hpp"

namespace vaultc::exec {
namespace {

struct BoundSocket {
  std::string name;
  unix_diag_vfs file{};
};

template <typename Plain>
Plain plain_at(std::string_view bytes) {
  Plain value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

BoundSocket socket_from(std::string_view attributes) {
  BoundSocket bound;
  while (attributes.size() >= NLA_HDRLEN) {
    const auto header = plain_at<nlattr>(attributes);
    const std::string_view value = attributes.substr(NLA_HDRLEN, header.nla_len - NLA_HDRLEN);
    if (header.nla_type == UNIX_DIAG_NAME) bound.name = value.substr(0, value.find('\0'));
    if (header.nla_type == UNIX_DIAG_VFS) bound.file = plain_at<unix_diag_vfs>(value);
    attributes.remove_prefix(std::min<std::size_t>(NLA_ALIGN(header.nla_len), attributes.size()));
  }
  return bound;
}

std::vector<BoundSocket> list_bound_sockets() {
  const struct {
    nlmsghdr header;
    unix_diag_req body;
  } request = {.header = {.nlmsg_len = sizeof request,
                          .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                          .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
               .body = {.sdiag_family = AF_UNIX,
                        .udiag_states = 1U << TCP_LISTEN | 1U << TCP_CLOSE,
                        .udiag_show = UDIAG_SHOW_NAME | UDIAG_SHOW_VFS}};
  const Descriptor kernel(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  std::vector<BoundSocket> sockets;
  if (send(kernel.get(), &request, sizeof request, 0) < 0) return sockets;

  std::array<char, 1 << 15> buffer;
  for (ssize_t size = 0; (size = recv(kernel.get(), buffer.data(), buffer.size(), 0)) > 0;) {
    for (std::string_view replies(buffer.data(), size); !replies.empty();) {
      const auto header = plain_at<nlmsghdr>(replies);
      if (header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return sockets;  // the end, or an error
      sockets.push_back(socket_from(
          replies.substr(0, header.nlmsg_len).substr(NLMSG_SPACE(sizeof(unix_diag_msg)))));
      replies.remove_prefix(std::min<std::size_t>(NLMSG_ALIGN(header.nlmsg_len), replies.size()));
    }
  }
  return sockets;
}

bool is_file_of(const BoundSocket& bound, const Descriptor& file) {
  constexpr unsigned minor_bits = 20;  // as the kernel packs a device's number
  struct stat status {};
  return fstat(file.get(), &status) == 0 && S_ISSOCK(status.st_mode) &&
         status.st_ino == bound.file.udiag_vfs_ino &&
         (major(status.st_dev) << minor_bits | minor(status.st_dev)) == bound.file.udiag_vfs_dev;
}

}  // namespace

std::vector<Descriptor> open_bound_sockets(std::span<const std::string> folders) {
  std::vector<Descriptor> files;
  for (const BoundSocket& bound : list_bound_sockets()) {
    for (const std::string& folder : bound.name.empty() ? folders.first(0) : folders) {
      Descriptor file(open(normal_path(bound.name, folder).c_str(), O_PATH | O_CLOEXEC));
      if (!is_file_of(bound, file)) continue;
      files.push_back(std::move(file));
      break;
    }
  }
  return files;
}

}  // namespace vaultc::exec
