#include "checkpoint/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <thread>

#include "base/format.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "checkpoint/file_access.hpp"
#include "host/files.hpp"
#include "host/remove_tree.hpp"

namespace vaultc::checkpoint {
namespace {

constexpr unsigned format_version = 1;
constexpr std::string_view format_label = "vaultc checkpoints ";
constexpr const char* too_large_mark = "too-large";

Time time_of(const struct stat& status) { return Time(std::chrono::seconds(status.st_mtime)); }

std::string encode(const Checkpoint& checkpoint) {
  std::string record;
  append_number(record, checkpoint.id);
  append_number(record, static_cast<std::uint64_t>(checkpoint.time.time_since_epoch().count()));
  append_text(record, checkpoint.cause);
  append_number(record, checkpoint.files);
  append_number(record, checkpoint.bytes);
  for (const Root& root : checkpoint.roots) {
    append_text(record, root.path);
    append_number<std::uint8_t>(record, root.entry ? 1 : 0);
    if (root.entry) append_entry(record, *root.entry);
  }
  seal(record);
  return record;
}

Checkpoint decode(std::string_view record) {
  FieldReader fields = FieldReader::of_sealed(record);
  Checkpoint checkpoint{.id = fields.number<Id>(),
                        .time = Time(std::chrono::seconds(fields.number<std::uint64_t>())),
                        .cause = std::string(fields.text()),
                        .files = fields.number<std::uint64_t>(),
                        .bytes = fields.number<std::uint64_t>()};
  while (!fields.is_at_end()) {
    Root& root = checkpoint.roots.emplace_back(Root{.path = std::string(fields.text())});
    if (fields.number<std::uint8_t>() != 0) root.entry = read_entry(fields);
  }
  return checkpoint;
}

// Nothing if the file is missing or damaged.
std::optional<unsigned> version_in(const std::string& store) {
  const std::string text = host::read_file_if_present(child_path(store, "format")).value_or("");
  const std::string_view line = std::string_view(text).substr(0, text.find('\n'));
  if (!line.starts_with(format_label)) return std::nullopt;
  return parse_number<unsigned>(line.substr(format_label.size()));
}

Descriptor wait_for_lock(const std::string& folder, const ProgressReport& report) {
  constexpr std::chrono::milliseconds time_between_tries{5};
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (!lock || flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (!lock || errno != EWOULDBLOCK) throw_failure(folder, "lock");
    report({.stage = Progress::Stage::waiting});
    std::this_thread::sleep_for(time_between_tries);
  }
  return lock;
}

}  // namespace

const Entry* Checkpoint::root_at(const std::string& path) const {
  const auto found = std::ranges::find(roots, path, &Root::path);
  if (found == roots.end()) return nullptr;
  const std::optional<Entry>& entry = found->entry;
  return entry ? &*entry : nullptr;
}

std::string folder_of_stores(const std::string& state_folder) {
  return child_path(state_folder, "checkpoints");
}

std::string store_folder(const Subject& subject) {
  constexpr std::size_t name_size = 32;
  return child_path(folder_of_stores(subject.state_folder),
                    to_hex(digest_of(subject.workspace)).substr(0, name_size));
}

Store::Store(const Subject& subject) : folder_(store_folder(subject)) {
  host::make_folders(folder_, S_IRWXU);
  lock_ = wait_for_lock(folder_, subject.report);
  const std::optional<unsigned> version = version_in(folder_);
  if (version && version != format_version)
    throw file_error(
        folder_, ErrorCode::checkpoint,
        format_text("these checkpoints have format {}, and this vaultc knows format {}", *version,
                    format_version),
        "use the vaultc that took them, or remove this folder");
  host::make_folders(child_path(folder_, "list"), S_IRWXU);
  if (version) return;
  // Each other file has a checksum, so nothing is taken on trust by writing this again.
  contents();
  write(child_path(folder_, "format"),
        format_text("{}{}\n{}\n", format_label, format_version, subject.workspace));
  sync_folder(std::string(parent_path(folder_)));
}

// Under the lock one name serves every draft, so those of killed writers never pile up.
void Store::write(const std::string& path, std::string_view content) const {
  const std::string draft = child_path(folder_, "draft");
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file || !write_all(file.get(), content) || fsync(file.get()) != 0 ||
      rename(draft.c_str(), path.c_str()) != 0)
    throw_failure(path, "write");
  sync_folder(std::string(parent_path(path)));
}

