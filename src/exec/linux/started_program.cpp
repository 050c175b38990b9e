// The kernel follows links and `#!` lines within the one call, so no notice comes for what they
// lead to. This takes the same steps, in the command's own view of the files.

#include "exec/linux/started_program.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "exec/linux/call_arguments.hpp"
#include "exec/linux/command_files.hpp"
#include "exec/linux/mounting.hpp"

namespace vaultc::exec {
namespace {

using Outlook = Starting::Outlook;

// The kernel's own limits.
constexpr int most_links = 40;
constexpr std::size_t most_files = 6;
constexpr std::size_t first_line_size = 256;

constexpr mode_t anyone_executes = S_IXUSR | S_IXGRP | S_IXOTH;
constexpr std::string_view deleted_mark = " (deleted)";

// `path` holds no link, and was a regular file a moment ago.
std::string read_regular_file(int root, const std::string& path, std::size_t limit) {
  const open_how how{.flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
                     .resolve = RESOLVE_NO_SYMLINKS};
  const Descriptor file(
      static_cast<int>(syscall(SYS_openat2, root, path.c_str() + 1, &how, sizeof how)));
  std::string text(limit, '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), limit, 0), 0));
  return text;
}

bool is_executable(int root, const std::string& path) {
  struct stat status {};
  return fstatat(root, path.c_str() + 1, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         (status.st_mode & anyone_executes) != 0;
}

class ReadableDisk final : public CommandDisk {
 public:
  ReadableDisk(int root, pid_t thread) : CommandDisk(root, thread), root_(root) {}

  std::string read_start(const std::string& path) const override {
    constexpr std::size_t pointer_size_limit = 4096;
    return read_up_to(path, pointer_size_limit);
  }

  std::string read_up_to(const std::string& path, std::size_t limit) const override {
    const host::Resolved found = host::resolve(*this, path);
    return found.kind == FileKind::file ? read_regular_file(root_, found.path, limit) : "";
  }

 private:
  int root_;
};

// Adds each name on the way from `path`, and gives where it ends.
Found follow_links(int root, pid_t thread, std::string path, std::vector<std::string>& names) {
  Found found;
  for (int step = 0; step <= most_links; ++step) {
    found = find_for_command(root, thread, path, LastLink::keep);
    std::string_view name = found.path;
    if (found.status.kind == FileKind::missing && name.ends_with(deleted_mark))
      name.remove_suffix(deleted_mark.size());
    if (!contains(names, name)) names.emplace_back(name);
    if (found.status.kind != FileKind::link) break;
    const std::string target = CommandDisk(root, thread).link_target(found.path);
    path = is_absolute(target) ? target : child_path(parent_path(found.path), target);
  }
  return found;
}

// The interpreter, and its one argument if it has one. Nothing for a file that is no script.
std::vector<std::string> interpreter_words(std::string_view start) {
  constexpr std::string_view blanks = " \t";
  if (!start.starts_with("#!")) return {};
  std::string_view line = start.substr(2, start.find_first_of(std::string_view("\n\0", 2)) - 2);
  line = line.substr(0, line.find_last_not_of(blanks) + 1);
  std::vector<std::string> words;
  for (const bool is_interpreter : {true, false}) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    if (line.empty()) break;
    words.emplace_back(is_interpreter ? line.substr(0, line.find_first_of(blanks)) : line);
    line.remove_prefix(words.back().size());
  }
  return words;
}

Outlook outlook_for(int root, const Found& found) {
  // An open file that has lost its name, or never had one, runs all the same.
  if (found.status.kind == FileKind::missing)
    return found.path.ends_with(deleted_mark) ? Outlook::runs : Outlook::missing;
  return found.status.kind == FileKind::file && is_executable(root, found.path)
             ? Outlook::runs
             : Outlook::cannot_run;
}

}  // namespace

Glance Glancer::at(int root, const Call& call) {
  constexpr std::size_t most_remembered = 10'000;
  const auto open_it = [&](std::uint64_t flags) {
    const open_how how{.flags = flags | O_NOFOLLOW | O_CLOEXEC,
                       .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    return Descriptor(
        static_cast<int>(syscall(SYS_openat2, root, call.path.c_str(), &how, sizeof how)));
  };
  if (call.path_as_given.empty() || call.path.empty()) return Glance::other;
  const Descriptor handle = open_it(O_PATH);
  if (!handle) {
    // `/proc/self` leads nowhere for us, and any link may lead to it.
    const bool is_missing =
        errno == ENOENT && open_without_links(root, child_path(parent_path(call.path), "."));
    return is_missing && !has_text(call.path, "/..") && !is_within(call.path, "/proc")
               ? Glance::missing
               : Glance::other;
  }
  struct stat found {};
  if (fstat(handle.get(), &found) != 0 || !S_ISREG(found.st_mode) ||
      (found.st_mode & anyone_executes) == 0)
    return Glance::other;
  const host::FileStatus status = host::status_of(found);
  const std::tuple identity(status.device, status.inode, status.changed);
  if (binaries_.contains(identity)) return Glance::binary;

  constexpr std::string_view elf_mark = "\177ELF";
  std::array<char, elf_mark.size()> start{};
  if (pread(open_it(O_RDONLY | O_NONBLOCK | O_NOCTTY).get(), start.data(), start.size(), 0) < 0 ||
      std::string_view(start.data(), start.size()) != elf_mark)
    return Glance::other;
  // Two changes within one tick of the file system's clock get the same time.
  constexpr std::chrono::seconds longest_tick(2);
  if (binaries_.size() == most_remembered) binaries_.clear();
  if (status.changed + longest_tick < std::chrono::system_clock::now().time_since_epoch())
    binaries_.insert(identity);
  return Glance::binary;
}

Starting read_starting(int root, const Call& call) {
  if (call.path.empty()) return {};
  Starting starting;
  Starting::File file{.names = {call.path_as_given.empty() ? call.path : call.path_as_given}};
  starting.outlook = read_strings(call.thread, call.arguments_address, file.arguments);
  if (starting.outlook != Outlook::runs) return starting;

  for (std::string path = call.path; starting.files.size() < most_files;) {
    std::vector<std::string> real_names;
    const Found found = follow_links(root, call.thread, path, real_names);
    if (starting.files.empty()) starting.folder = parent_path(real_names[0]);
    for (std::string& name : real_names) {
      if (name != file.names[0]) file.names.push_back(std::move(name));
    }
    const Outlook outlook = outlook_for(root, found);
    if (starting.files.empty()) starting.outlook = outlook;
    const Starting::File& last = starting.files.emplace_back(std::exchange(file, {}));
    if (outlook != Outlook::runs) break;

    file.arguments = interpreter_words(read_regular_file(root, found.path, first_line_size));
    if (file.arguments.empty()) break;
    file.names = {file.arguments[0]};
    file.arguments.push_back(last.names[0]);
    if (!last.arguments.empty())
      file.arguments.insert(file.arguments.end(), last.arguments.begin() + 1, last.arguments.end());
    path = made_absolute(call.thread, AT_FDCWD, file.names[0]);
    if (path.empty()) return {};
  }
  return starting;
}

std::unique_ptr<host::Disk> readable_disk(int root, pid_t thread) {
  return std::make_unique<ReadableDisk>(root, thread);
}

}  // namespace vaultc::exec
