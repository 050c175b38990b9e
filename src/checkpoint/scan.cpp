#include "checkpoint/scan.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/format.hpp"
#include "base/path.hpp"
#include "checkpoint/file_access.hpp"
#include "checkpoint/rebuilt.hpp"
#include "host/git.hpp"
#include "host/real_folder.hpp"

namespace vaultc::checkpoint {
namespace {

using Clock = std::chrono::system_clock;

// A name can become another kind of file between two of our calls.
constexpr int attempts_on_one_name = 20;

// Whoever is told of progress looks at the clock.
constexpr std::uint64_t unread_files_in_one_report = 64;

bool has_been_swapped() {
  return errno == ENOENT || errno == ELOOP || errno == ENOTDIR || errno == ENXIO ||
         errno == EINVAL || errno == EISDIR;
}

// File systems keep coarse time, so a write just after ours may leave the same stamp.
bool could_change_unseen(const Stamp& stamp, Clock::time_point start) {
  using namespace std::chrono_literals;
  const std::chrono::nanoseconds changed(stamp.changed);
  const bool counts_in_seconds = changed % 1s == 0s;
  return changed + (counts_in_seconds ? 2000ms : 20ms) > start.time_since_epoch();
}

Entry described(const std::string& name, Kind kind, const struct stat& status) {
  Entry entry{
      .name = name,
      .kind = kind,
      .mode = static_cast<std::uint16_t>(kind == Kind::link ? 0 : status.st_mode & ALLPERMS),
      .user = status.st_uid,
      .group = status.st_gid};
  if (kind == Kind::file) {
    entry.size = static_cast<std::uint64_t>(status.st_size);
    entry.stamp = stamp_of(status);
  }
  return entry;
}

// A walk that only counts opens no file and stores nothing.
enum class Purpose : std::uint8_t { recording, counting };

class Scanner {
 public:
  Scanner(Store& store, const Subject& subject, HugeFile huge_file, Purpose purpose)
      : store_(store),
        contents_(store.contents()),
        subject_(subject),
        huge_file_(huge_file),
        purpose_(purpose),
        rebuilt_(store) {}

  void add_root(const std::string& path, const Entry* before) {
    if (path == "/") throw Error(ErrorCode::checkpoint, "there can be no checkpoint of /");
    Root& root = scan_.checkpoint.roots.emplace_back(Root{.path = path});
    folder_ = parent_path(path);
    is_in_git_folder_ = !is_within(subject_.workspace, path);
    // The workspace may be only a part of a work tree.
    work_trees_.clear();
    if (std::optional<std::string> outer = host::find_work_tree(host::real_disk(), folder_))
      work_trees_.push_back(std::move(*outer));
    const Descriptor parent = host::open_real_folder(folder_);
    if (parent) root.entry = look_at(parent.get(), std::string(base_name(path)), before);
    if (!parent && !has_been_swapped()) throw_failure(folder_, "open");
  }

  Scan finish() && {
    scan_.checkpoint.time = std::chrono::floor<std::chrono::seconds>(start_);
    return std::move(scan_);
  }

 private:
  // Nothing if it has gone.
  std::optional<Entry> look_at(int parent, const std::string& name, const Entry* before) {
    for (int attempt = 0; attempt < attempts_on_one_name; ++attempt) {
      struct stat status {};
      if (fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno == ENOENT) return std::nullopt;
      } else if (std::optional<Entry> entry = record(parent, name, status, before)) {
        return entry;
      }
      if (errno == EACCES || errno == EPERM) break;
      if (!has_been_swapped()) throw_failure(child_path(folder_, name), "read");
    }
    return unreadable(name);
  }

  Entry unreadable(const std::string& name) {
    scan_.unreadable.push_back(child_path(folder_, name));
    return {.name = name, .kind = Kind::unreadable};
  }

  Entry rebuilt(const std::string& name) {
    scan_.rebuilt.push_back(child_path(folder_, name));
    return {.name = name, .kind = Kind::rebuilt};
  }

  // This and the three below give nothing, with `errno` set, if it cannot be read.
  std::optional<Entry> record(int parent, const std::string& name, const struct stat& status,
                              const Entry* before) {
    if (++names_ > subject_.quota.files)
      refuse(format_text("more than {} files and folders", subject_.quota.files),
             "remove some, or put a CACHEDIR.TAG in new folders that can be rebuilt");
    if (S_ISREG(status.st_mode)) return record_file(parent, name, status, before);
    if (S_ISDIR(status.st_mode)) return record_folder(parent, name, before);
    if (S_ISLNK(status.st_mode)) return record_link(parent, name, status);
    return described(name, S_ISFIFO(status.st_mode) ? Kind::pipe : Kind::special, status);
  }

  static std::optional<Entry> record_link(int parent, const std::string& name,
                                          const struct stat& status) {
    std::array<char, PATH_MAX> target;
    const ssize_t size = readlinkat(parent, name.c_str(), target.data(), target.size());
    if (size < 0) return std::nullopt;
    Entry entry = described(name, Kind::link, status);
    entry.target.assign(target.data(), static_cast<std::size_t>(size));
    return entry;
  }

