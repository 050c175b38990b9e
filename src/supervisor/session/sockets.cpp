#include "supervisor/session/sockets.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/format.hpp"
#include "host/disk.hpp"
#include "host/state_folder.hpp"

namespace vaultc::supervisor {
namespace {

using Joining = int (*)(int, const sockaddr*, socklen_t);

Descriptor new_unix_socket() {
  Descriptor made(socket(AF_UNIX, SOCK_STREAM, 0));
  if (!made) throw_system_error("make a socket");
  fcntl(made.get(), F_SETFD, FD_CLOEXEC);
  return made;
}

// An address holds only about 100 bytes, so a longer path is used from inside its folder.
bool join_at(Joining join, const Descriptor& socket, const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  const bool fits = path.size() < sizeof address.sun_path;
  (fits ? std::string_view(path) : base_name(path))
      .copy(address.sun_path, sizeof address.sun_path - 1);
  const auto* generic = reinterpret_cast<const sockaddr*>(&address);
  if (fits) return join(socket.get(), generic, sizeof address) == 0;

  const Descriptor here(open(".", O_RDONLY | O_CLOEXEC));
  if (!here || chdir(std::string(parent_path(path)).c_str()) != 0) return false;
  const int result = join(socket.get(), generic, sizeof address);
  if (fchdir(here.get()) != 0) throw_system_error("return to the current folder");
  return result == 0;
}

}  // namespace

std::string sessions_folder(const std::string& home) {
  return child_path(host::state_folder(home), "sessions");
}

// The keeper says which session it is, so a clash of these names gives an error, not a mix-up.
std::string socket_of(const SessionName& session, const std::string& home) {
  const std::size_t hash = std::hash<std::string>{}(session.workspace + '\0' + session.name);
  return child_path(sessions_folder(home), format_text("{:016x}", hash));
}

std::vector<std::string> all_session_sockets(const std::string& home) {
  const std::string folder = sessions_folder(home);
  std::vector<std::string> sockets;
  host::real_disk().list(folder, [&](const host::FolderEntry& entry) {
    if (entry.kind == FileKind::socket) sockets.push_back(child_path(folder, entry.name));
  });
  return sockets;
}

exec::Channel connect_to(const std::string& socket) {
  Descriptor own = new_unix_socket();
  if (join_at(connect, own, socket)) return exec::Channel(std::move(own));
  if (errno != ENOENT && errno != ECONNREFUSED && errno != ENOTSOCK)
    throw_system_error("reach the session at " + socket);
  return {};
}

Descriptor listen_at(const std::string& socket) {
  Descriptor own = new_unix_socket();
  unlink(socket.c_str());
  if (!join_at(bind, own, socket) || listen(own.get(), SOMAXCONN) != 0)
    throw_system_error("start a session at " + socket);
  return own;
}

void limit_patience(const exec::Channel& channel, int seconds) {
  const timeval limit{.tv_sec = seconds};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(channel.descriptor(), SOL_SOCKET, option, &limit, sizeof limit);
}

}  // namespace vaultc::supervisor
