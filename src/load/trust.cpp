// A record is a line that gives its version, then packed strings. The first names its owner.
//   Version 1: the project; then each file's path and content.
//   Version 2: the repository; the work tree; then a kind, a path and a value for each file, link
//              and folder; then "end".

#include "load/trust.hpp"

#include <unistd.h>

#include <cerrno>
#include <span>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/strings_blob.hpp"
#include "host/files.hpp"
#include "host/git.hpp"
#include "host/state_folder.hpp"

namespace vaultc::load {
namespace {

constexpr std::string_view version_1_header = "vaultc trust 1\n";
constexpr std::string_view version_2_header = "vaultc trust 2\n";
constexpr std::size_t record_size_limit = std::size_t{64} << 20;

// Names a repository by its main work tree, or by its Git folder if that lies elsewhere.
std::string repository_of(const std::string& project) {
  // A link to another work tree's `.git` would pass for that work tree.
  if (host::real_disk().status(child_path(project, ".git")).kind != FileKind::file) return project;
  // This is found only if the repository points back to the work tree.
  const std::optional<host::GitLayout> git = host::git_layout(host::real_disk(), project);
  if (!git || is_within(git->git_folder, project)) return project;
  // The slash keeps a project's own folder from passing for a Git folder.
  if (base_name(git->common_folder) != ".git") return git->common_folder + "/";
  const bool is_listed_work_tree = git->git_folder != git->common_folder;
  return is_listed_work_tree ? std::string(parent_path(git->common_folder)) : project;
}

std::optional<AcceptedCopy> parse_version_1(std::span<std::string> fields) {
  if (fields.size() % 2 != 1) return std::nullopt;
  AcceptedCopy copy{.accepted_in = fields[0], .is_version_1 = true};
  for (std::size_t at = 1; at < fields.size(); at += 2)
    copy.snapshot.files[fields[at]] = std::move(fields[at + 1]);
  return copy;
}

std::optional<AcceptedCopy> parse_version_2(std::span<std::string> fields) {
  if (fields.empty() || fields.size() % 3 != 0 || fields.back() != "end") return std::nullopt;
  AcceptedCopy copy{.accepted_in = fields[1]};
  for (std::size_t at = 2; at + 1 < fields.size(); at += 3) {
    const std::string& kind = fields[at];
    const std::string& path = fields[at + 1];
    if (kind == "file") {
      copy.snapshot.files[path] = std::move(fields[at + 2]);
    } else if (kind == "link") {
      copy.snapshot.links[path] = fields[at + 2];
    } else if (kind == "folder") {
      copy.snapshot.folders.insert(path);
    } else {
      return std::nullopt;
    }
  }
  return copy;
}

Snapshot moved_snapshot(Snapshot snapshot, const std::string& from, const std::string& to) {
  if (from == to) return snapshot;
  Snapshot moved;
  for (auto& [path, content] : snapshot.files)
    moved.files[moved_path(path, from, to)] = std::move(content);
  for (const auto& [path, target] : snapshot.links)
    moved.links[moved_path(path, from, to)] = moved_path(target, from, to);
  for (const std::string& path : snapshot.folders) moved.folders.insert(moved_path(path, from, to));
  return moved;
}

bool remove_record(const std::string& path) {
  if (unlink(path.c_str()) == 0) return true;
  if (errno != ENOENT) throw_system_error("remove the trust record");
  return false;
}

}  // namespace

std::string moved_path(const std::string& path, const std::string& from, const std::string& to) {
  if (from == to || !is_within(path, from)) return path;
  return normal_path("./" + path.substr(from.size()), to);
}

TrustRecord::TrustRecord(std::string project, std::string home)
    : project_(std::move(project)), home_(std::move(home)), repository_(repository_of(project_)) {}

// The record names its owner, so a clash of these names only ends a trust.
std::string TrustRecord::path_for(const std::string& owner) const {
  return child_path(host::state_folder(home_), format_text("trust/{:016x}", stable_hash(owner)));
}

// Version 1 gave each work tree a record of its own, which holds until the next `trust` there.
const std::string& TrustRecord::recorded_owner() const {
  const bool has_own = project_ == repository_ || ::access(path_for(project_).c_str(), F_OK) == 0;
  return has_own ? project_ : repository_;
}

bool TrustRecord::exists() const { return ::access(path_for(recorded_owner()).c_str(), F_OK) == 0; }

bool TrustRecord::is_closed() const { return host::is_denied(path_for(recorded_owner())); }

std::optional<AcceptedCopy> TrustRecord::read() const {
  const std::string& owner = recorded_owner();
  const std::string path = path_for(owner);
  const std::optional<std::string> record = host::read_file_if_present(path, record_size_limit);
  if (!record) return std::nullopt;

  const std::string_view body = std::string_view(*record).substr(record->find('\n') + 1);
  std::vector<std::string> fields = unpack_strings(body).value_or(std::vector<std::string>{});
  std::optional<AcceptedCopy> copy;
  if (record->starts_with(version_1_header)) copy = parse_version_1(fields);
  if (record->starts_with(version_2_header)) copy = parse_version_2(fields);
  if (!copy) {
    throw file_error(path, ErrorCode::bad_trust,
                     "this trust record is damaged, or is from a newer vaultc",
                     "run `vaultc trust` again");
  }
  if (fields.front() != owner) return std::nullopt;
  copy->snapshot = moved_snapshot(std::move(copy->snapshot), copy->accepted_in, project_);
  return copy;
}

void TrustRecord::save(const std::string& owner, const std::string& work_tree,
                       const Snapshot& snapshot) const {
  std::vector<std::string> fields = {owner, work_tree};
  for (const auto& [path, content] : snapshot.files)
    fields.insert(fields.end(), {"file", path, content});
  for (const auto& [path, target] : snapshot.links)
    fields.insert(fields.end(), {"link", path, target});
  for (const std::string& path : snapshot.folders)
    fields.insert(fields.end(), {"folder", path, ""});
  fields.emplace_back("end");
  const std::string path = path_for(owner);
  host::make_folders(std::string(parent_path(path)), 0700);
  host::replace_file(path, std::string(version_2_header) + pack_strings(fields), 0600);
}

void TrustRecord::write(const Snapshot& snapshot) const {
  save(repository_, project_, snapshot);
  if (project_ != repository_) remove_record(path_for(project_));
}

void TrustRecord::upgrade(const AcceptedCopy& copy) const {
  save(recorded_owner(), copy.accepted_in,
       moved_snapshot(copy.snapshot, project_, copy.accepted_in));
}

bool TrustRecord::remove() const {
  const bool had_own = remove_record(path_for(project_));
  const bool had_shared = remove_record(path_for(repository_));
  return had_own || had_shared;
}

}  // namespace vaultc::load