  std::optional<Entry> record_file(int parent, const std::string& name, struct stat status,
                                   const Entry* before) {
    Entry entry = described(name, Kind::file, status);
    if (purpose_ == Purpose::counting) {
      count_file(entry);
      count_bytes(0);
      return entry;
    }
    if (before != nullptr && before->kind == Kind::file && before->stamp == entry.stamp &&
        before->size == entry.size && contents_.has_file(*before)) {
      entry.form = before->form;
      entry.content = before->content;
      count_file(entry);
      bytes_done_ += entry.size;
      if (scan_.checkpoint.files % unread_files_in_one_report == 0) count_bytes(0);
      return entry;
    }

    const Descriptor file = open_file_in(parent, name);
    if (!file || fstat(file.get(), &status) != 0) return std::nullopt;
    if (!S_ISREG(status.st_mode)) {
      errno = EISDIR;
      return std::nullopt;
    }
    entry = described(name, Kind::file, status);
    if (entry.size > subject_.quota.bytes && huge_file_ == HugeFile::is_left_out)
      return Entry{.name = name, .kind = Kind::too_large};
    count_file(entry);
    if (!contents_.put_file(file.get(), entry, [this](std::uint64_t size) { count_bytes(size); }))
      return std::nullopt;
    if (could_change_unseen(entry.stamp, start_)) entry.stamp.changed = 0;
    return entry;
  }

  std::optional<Entry> record_folder(int parent, const std::string& name, const Entry* before) {
    const std::string path = child_path(folder_, name);
    if (path == subject_.state_folder) return Entry{.name = name, .kind = Kind::special};
    if (depth_ == deepest_folder) return unreadable(name);
    const auto may_leave_out = [&] {
      return depth_ > 0 && !is_in_git_folder_ && name != ".git" &&
             !is_within(subject_.workspace, path) && !rebuilt_.must_hold(path, before, work_trees_);
    };
    if (name == packages_folder_name && may_leave_out()) return rebuilt(name);

    const OpenFolder folder(parent, name, S_IRUSR | S_IXUSR);
    if (!folder) return std::nullopt;
    const std::vector<std::string> names = names_in(folder.get(), path);
    const bool is_work_tree = std::ranges::binary_search(names, std::string_view(".git"));
    if (!is_work_tree && is_tagged_as_cache(folder.get(), names) && may_leave_out())
      return rebuilt(name);

    if (is_work_tree) work_trees_.push_back(path);
    const bool was_in_git_folder = is_in_git_folder_;
    is_in_git_folder_ |= name == ".git";
    std::string outer = std::exchange(folder_, path);
    ++depth_;

    Entry entry = described(name, Kind::folder, folder.status());
    entry.content = record_listing(folder.get(), names, before);

    --depth_;
    folder_ = std::move(outer);
    is_in_git_folder_ = was_in_git_folder;
    if (is_work_tree) work_trees_.pop_back();
    return entry;
  }

  Digest record_listing(int folder, const std::vector<std::string>& names, const Entry* before) {
    const bool was_folder = before != nullptr && before->kind == Kind::folder;
    Listing earlier(was_folder ? listing_if_whole(*before) : "");
    std::string listing;
    listing.reserve(earlier.bytes().size());
    for (const std::string& name : names) {
      if (const std::optional<Entry> entry = look_at(folder, name, earlier.seek(name)))
        append_entry(listing, *entry);
    }
    if (purpose_ == Purpose::counting) return {};
    const bool is_same = !listing.empty() && was_folder && listing == earlier.bytes();
    return is_same && contents_.packs().has(before->content) ? before->content
                                                             : contents_.packs().put(listing);
  }

  // Without it, the folder's files are simply read again.
  std::string listing_if_whole(const Entry& folder) {
    try {
      return contents_.packs().get(folder.content);
    } catch (const Damage&) {
      return {};
    }
  }

  void count_file(const Entry& file) {
    if (file.size > largest_size_) {
      largest_size_ = file.size;
      largest_file_ = child_path(folder_, file.name);
    }
    ++scan_.checkpoint.files;
    scan_.checkpoint.bytes += file.size;
    if (scan_.checkpoint.bytes > subject_.quota.bytes)
      refuse(format_text("more than {}; the largest file so far is {}, with {}",
                         rounded_size(subject_.quota.bytes), largest_file_,
                         rounded_size(largest_size_)),
             "move large files out, put a CACHEDIR.TAG in new folders that can be rebuilt, or "
             "set VAULTC_CHECKPOINT_SIZE to more");
  }

  void count_bytes(std::uint64_t size) {
    bytes_done_ += size;
    subject_.report({.files = scan_.checkpoint.files, .bytes = bytes_done_});
  }

  [[noreturn]] void refuse(const std::string& excess, const std::string& fix) const {
    store_.note_too_large(true);
    throw Error(ErrorCode::limit, "the workspace is too large for a checkpoint: it holds " + excess,
                fix);
  }

  Store& store_;
  Contents& contents_;
  const Subject& subject_;
  HugeFile huge_file_;
  Purpose purpose_;
  RebuiltFolders rebuilt_;
  Clock::time_point start_ = Clock::now();
  Scan scan_;
  std::uint64_t names_ = 0;
  std::uint64_t bytes_done_ = 0;
  std::uint64_t largest_size_ = 0;
  std::string largest_file_;

  // Where the walk is.
  std::string folder_;
  int depth_ = 0;
  bool is_in_git_folder_ = false;
  std::vector<std::string> work_trees_;
};

}  // namespace

Scan scan(Store& store, const Subject& subject, const std::vector<std::string>& roots,
          HugeFile huge_file) {
  const std::vector<Id> ids = store.ids();
  const Checkpoint latest = ids.empty() ? Checkpoint{} : store.read(ids.back());
  const auto walk = [&](Purpose purpose) {
    Scanner scanner(store, subject, huge_file, purpose);
    for (const std::string& root : roots) scanner.add_root(root, latest.root_at(root));
    return std::move(scanner).finish();
  };
  // Or each attempt would store gigabytes before it failed.
  if (huge_file == HugeFile::fails && store.was_too_large()) {
    walk(Purpose::counting);
    store.note_too_large(false);
  }
  return walk(Purpose::recording);
}

}  // namespace vaultc::checkpoint