std::string Store::record_path(Id id) const { return format_text("{}/list/{}", folder_, id); }

std::vector<Id> Store::ids() const {
  std::vector<Id> found;
  for (const std::string& name : names_in(child_path(folder_, "list"))) {
    if (const std::optional<Id> id = parse_number<Id>(name)) found.push_back(*id);
  }
  std::ranges::sort(found);
  return found;
}

Checkpoint Store::read(Id id) const {
  const std::string path = record_path(id);
  try {
    Checkpoint checkpoint = decode(host::read_file(path));
    if (checkpoint.id != id) throw Damage("a record has another's name");
    return checkpoint;
  } catch (const Damage&) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) throw_failure(path, "read");
    return {.id = id, .time = time_of(status)};
  }
}

void Store::add(Checkpoint& checkpoint) {
  contents().commit();
  const std::vector<Id> earlier = ids();
  checkpoint.id = earlier.empty() ? 1 : earlier.back() + 1;
  write(record_path(checkpoint.id), encode(checkpoint));
}

void Store::remove(const std::vector<Id>& ids) {
  for (const Id id : ids) {
    if (unlink(record_path(id).c_str()) != 0) throw_failure(record_path(id), "remove");
  }
  sync_folder(child_path(folder_, "list"));
}

std::optional<Choice> Store::unfinished_undo() const {
  const std::optional<std::string> record =
      host::read_file_if_present(child_path(folder_, "restoring"));
  if (!record) return std::nullopt;
  try {
    FieldReader fields = FieldReader::of_sealed(*record);
    Choice choice{.id = fields.number<Id>()};
    while (!fields.is_at_end()) choice.paths.emplace_back(fields.text());
    return choice;
  } catch (const Damage&) {
    throw Error(ErrorCode::damaged_checkpoint,
                "the last undo did not finish, and its note of what to restore is damaged",
                "name a checkpoint from `vaultc undo --list`");
  }
}

void Store::begin_undo(const Choice& choice) {
  std::string record;
  append_number(record, choice.id);
  for (const std::string& path : choice.paths) append_text(record, path);
  seal(record);
  write(child_path(folder_, "restoring"), record);
}

void Store::end_undo() {
  if (unlink(child_path(folder_, "restoring").c_str()) == 0) sync_folder(folder_);
}

bool Store::was_too_large() const {
  return ::access(child_path(folder_, too_large_mark).c_str(), F_OK) == 0;
}

// It only saves time, so it may fail.
void Store::note_too_large(bool is_so) const {
  const std::string mark = child_path(folder_, too_large_mark);
  if (is_so) {
    const Descriptor made(open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  } else {
    unlink(mark.c_str());
  }
}

Contents& Store::contents() { return contents_ ? *contents_ : contents_.emplace(folder_); }

void clear_idle_stores(const Subject& subject, Time oldest_kept) {
  const std::string stores = folder_of_stores(subject.state_folder);
  for (const std::string& name : names_in(stores)) {
    const std::string folder = child_path(stores, name);
    const auto is_idle = [&] {
      struct stat status {};
      return stat(child_path(folder, "list").c_str(), &status) == 0 &&
             time_of(status) < oldest_kept;
    };
    if (!is_idle() || version_in(folder) != format_version) continue;
    // The folder itself stays, since another command may be waiting for its lock.
    const Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock || flock(lock.get(), LOCK_EX | LOCK_NB) != 0 || !is_idle()) continue;
    for (const char* part :
         {"list", "restoring", "packs", "clones", "draft", too_large_mark, "format"}) {
      if (!host::remove_tree(child_path(folder, part))) break;
    }
  }
}

}  // namespace vaultc::checkpoint
