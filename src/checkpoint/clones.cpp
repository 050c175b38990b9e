#include "checkpoint/clones.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/fs.h>
#endif

#include <cstdio>

#include "base/path.hpp"
#include "checkpoint/fields.hpp"
#include "checkpoint/file_access.hpp"

namespace vaultc::checkpoint {

bool clone_file([[maybe_unused]] int from, [[maybe_unused]] int to) {
#ifdef FICLONE
  return ioctl(to, FICLONE, from) == 0;
#else
  return false;
#endif
}

Clones::Clones(std::string folder) : folder_(std::move(folder)) {
  for (const std::string& name : names_in(folder_)) {
    if (const std::optional<Digest> digest = digest_from_hex(name)) {
      present_.insert(*digest);
    } else {
      unlink(child_path(folder_, name).c_str());  // the draft of a writer that was killed
    }
  }
}

Clones::~Clones() {
  for (const Digest& digest : drafts_) unlink(path_of(digest).c_str());
}

std::string Clones::path_of(const Digest& digest) const {
  return child_path(folder_, to_hex(digest) + (drafts_.contains(digest) ? ".draft" : ""));
}

std::optional<Clones::Made> Clones::put(int file) {
  if (!can_clone_) return std::nullopt;
  const std::string draft = child_path(folder_, "draft");
  const Descriptor clone(
      ::open(draft.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!clone) throw_failure(draft, "write");
  if (!clone_file(file, clone.get())) {
    can_clone_ = errno == EINVAL;  // which is about that one file
    unlink(draft.c_str());
    return std::nullopt;
  }
  // The clone is what is hashed, since the original may be changing.
  const std::optional<Digest> digest = digest_of_file(clone.get());
  struct stat status {};
  if (!digest || fstat(clone.get(), &status) != 0) throw_failure(draft, "read");
  if (present_.insert(*digest).second) {
    drafts_.insert(*digest);
    if (rename(draft.c_str(), path_of(*digest).c_str()) != 0) throw_failure(draft, "write");
  } else {
    unlink(draft.c_str());
  }
  return Made{.digest = *digest, .size = static_cast<std::uint64_t>(status.st_size)};
}

void Clones::commit() {
  if (drafts_.empty()) return;
  // All before any is renamed, so that the first `fsync` leaves little for the others.
  for (const Digest& digest : drafts_) {
    if (fsync(open(digest).get()) != 0) throw_failure(path_of(digest), "write");
  }
  for (const Digest& digest : drafts_) {
    if (rename(path_of(digest).c_str(), child_path(folder_, to_hex(digest)).c_str()) != 0)
      throw_failure(path_of(digest), "write");
  }
  drafts_.clear();
  sync_folder(folder_);
}

Descriptor Clones::open(const Digest& digest) const {
  Descriptor file(::open(path_of(digest).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno == ENOENT) throw Damage("stored content is missing");
  if (!file) throw_failure(path_of(digest), "read");
  return file;
}

void Clones::verify(const Digest& digest) {
  const std::optional<Digest> found = digest_of_file(open(digest).get());
  if (!found) throw_failure(path_of(digest), "read");
  if (found == digest) return;
  unlink(path_of(digest).c_str());
  present_.erase(digest);
  drafts_.erase(digest);
  throw Damage("stored content does not match its checksum");
}

std::uint64_t Clones::size_on_disk() const {
  std::uint64_t total = 0;
  for (const Digest& digest : present_) {
    struct stat status {};
    if (stat(path_of(digest).c_str(), &status) == 0)
      total += static_cast<std::uint64_t>(status.st_size);
  }
  return total;
}

void Clones::keep_only(const Digests& wanted) {
  std::erase_if(present_, [&](const Digest& digest) {
    return !wanted.contains(digest) && unlink(path_of(digest).c_str()) == 0;
  });
}

}  // namespace vaultc::checkpoint
