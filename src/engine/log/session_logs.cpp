#include "engine/log/session_logs.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "base/format.hpp"
#include "base/hash.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"
#include "host/state_folder.hpp"

namespace vaultc::engine {
namespace {

using LogClock = std::chrono::system_clock;

constexpr std::string_view log_suffix = ".jsonl";

struct LogFile {
  std::string path;
  std::uint64_t size = 0;
  LogClock::time_point written;

  // The same for all the files of one session.
  std::string_view stem() const {
    return std::string_view(path).substr(0, path.find('.', path.rfind('/')));
  }
};

// Each line names its session, so a clash of these names mixes nothing up.
std::string stem_for(std::string_view folder, std::string_view name) {
  return child_path(folder, format_text("{:016x}", stable_hash(name)));
}

std::optional<LogFile> log_file_at(std::string path) {
  struct stat status {};
  if (!path.ends_with(log_suffix) || lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  return LogFile{.path = std::move(path),
                 .size = static_cast<std::uint64_t>(status.st_size),
                 .written = LogClock::from_time_t(status.st_mtime)};
}

// Oldest first. Within a second, the names put a session's files in order.
std::vector<LogFile> log_files_beneath(const std::string& top) {
  std::vector<LogFile> found;
  host::walk(host::real_disk(), top,
             [&](const std::string& folder, const host::FolderEntry& entry) {
               if (auto file = log_file_at(child_path(folder, entry.name)))
                 found.push_back(std::move(*file));
               return folder == top;
             });
  std::ranges::sort(found, {},
                    [](const LogFile& file) { return std::tie(file.written, file.path); });
  return found;
}

bool is_same_day(LogClock::time_point a, LogClock::time_point b) {
  return std::chrono::floor<std::chrono::days>(a) == std::chrono::floor<std::chrono::days>(b);
}

}  // namespace

SessionLogs::SessionLogs(const std::string& home, std::string_view project, LogCaps caps)
    : root_(child_path(host::state_folder(home), "logs")),
      folder_(stem_for(root_, project)),
      caps_(caps) {}

void SessionLogs::append(std::string_view session, std::string_view line) const {
  const std::string stem = stem_for(folder_, session);
  const std::string path = stem + std::string(log_suffix);
  const std::optional<LogFile> current = log_file_at(path);
  const LogClock::time_point now = LogClock::now();
  const bool is_done = current && (current->size + line.size() > caps_.file_size ||
                                   !is_same_day(current->written, now));
  // If two writers do this at once, the second sets aside a short file, and nothing is lost.
  if (is_done) {
    const auto stamp = std::chrono::floor<std::chrono::microseconds>(now).time_since_epoch();
    const std::string aside = format_text("{}.{}-{}{}", stem, stamp.count(), getpid(), log_suffix);
    std::ignore = std::rename(path.c_str(), aside.c_str());
  }
  if (!current || is_done) {
    keep_within_caps();
    host::make_folders(folder_, 0700);
  }
  host::append_to_file(path, line);
}

void SessionLogs::keep_within_caps() const {
  const std::vector<LogFile> files = log_files_beneath(root_);
  const LogClock::time_point oldest = LogClock::now() - caps_.age;
  // Room is left for the file that is about to be begun.
  std::uint64_t total = caps_.file_size;
  std::map<std::string_view, std::uint64_t> by_session;
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    const std::uint64_t of_session = by_session[file->stem()] += file->size;
    const bool is_kept = file->written >= oldest &&
                         of_session + caps_.file_size <= caps_.session_size &&
                         (total += file->size) <= caps_.total_size;
    if (!is_kept) unlink(file->path.c_str());
  }
}

std::vector<std::string> SessionLogs::files(const std::optional<std::string>& session) const {
  const LogClock::time_point oldest = LogClock::now() - caps_.age;
  std::vector<std::string> paths;
  for (LogFile& file : log_files_beneath(folder_)) {
    if (file.written >= oldest && (!session || file.stem() == stem_for(folder_, *session)))
      paths.push_back(std::move(file.path));
  }
  return paths;
}

}  // namespace vaultc::engine
