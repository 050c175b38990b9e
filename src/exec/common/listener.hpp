#pragma once

// A command's system calls, shown before the kernel acts on them. The thread that made one waits
// for the answer.
//
// What a call names was read from the command's memory, which another of its threads can change
// before the kernel reads it again. So a listener may refuse a call, or explain one, but letting
// one through permits nothing: mounts and Landlock still decide.

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/address.hpp"
#include "exec/common/starting.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {

struct Call {
  enum class Kind : std::uint8_t {
    other,       // it names nothing
    unreadable,  // it may change a file, but its path could not be read
    refused,     // by the filter
    read,
    execute,
    write,            // to a file that must exist
    write_or_create,  // as `open` with O_CREAT
    make_folder,
    make_file,  // a hard link or a special file
    make_link,
    rename,
    remove,
    connect_to_path,
    connect_to_address,
    take_terminal,  // as `tcsetpgrp`
  };

  std::uint64_t id = 0;
  pid_t thread = 0;
  Kind kind = Kind::other;
  std::string_view name;  // empty for a call that vaultc does not know

  int error = 0;  // what the filter answers to a refused call

  // Absolute, as the command sees them, with their links still in them.
  std::string path;
  std::string source;              // of a rename or a hard link
  std::uint64_t path_address = 0;  // in the command's memory
  std::string path_as_given;
  std::uint64_t arguments_address = 0;  // of a program, as is the next
  std::uint64_t variables_address = 0;
  bool swaps = false;  // the rename exchanges the two

  int socket = -1;  // the command's descriptor
  access::Address address;
  std::uint16_t port = 0;
  std::uint32_t scope = 0;  // the caller's, among the Plan's host scopes; the supervisor sets it
};

// Where a path leads for a command.
struct Found {
  std::string path;  // holds no link, but perhaps for its last name
  host::FileStatus status;
  bool has_parent = false;       // the folder that would hold it exists
  bool is_through_proc = false;  // by a descriptor, such as `/dev/stdout`
};

enum class LastLink : std::uint8_t { follow, keep };

enum class SocketKind : std::uint8_t { other, stream, datagram };

// Sockets of ours, put in the place of a command's to learn what it would have sent. Each takes one
// message, and then fails as if nothing listened there.
class StandIns {
 public:
  virtual ~StandIns() = default;

  // Polls readable while there are messages to take.
  virtual int descriptor() const = 0;
  // False if the call's socket is as it was. The call still needs its answer.
  virtual bool replace_socket(const Call& call) = 0;
  virtual std::vector<std::string> take_messages() = 0;
};

class Listener {
 public:
  virtual ~Listener() = default;

  // Polls readable for a call, and hangs up when the command has no process left.
  virtual int descriptor() const = 0;
  // Nothing if the caller has gone meanwhile.
  virtual std::optional<Call> receive() = 0;

  // Each call gets one of these answers.
  virtual void let_through(const Call& call) = 0;
  // The kernel does nothing, and the call fails with `error`, or succeeds if that is 0.
  virtual void conclude(const Call& call, int error) = 0;

  virtual Found find(const Call& call, const std::string& path, LastLink last) const = 0;
  // `path` holds no link, as `find` gives it.
  virtual host::FileStatus status(const std::string& path) const = 0;
  // Whether another thread is rewriting the call's path, as far as a few more looks can tell.
  virtual bool is_being_raced(const Call& call) const = 0;
  // Labels the packets of the call's socket. No command can do that itself.
  virtual void mark_socket(const Call& call, std::uint32_t mark) = 0;
  virtual SocketKind kind_of_socket(const Call& /*call*/) const { return SocketKind::other; }
  // Null where there can be none.
  virtual std::unique_ptr<StandIns> make_stand_ins() const { return nullptr; }

  // False if the caller has gone.
  virtual bool is_waiting(const Call& /*call*/) const { return true; }
  // For a call of the kind `execute`.
  virtual Glance glance(const Call& /*call*/) { return Glance::other; }
  virtual Starting starting(const Call& /*call*/) const { return {}; }
  // Those that the program is to get. Where some cannot be read, the kernel will not start it.
  virtual std::vector<std::string> variables_of(const Call& /*call*/) const { return {}; }
  // The caller's current folder, or nothing, and its view of the files.
  virtual std::string folder_of(const Call& /*call*/) const { return {}; }
  virtual std::unique_ptr<host::Disk> disk_of(const Call& /*call*/) const { return nullptr; }
  // `tag_limit` for a process that has none. Nothing if it cannot be read.
  virtual std::optional<std::uint32_t> tag_of(const Call& /*call*/) const { return std::nullopt; }
  virtual bool set_tag(const Call& /*call*/, std::uint32_t /*tag*/) { return false; }
};

}  // namespace vaultc::exec
