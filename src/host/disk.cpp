#include "host/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <memory>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "host/environment.hpp"

namespace vaultc::host {
namespace {

FileKind kind_of(mode_t mode) {
  if (S_ISDIR(mode)) return FileKind::folder;
  if (S_ISLNK(mode)) return FileKind::link;
  if (S_ISSOCK(mode)) return FileKind::socket;
  if (S_ISCHR(mode) || S_ISBLK(mode)) return FileKind::device;
  return FileKind::file;
}

class RealDisk final : public Disk {
 public:
  FileStatus status(const std::string& path) const override {
    struct stat found {};
    if (lstat(path.c_str(), &found) != 0) return {};
    return status_of(found);
  }

  std::string link_target(const std::string& path) const override {
    std::array<char, PATH_MAX> target;
    const ssize_t size = readlink(path.c_str(), target.data(), target.size());
    return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }

  bool list(const std::string& folder,
            const std::function<void(const FolderEntry&)>& visit) const override {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
    if (!stream) return false;
    while (const dirent* entry = readdir(stream.get())) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      const FileKind kind = entry->d_type == DT_UNKNOWN ? status(child_path(folder, name)).kind
                                                        : kind_of(DTTOIF(entry->d_type));
      visit({name, kind, entry->d_ino});
    }
    return true;
  }

  std::string read_start(const std::string& path) const override {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 4096> start;
    const ssize_t size = file ? pread(file.get(), start.data(), start.size(), 0) : 0;
    return {start.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }

  std::string read_up_to(const std::string& path, std::size_t limit) const override {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    struct stat found {};
    if (!file || fstat(file.get(), &found) != 0 || !S_ISREG(found.st_mode)) return {};
    std::string content(std::min(static_cast<std::size_t>(found.st_size), limit), '\0');
    std::size_t filled = 0;
    while (filled < content.size()) {
      const ssize_t size = read(file.get(), &content[filled], content.size() - filled);
      if (size <= 0) break;
      filled += static_cast<std::size_t>(size);
    }
    content.resize(filled);
    return content;
  }
};

class EmptyDisk final : public Disk {
 public:
  FileStatus status(const std::string&) const override { return {}; }
  std::string link_target(const std::string&) const override { return {}; }
  bool list(const std::string&, const std::function<void(const FolderEntry&)>&) const override {
    return false;
  }
  std::string read_start(const std::string&) const override { return {}; }
};

}  // namespace

FileStatus status_of(const struct stat& found) {
#ifdef __APPLE__
  const timespec changed = found.st_ctimespec;
#else
  const timespec changed = found.st_ctim;
#endif
  return {kind_of(found.st_mode), static_cast<std::uint64_t>(found.st_dev), found.st_ino,
          found.st_nlink,
          std::chrono::seconds(changed.tv_sec) + std::chrono::nanoseconds(changed.tv_nsec)};
}

const Disk& real_disk() {
  static const RealDisk disk;
  return disk;
}

const Disk& empty_disk() {
  static const EmptyDisk disk;
  return disk;
}

Resolved resolve(const Disk& disk, std::string_view path, std::string_view real_folder) {
  constexpr std::size_t link_limit = 40;
  Resolved result{.path = std::string(is_within(path, real_folder) ? real_folder : "/"),
                  .kind = FileKind::folder};
  std::vector<std::string> pending;  // the next name is last
  const auto push = [&](std::string_view text) {
    const std::vector<std::string_view> names = split(text, '/');
    pending.insert(pending.end(), names.rbegin(), names.rend());
  };
  push(path.substr(std::min(result.path.size(), path.size())));
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (name.empty() || name == ".") continue;
    const bool beneath_missing = result.kind == FileKind::missing && name != "..";
    std::string next = normal_path(name, result.path);
    result.kind = beneath_missing ? FileKind::missing : disk.status(next).kind;
    if (result.kind == FileKind::link && result.links.size() == link_limit)
      result.kind = FileKind::missing;
    if (result.kind != FileKind::link) {
      result.path = std::move(next);
      continue;
    }
    const std::string target = disk.link_target(next);
    result.links.push_back(std::move(next));
    result.kind = FileKind::folder;
    if (target.starts_with('/')) result.path = "/";
    push(target);
  }
  return result;
}

Resolved locate(const std::string& path) {
  if (is_absolute(path)) return resolve(real_disk(), path);
  const std::string here = current_folder();
  return resolve(real_disk(), child_path(here, path), here);
}

void walk(const Disk& disk, const std::string& folder, const Visitor& visit) {
  std::vector<std::string> pending = {folder};
  while (!pending.empty()) {
    const std::string current = std::move(pending.back());
    pending.pop_back();
    disk.list(current, [&](const FolderEntry& entry) {
      if (visit(current, entry) && entry.kind == FileKind::folder)
        pending.push_back(child_path(current, entry.name));
    });
  }
}

}  // namespace vaultc::host
