#include "engine/log/reading.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "engine/policies/policy_search.hpp"
#include "engine/workspace.hpp"

namespace vaultc::engine {
namespace {

constexpr std::size_t log_chunk_size = std::size_t{256} << 10;
constexpr std::size_t longest_log_line = std::size_t{32} << 20;

Error unreadable_log(const std::string& path) {
  return file_error(path, ErrorCode::file,
                    std::string("cannot read this: ") + std::strerror(errno));
}

}  // namespace

LogReader::LogReader(Options options, LogChoice choice) : choice_(std::move(choice)) {
  if (!choice_.files.empty()) return;
  const compile::ProjectContext context = find_context(options);
  sessions_.emplace(context.home, context.workspace);
  if (choice_.session && !sessions_->files(choice_.session).empty()) return;

  options.policies.clear();
  options.load.print = load::print_nothing;
  const load::Discovered found = find_policy(options, context);
  if (!found.audit_log) return;
  sessions_.reset();
  audit_log_ = found.audit_log;
  // A session's name means something only within its project.
  if (choice_.only_this_project || choice_.session)
    workspace_ = found.workspace && !options.workspace ? host::locate(*found.workspace).path
                                                       : context.workspace;
}

void LogReader::read(const Visit& visit) {
  std::vector<std::string> paths = sessions_ ? sessions_->files(choice_.session) : choice_.files;
  if (audit_log_) paths.push_back(*audit_log_);
  for (const std::string& path : paths) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    // It has not been begun, or has just been set aside and will come up under its new name.
    if (!file && errno == ENOENT && choice_.files.empty()) continue;
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) throw unreadable_log(path);
    std::uint64_t& offset = offsets_[FileId(status.st_dev, status.st_ino)];
    // It was emptied, or is a new file with the number of one that was deleted.
    if (offset > static_cast<std::uint64_t>(status.st_size)) offset = 0;
    if (offset > 0) lseek(file.get(), static_cast<off_t>(offset), SEEK_SET);
    offset += read_lines(file.get(), path, visit);
  }
}

std::uint64_t LogReader::read_lines(int file, const std::string& path, const Visit& visit) {
  std::vector<char> chunk(log_chunk_size);
  std::string begun;  // the start of a line that an earlier chunk held
  std::uint64_t seen = 0;
  std::uint64_t line_start = 0;
  const auto end_line = [&](std::string_view end) {
    if (seen - line_start > longest_log_line) {
      ++damaged_lines_;
    } else {
      take_line(begun.empty() ? end : begun.append(end), visit);
    }
    begun.clear();
    line_start = seen;
  };
  for (ssize_t size = 0; (size = ::read(file, chunk.data(), chunk.size())) != 0;) {
    if (size < 0) throw unreadable_log(path);
    std::string_view rest(chunk.data(), static_cast<std::size_t>(size));
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
      seen += end + 1;
      end_line(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
    seen += rest.size();
    if (seen - line_start <= longest_log_line) begun.append(rest);
  }
  if (!choice_.follows) end_line({});
  return line_start;
}

void LogReader::take_line(std::string_view line, const Visit& visit) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  line = trim(line);
  if (line.empty()) return;
  if (!parse_record(line, record_)) {
    ++damaged_lines_;
    return;
  }
  if (choice_.session && record_.session != *choice_.session) return;
  if (workspace_ && record_.workspace != *workspace_) return;
  ++events_;
  visit(record_);
}

}  // namespace vaultc::engine
