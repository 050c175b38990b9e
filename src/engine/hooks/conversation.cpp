#include "engine/hooks/conversation.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <set>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "engine/hooks/hook_store.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::engine {
namespace {

constexpr std::size_t most_awaited_files = 64;

std::string draft_beside(const std::string& path) { return format_text("{}.{}", path, getpid()); }

bool is_there(const std::string& path, int agents_tmp) {
  const std::string name =
      agents_tmp < 0 ? path : "." + path.substr(std::string_view("/tmp").size());
  struct stat found {};
  return fstatat(agents_tmp < 0 ? AT_FDCWD : agents_tmp, name.c_str(), &found,
                 AT_SYMLINK_NOFOLLOW) == 0;
}

}  // namespace

Conversation::Conversation(const host::Environment& environment, const std::string& session)
    : stem_(child_path(hook_store(environment.home_folder()),
                       format_text("v1-{:016x}", stable_hash(session)))) {}

std::string Conversation::file_for(const char* thing) const { return stem_ + "." + thing; }

std::optional<std::string> Conversation::origin() const {
  std::string folder = host::real_disk().link_target(file_for("origin"));
  return folder.empty() ? std::nullopt : std::optional(std::move(folder));
}

std::string Conversation::set_origin(const std::string& folder) const {
  host::make_folders(std::string(parent_path(stem_)), S_IRWXU);
  if (symlink(folder.c_str(), file_for("origin").c_str()) != 0 && errno != EEXIST)
    throw_system_error("write " + file_for("origin"));
  return origin().value_or(folder);
}

std::optional<std::string> Conversation::folder(const std::string& agents_folder) const {
  const std::string stored = host::read_file_if_present(file_for("folder")).value_or("");
  const std::vector<std::string_view> both = split(stored, '\0');
  if (both.size() != 2 || both[0] != agents_folder) return std::nullopt;
  return std::string(both[1]);
}

void Conversation::set_folder(const std::string& agents_folder, const std::string& folder) const {
  const std::string path = file_for("folder");
  const std::string draft = draft_beside(path);
  unlink(draft.c_str());
  add_to_store(draft, agents_folder + '\0' + folder);
  if (std::rename(draft.c_str(), path.c_str()) != 0) throw_system_error("write " + path);
}

void Conversation::note_temporary_file(const std::string& path) const {
  if (contains(path, '\n')) return;
  host::make_folders(std::string(parent_path(stem_)), S_IRWXU);
  host::append_to_file(file_for("temporary"), path + "\n");
}

std::vector<std::string> Conversation::take_temporary_files(int agents_tmp) const {
  const std::string taken = draft_beside(file_for("temporary"));
  if (std::rename(file_for("temporary").c_str(), taken.c_str()) != 0) return {};
  const std::string notes = host::read_file(taken);
  unlink(taken.c_str());

  std::set<std::string> present;
  std::vector<std::string> awaited;
  for (const std::string_view line : split(notes, '\n')) {
    std::string path(line);
    if (path.empty()) continue;
    if (!is_there(path, agents_tmp)) {
      awaited.push_back(std::move(path));
    } else {
      present.insert(std::move(path));
    }
  }
  for (std::size_t index = awaited.size() - std::min(awaited.size(), most_awaited_files);
       index < awaited.size(); ++index)
    note_temporary_file(awaited[index]);
  return {present.begin(), present.end()};
}

}  // namespace vaultc::engine
